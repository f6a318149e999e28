"""Cua-Bench's web tasks: a main.py whose functions open a window, solve it and read its page."""

from hub.tasks.formats.cua_bench.listing import FORM, finds, load

__all__ = ["FORM", "finds", "load"]
