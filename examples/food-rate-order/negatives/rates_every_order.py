def patch(variant, sessions):
    state = sessions["food"].read().current_state
    for order in state["orders"]:
        order.update(rating=variant.data["stars"], review=variant.data["review"])
    sessions["food"].set_current(state)
