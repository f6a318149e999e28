"""CUA-SWE's tasks: the agent repairs an app's code while it looks at the app in a browser."""

from hub.tasks.formats.cua_swe.spec import FORM, NAME, finds, load
from hub.tasks.formats.cua_swe.stage import set_up

__all__ = ["FORM", "NAME", "finds", "load", "set_up"]
