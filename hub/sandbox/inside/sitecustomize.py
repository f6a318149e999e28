"""Starts the watch in every Python that a script runs. Only ever imported from the tools folder."""

import os

if __name__ == "sitecustomize" and "CUA_TASK" in os.environ:
    from importlib import import_module

    import_module("cua_inside.watch").install()
