def patch(variant, sessions):
    state = sessions["boards"].read().current_state
    for item in state["items"].values():
        if item["boardId"] == "board-2":
            item["columnValues"]["col-person-2"]["value"] = [variant.data["new_id"]]
    sessions["boards"].set_current(state)
