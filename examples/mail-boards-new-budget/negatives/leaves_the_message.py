def patch(variant, sessions):
    boards = sessions["boards"].read().current_state
    boards["items"]["item-3"]["columnValues"]["col-numbers-1"]["value"] = 3450
    sessions["boards"].set_current(boards)
