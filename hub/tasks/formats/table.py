"""Every kind of task. The first to find tasks at a path gets it."""

from collections.abc import Callable
from pathlib import Path

from hub.tasks.formats import cua_bench, cua_swe, latent, mined
from hub.tasks.formats.cua_gym import bundle, generated, nemo, osworker
from hub.tasks.formats.cua_swe import mobile
from hub.tasks.formats.module import loading as module
from hub.tasks.formats.task import Format, Task

FORMATS: tuple[Format, ...] = (
    osworker,
    module,
    mined,
    mobile,
    generated,
    bundle,
    nemo,
    latent,
    cua_bench,
    cua_swe,
)
#: Those that load a task without running its code, so that what they find can be cached.
CACHEABLE: tuple[Format, ...] = (generated, bundle, nemo)


def _examples(splits: tuple[str, ...], ids: tuple[str, ...]) -> Path:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parents[2]
    return inside if (inside := package / "examples").is_dir() else package.parent / "examples"


#: What a path `builtin:NAME` stands for, given the splits and ids that are asked for.
BUILTIN: dict[str, Callable[[tuple[str, ...], tuple[str, ...]], Path | list[Task]]] = {
    "examples": _examples,
    "latent": latent.builtin_tasks,
}
