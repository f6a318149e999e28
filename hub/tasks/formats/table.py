"""Every kind of task. The first to find tasks at a path gets it."""

from hub.tasks.formats import bundle, latent, module
from hub.tasks.formats.base import Format
from hub.tasks.model import Task

FORMATS: tuple[Format, ...] = (module, bundle, latent)


def format_of(task: Task) -> Format:
    return next(each for each in FORMATS if task.kind == each.NAME)
