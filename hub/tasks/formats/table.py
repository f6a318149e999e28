"""Every kind of task. The first to find tasks at a path gets it."""

from collections.abc import Callable
from pathlib import Path

from hub.tasks.formats import bundle, cua_bench, cua_swe, generated, latent, module, nemo
from hub.tasks.formats.base import Format
from hub.tasks.model import Task

FORMATS: tuple[Format, ...] = (module, generated, bundle, nemo, latent, cua_bench, cua_swe)


def _examples(splits: tuple[str, ...], ids: tuple[str, ...]) -> Path:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parents[2]
    return inside if (inside := package / "examples").is_dir() else package.parent / "examples"


#: What a path `builtin:NAME` stands for, given the splits and ids that are asked for.
BUILTIN: dict[str, Callable[[tuple[str, ...], tuple[str, ...]], Path | list[Task]]] = {
    "examples": _examples,
    "latent": latent.builtin_tasks,
}


def format_of(task: Task) -> Format:
    return next(each for each in FORMATS if task.kind == each.NAME)
