"""The pure rules of a state: no HTTP, files or clock."""
