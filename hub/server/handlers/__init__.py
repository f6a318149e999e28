"""What answers each route. routes.py says which handler has which."""
