"""Tasks that are data, as `cua-hub tasks mine` writes them. They run no script."""

from hub.tasks.formats.mined.files import FORM, finds, load

__all__ = ["FORM", "finds", "load"]
