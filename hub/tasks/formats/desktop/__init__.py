"""CUA-Gym's tasks that need a desktop. `cua_gym/` finds and loads them."""
