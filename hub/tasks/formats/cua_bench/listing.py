"""Finding a main.py's variants, and telling those that need a desktop."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from hub.errors import BadInput, HubError, Skip, describe
from hub.tasks.formats.cua_bench import sdk
from hub.tasks.formats.cua_bench.sdk.cua_bench.session import DESKTOP_CALLS
from hub.tasks.formats.cua_bench.stage import Listed, WindowSetup, solve
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.stage import Conditions, ScriptRun, Setup
from hub.tasks.formats.task import Policy, Task
from hub.tasks.rig import Rig
from hub.tasks.sources import files_of, parse, read_script

NAME = "cua-bench"
FORM = "a folder with a main.py that imports cua_bench"


@dataclass(frozen=True, kw_only=True)
class WindowTask(Task):
    variant: Listed

    async def set_up(self, rig: Rig, conditions: Conditions, scripts: list[ScriptRun]) -> Setup:
        self.require_sandbox(rig)
        return WindowSetup(rig, self, self.variant, conditions.seed)


def finds(path: Path) -> bool:
    try:
        text = read_script(path / "main.py") if (path / "main.py").is_file() else ""
    except (OSError, BadInput):
        return False
    return "cua_bench" in text and "tasks_config" in text


def load(path: Path, listing: Listing) -> list[Task]:
    task = Task(id=path.resolve().name, folder=path, kind=NAME)
    try:
        files = files_of(path)
        if need := _need_of_desktop(files):
            task = replace(task, problem=Skip(f"needs a desktop: {need}"))
        found = listing.run(files, ("python3", *sdk.ARGUMENTS))
        if not found:
            raise BadInput("main.py's tasks_config gives no variants")
        return [_variant_task(task, each) for each in msgspec.convert(found, list[Listed])]
    except HubError as problem:
        return [replace(task, problem=task.problem or problem)]
    except (OSError, msgspec.ValidationError) as error:
        return [replace(task, problem=BadInput(f"main.py failed to load: {describe(error)}"))]


def _need_of_desktop(files: Mapping[str, Path]) -> str | None:
    """One that the source does not show is caught when the task runs."""
    sources = {name: read_script(path) for name, path in files.items() if name.endswith(".py")}
    for node in ast.walk(parse("main.py", sources["main.py"])):
        match node:
            case ast.Attribute(ast.Name("session"), name) if name in DESKTOP_CALLS:
                return f"it uses session.{name}"
    return None if "launch_window" in "".join(sources.values()) else "it opens no window"


def _variant_task(task: Task, variant: Listed) -> Task:
    place = str(variant.index) if variant.split == "train" else f"{variant.split}-{variant.index}"
    problem = task.problem
    for role in ("setup_task", "evaluate_task"):
        if role not in variant.roles:
            problem = problem or BadInput(f"main.py has no {role} for the split {variant.split!r}")
    return replace(
        WindowTask(**vars(task), variant=variant),
        id=f"{task.id}/{variant.name or place}",
        instruction=variant.description,
        difficulty=variant.difficulty.lower() if variant.difficulty else None,
        split=variant.split,
        tags={"environment": task.id},
        viewport=(variant.width, variant.height),
        oracle=Policy("solve_task", solve) if "solve_task" in variant.roles else None,
        problem=problem,
    )
