"""CUA-SWE's Mobile tasks: a static app at a phone's size, which hooks seed and grade."""

from hub.tasks.formats.cua_swe.mobile.task import FORM, finds, load

__all__ = ["FORM", "finds", "load"]
