"""Cua-Bench's web tasks: a main.py whose functions open a window, solve it and read its page."""

from hub.tasks.formats.cua_bench.listing import FORM, NAME, finds, load
from hub.tasks.formats.cua_bench.stage import set_up

__all__ = ["FORM", "NAME", "finds", "load", "set_up"]
