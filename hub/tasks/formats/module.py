"""Loading a task module: a task.py with `variants`, `setup`, `evaluate` and perhaps `solve`."""

import inspect
import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from types import ModuleType

from hub.catalog import app_name
from hub.errors import BadInput, HubError
from hub.tasks.formats import hosted
from hub.tasks.model import BUNDLE, Addresses, Command, Solver, Task, Variant, describe
from hub.tasks.scripts.sources import defines, files_of, import_file, read_script

NAME = "module"
FORM = "a folder with task.py"
set_up = hosted.set_up


def finds(path: Path) -> bool:
    return (path / "task.py").exists() and not (path / "task.json").exists()


def load(path: Path, known: Mapping[str, str]) -> list[Task]:
    return load_module(path, known)


def load_module(folder: Path, known: Mapping[str, str]) -> list[Task]:
    """A task for each variant. Never raises: a module that does not load is one broken task."""
    task = Task(id=folder.resolve().name, folder=folder, kind="module")
    try:
        files = files_of(folder)
        module = import_file(folder / "task.py", folder)
        _check_functions(module)
        apps = _apps(module, known)
        task = replace(
            task,
            apps=apps,
            addresses=Addresses(named=apps),
            setup=(_call("task.py", "setup"),),
            reward=_call("task.py", "evaluate"),
            oracle=Solver("solve()", folder / "task.py") if hasattr(module, "solve") else None,
            negatives=tuple(
                Solver(name, path)
                if defines(name, read_script(path), "solve")
                else replace(_call(name, "patch"), name=name)
                for name, path in files.items()
                if name.startswith("negatives/") and path.match("negatives/[!_]*.py")
            ),
        )
        return [_variant_task(task, split, variant) for split, variant in _variants(module)]
    except HubError as problem:
        return [replace(task, problem=problem)]
    except (Exception, SystemExit) as error:
        return [replace(task, problem=BadInput(f"task.py failed to load: {describe(error)}"))]


def _call(file: str, function: str) -> Command:
    argv = ("python3", "-P", "-m", "hub.tasks.scripts.inside.lifecycle", BUNDLE, file, function)
    return Command(f"{function}()", argv)


def _check_functions(module: ModuleType) -> None:
    for name in ("variants", "setup", "evaluate"):
        function = getattr(module, name, None)
        if not callable(function) or inspect.iscoroutinefunction(function):
            raise BadInput(f"task.py must define {name}(), as a plain function")


def _apps(module: ModuleType, known: Mapping[str, str]) -> tuple[str, ...]:
    apps = getattr(module, "APPS", None)
    if not isinstance(apps, list | tuple) or not apps or not all(isinstance(a, str) for a in apps):
        raise BadInput("task.py must list the names of its apps in APPS")
    return tuple(known.get(name, name) for name in map(app_name, apps))


def _variants(module: ModuleType) -> list[tuple[str, Variant]]:
    splits = module.variants()
    if isinstance(splits, dict) and all(isinstance(v, list | tuple) for v in splits.values()):
        pairs = [(str(split), variant) for split in splits for variant in splits[split]]
        if pairs and all(isinstance(variant, Variant) for _, variant in pairs):
            return pairs
    raise BadInput('variants() must return lists of Variant by split: {"train": [Variant(…)]}')


def _variant_task(task: Task, split: str, variant: Variant) -> Task:
    # The scripts get this very variant as JSON, so one drawn at random is not drawn again.
    try:
        variant = Variant(**json.loads(json.dumps(asdict(variant))))
    except (TypeError, ValueError) as error:
        raise BadInput(f"the data of variant {variant.name!r} is not JSON: {error}") from None
    if not isinstance(variant.instruction, str) or not variant.instruction.strip():
        raise BadInput(f"variant {variant.name!r} has no instruction")
    return replace(
        task,
        id=f"{task.id}/{variant.name}",
        instruction=variant.instruction,
        difficulty=str(variant.difficulty).lower() if variant.difficulty else None,
        split=split,
        variant=variant,
    )
