"""Loading a task module: a task.py with `variants`, `setup`, `evaluate` and its solutions."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from hub.catalog import app_name
from hub.errors import BadInput, HubError, describe
from hub.sandbox.view import BUNDLE
from hub.tasks.formats.hosted.addresses import Addresses
from hub.tasks.formats.hosted.task import HostedTask
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.module.helpers import find_helpers
from hub.tasks.formats.own_settings import with_settings
from hub.tasks.formats.stage import Command, Solver
from hub.tasks.formats.task import Task, replaying
from hub.tasks.model import Variant
from hub.tasks.sources import defines, files_of, read_script

NAME = "module"
FORM = "a folder with task.py"


@dataclass(frozen=True, kw_only=True)
class ModuleTask(HostedTask):
    """One variant of a module."""

    PATCHES_LOADED_PAGES = True
    WORDED_BY_CODE = True

    variant: Variant | None = None
    #: By app, what its `APPS` calls it.
    own_names: dict[str, str] = field(default_factory=dict)
    #: Files from its task set's root that it imports, by their name in its copy.
    helpers: dict[str, Path] = field(default_factory=dict)

    def files(self, fill: Callable[[str, str], str]) -> Iterator[tuple[str, bytes]]:
        for name, path in (files_of(self.folder) | self.helpers).items():
            yield name, path.read_bytes()
        yield ".variant.json", json.dumps(self.variant and asdict(self.variant)).encode()

    def parts(self, judge: Path | None) -> dict[str, str | Path]:
        data = repr(self.variant).replace(str(self.folder), "")
        data += "".join(f" {each}" for each in (self.clock, self.viewport, self.max_steps) if each)
        return {**super().parts(judge), "its data": data, **self.helpers}


class _Listed(msgspec.Struct):
    """What variants.py found. The task's own code ran beside it."""

    apps: list[str] = []
    functions: list[str] = []
    variants: list[tuple[str, dict[str, Any]]] = []
    problem: str | None = None


def finds(path: Path) -> bool:
    return (path / "task.py").exists() and not (path / "task.json").exists()


def load(path: Path, listing: Listing) -> list[Task]:
    """A task for each variant. Never raises: a module that does not load is one broken task."""
    task = ModuleTask(id=path.resolve().name, folder=path, kind=NAME)
    try:
        files = files_of(path)
        helpers = find_helpers(path, files, listing.root)
        argv = ("python3", "-P", "-m", "hub.tasks.formats.module.variants")
        listed = msgspec.convert(listing.run(files | helpers, argv), _Listed)
        apps = tuple(listing.apps.get(name, name) for name in map(app_name, listed.apps))
        task = replace(
            task,
            apps=apps,
            addresses=Addresses(named=apps),
            own_names=dict(zip(apps, listed.apps, strict=True)),
            helpers=helpers,
            setup=(_call("task.py", "setup"),),
            reward=_call("task.py", "evaluate"),
            golden=_call("task.py", "golden") if "golden" in listed.functions else None,
            oracle=Solver("solve()", path / "task.py") if "solve" in listed.functions else None,
            negatives=tuple(
                Solver(name, file)
                if defines(name, read_script(file), "solve")
                else replace(_call(name, "patch"), name=name)
                for name, file in files.items()
                if name.startswith("negatives/") and file.match("negatives/[!_]*.py")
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
    argv = ("python3", "-P", "-m", "hub.tasks.formats.module.lifecycle", BUNDLE, file, function)
    return Command(f"{function}()", argv)


def _variant_task(task: ModuleTask, split: str, variant: Variant) -> Task:
    if not isinstance(variant.instruction, str) or not variant.instruction.strip():
        raise BadInput(f"variant {variant.name!r} has no instruction")
    texts = variant.must_see
    if not isinstance(texts, list) or not all(isinstance(t, str) and t.strip() for t in texts):
        raise BadInput(f"must_see of variant {variant.name!r} must be a list of texts")
    actions = variant.actions
    if not isinstance(actions, list) or not all(isinstance(each, dict) for each in actions):
        raise BadInput(f"actions of variant {variant.name!r} must be a list of dicts")
    try:
        task = with_settings(task, vars(variant))
    except BadInput as error:
        raise BadInput(f"in variant {variant.name!r}, {error}") from None
    return replace(
        task,
        id=f"{task.id}/{variant.name}",
        instruction=variant.instruction,
        difficulty=str(variant.difficulty).lower() if variant.difficulty else None,
        split=split,
        variant=variant,
        must_see=tuple(texts),
        oracle=task.oracle or (replaying(actions) if actions else None),
    )
