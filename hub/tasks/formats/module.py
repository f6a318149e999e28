"""Loading a task module: a task.py with `variants`, `setup`, `evaluate` and its solutions."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from hub.catalog import app_name
from hub.errors import BadInput, HubError
from hub.tasks.formats import hosted
from hub.tasks.formats.helpers import find_helpers
from hub.tasks.model import BUNDLE, Addresses, Command, Solver, Task, Variant, describe
from hub.tasks.scripts.listing import listed_root, run_listing
from hub.tasks.scripts.sources import defines, files_of, read_script

NAME = "module"
FORM = "a folder with task.py"
set_up = hosted.set_up


class _Listed(msgspec.Struct):
    """What scripts/inside/variants.py found. The task's own code ran beside it."""

    apps: list[str] = []
    functions: list[str] = []
    variants: list[tuple[str, dict[str, Any]]] = []
    problem: str | None = None


def finds(path: Path) -> bool:
    return (path / "task.py").exists() and not (path / "task.json").exists()


def load(path: Path, known: Mapping[str, str]) -> list[Task]:
    return load_module(path, known)


def load_module(folder: Path, known: Mapping[str, str]) -> list[Task]:
    """A task for each variant. Never raises: a module that does not load is one broken task."""
    task = Task(id=folder.resolve().name, folder=folder, kind="module")
    try:
        files = files_of(folder)
        helpers = find_helpers(folder, files, listed_root())
        argv = ("python3", "-P", "-m", "hub.tasks.scripts.inside.variants")
        listed = msgspec.convert(run_listing(files | helpers, argv), _Listed)
        apps = tuple(known.get(name, name) for name in map(app_name, listed.apps))
        task = replace(
            task,
            apps=apps,
            addresses=Addresses(named=apps),
            helpers=helpers,
            setup=(_call("task.py", "setup"),),
            reward=_call("task.py", "evaluate"),
            golden=_call("task.py", "golden") if "golden" in listed.functions else None,
            oracle=Solver("solve()", folder / "task.py") if "solve" in listed.functions else None,
            negatives=tuple(
                Solver(name, path)
                if defines(name, read_script(path), "solve")
                else replace(_call(name, "patch"), name=name)
                for name, path in files.items()
                if name.startswith("negatives/") and path.match("negatives/[!_]*.py")
            ),
        )
        if listed.problem or not listed.variants:
            raise BadInput(listed.problem or "task.py has no variants")
        # The scripts get these very variants, so one drawn at random is not drawn again.
        return [_variant_task(task, split, Variant(**found)) for split, found in listed.variants]
    except HubError as problem:
        return [replace(task, problem=problem)]
    except (OSError, TypeError, msgspec.ValidationError) as error:
        return [replace(task, problem=BadInput(f"task.py failed to load: {describe(error)}"))]


def _call(file: str, function: str) -> Command:
    argv = ("python3", "-P", "-m", "hub.tasks.scripts.inside.lifecycle", BUNDLE, file, function)
    return Command(f"{function}()", argv)


def _variant_task(task: Task, split: str, variant: Variant) -> Task:
    if not isinstance(variant.instruction, str) or not variant.instruction.strip():
        raise BadInput(f"variant {variant.name!r} has no instruction")
    texts = variant.must_see
    if not isinstance(texts, list) or not all(isinstance(t, str) and t.strip() for t in texts):
        raise BadInput(f"must_see of variant {variant.name!r} must be a list of texts")
    return replace(
        task,
        id=f"{task.id}/{variant.name}",
        instruction=variant.instruction,
        difficulty=str(variant.difficulty).lower() if variant.difficulty else None,
        split=split,
        variant=variant,
    )
