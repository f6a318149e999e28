def patch(variant, sessions):
    state = sessions["food"].read().current_state
    order = next(order for order in state["orders"] if order["id"] == variant.name)
    order["rating"] = variant.data["stars"]
    sessions["food"].set_current(state)
