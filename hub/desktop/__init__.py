"""A Linux desktop in the sandbox: its display, its input and its picture.

`workstation.py` starts one. Only `programs.py` can be imported without the extra `desktop`.
"""
