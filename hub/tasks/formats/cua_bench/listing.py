"""Finding a main.py's variants, and telling those that need a desktop."""

import ast
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from hub.errors import BadInput, HubError, Unavailable
from hub.tasks.formats.cua_bench import sdk
from hub.tasks.formats.cua_bench.sdk.cua_bench.session import DESKTOP_CALLS
from hub.tasks.formats.cua_bench.stage import Listed, solve
from hub.tasks.model import Policy, Skip, Task, describe
from hub.tasks.scripts.listing import run_listing
from hub.tasks.scripts.sources import files_of, parse, read_script

NAME = "cua-bench"
FORM = "a folder with a main.py that imports cua_bench"


def finds(path: Path) -> bool:
    try:
        text = read_script(path / "main.py") if (path / "main.py").is_file() else ""
    except (OSError, BadInput):
        return False
    return "cua_bench" in text and "tasks_config" in text


def load(path: Path, known: Mapping[str, str]) -> list[Task]:
    task = Task(id=path.resolve().name, folder=path, kind=NAME)
    try:
        files = files_of(path)
        if need := _need_of_desktop(files):
            task = replace(task, problem=Skip(f"needs a desktop: {need}"))
        found = run_listing(files, ("python3", *sdk.ARGUMENTS), require_sandbox=True)
        if not found:
            raise BadInput("main.py's tasks_config gives no variants")
        return [_variant_task(task, each) for each in msgspec.convert(found, list[Listed])]
    except Unavailable as no_sandbox:
        return [replace(task, problem=task.problem or Skip(str(no_sandbox)))]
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
        task,
        id=f"{task.id}/{variant.name or place}",
        instruction=variant.description,
        difficulty=variant.difficulty.lower() if variant.difficulty else None,
        split=variant.split,
        tags={"environment": task.id},
        viewport=(variant.width, variant.height),
        details=variant,
        oracle=Policy("solve_task", solve) if "solve_task" in variant.roles else None,
        problem=problem,
    )
