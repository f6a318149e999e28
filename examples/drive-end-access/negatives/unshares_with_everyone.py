def patch(variant, sessions):
    state = sessions["drive"].read().current_state
    for item in ("budget", "plan"):
        state["items"][item]["sharedWith"] = []
    sessions["drive"].set_current(state)
