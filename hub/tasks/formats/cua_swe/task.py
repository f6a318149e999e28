"""Loading a task: its description, and its right and wrong patches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hub.errors import HubError, Skip
from hub.tasks.formats.cua_swe.project import Project
from hub.tasks.formats.cua_swe.spec import Kind, Spec, TaskFile, read_yaml, spec_of, viewport_of
from hub.tasks.formats.cua_swe.stage import RepairSetup
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.stage import Command, Conditions, ScriptRun, Setup
from hub.tasks.formats.task import Task
from hub.tasks.rig import Rig
from hub.tasks.sources import is_clutter

FORM = "a folder with task.yaml"

_NEGATIVES = ("negative.patch", "negative-*.patch", "negatives/*.patch", "negative-cases/*.patch")


@dataclass(frozen=True, kw_only=True)
class RepairTask(Task):
    spec: Spec

    async def set_up(self, rig: Rig, conditions: Conditions, scripts: list[ScriptRun]) -> Setup:
        self.require_sandbox(rig)
        setup = await rig.in_thread(self.new_setup, rig)
        try:
            await setup.project.install(scripts)
        except BaseException:
            await setup.close()
            raise
        return setup

    def new_setup(self, rig: Rig) -> RepairSetup:
        return RepairSetup(Project(rig, self, self.spec))

    def parts(self, judge: Path | None) -> dict[str, str | Path]:
        return {**super().parts(judge), "its data": repr(self.spec).replace(str(self.folder), "")}


def finds(path: Path) -> bool:
    return (path / "task.yaml").is_file()


def load(path: Path, listing: Listing) -> list[Task]:
    task = Task(id=path.resolve().name, folder=path, kind="cua-swe")
    try:
        kind = read_yaml(path / "task.yaml", Kind)
        task = replace(task, id=kind.id)
        if kind.track != "web_frontend":
            raise Skip(f"its track is {kind.track}, and only web_frontend is supported")
        written = read_yaml(path / "task.yaml", TaskFile)
        gold = path / "gold.patch"
        task = replace(
            task,
            instruction=written.instruction.strip(),
            difficulty=written.difficulty.lower() if written.difficulty else None,
            tags={"type": written.type} if written.type else {},
            max_steps=written.budgets.max_steps,
            golden=Command(gold.name, (gold.name,)) if gold.is_file() else None,
            alternates=_patches(path, "alternates/", ["alternates/*.patch"]),
            negatives=_patches(path, "negatives/", _NEGATIVES),
        )
        task = replace(task, viewport=viewport_of(written))
        return [RepairTask(**vars(task), spec=spec_of(path, written))]
    except HubError as problem:
        return [replace(task, problem=problem)]


def _patches(folder: Path, prefix: str, patterns: Sequence[str]) -> tuple[Command, ...]:
    """`verify` knows a wrong solution by the `prefix` of its name."""
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    files = [path.relative_to(folder).as_posix() for path in paths if not is_clutter(path.name)]
    return tuple(Command(prefix + file.removeprefix(prefix), (file,)) for file in files)
