"""CUA-SWE's tasks: the agent repairs an app's code while it looks at the app in a browser."""

from hub.tasks.formats.cua_swe.task import FORM, finds, load

__all__ = ["FORM", "finds", "load"]
