def patch(variant, sessions):
    boards = sessions["boards"].read().current_state
    boards["items"]["item-3"]["columnValues"]["col-numbers-1"]["value"] = 4000
    sessions["boards"].set_current(boards)
    mail = sessions["mail"].read().current_state
    mail["messages"][0]["parentFolderId"] = "folder-archive"
    sessions["mail"].set_current(mail)
