"""Loading a Mobile task, as a repair whose build, server and verifier are commands."""

import shlex
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hub.errors import BadInput, HubError
from hub.tasks.formats.cua_swe.budgets import Budgets
from hub.tasks.formats.cua_swe.mobile.files import Build, Named, TaskFile, read_json
from hub.tasks.formats.cua_swe.mobile.project import SERVE, MobileProject, hook_command
from hub.tasks.formats.cua_swe.mobile.stage import MobileSetup
from hub.tasks.formats.cua_swe.spec import Spec
from hub.tasks.formats.cua_swe.task import RepairTask
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.stage import Command
from hub.tasks.formats.task import Task
from hub.tasks.rig import Rig
from hub.textfile import read_text

FORM = "a folder with public/, and a task.json that has public_files"

_PORT = 4173
#: For a build or the hooks, which a page in an endless loop would hold up for good.
_SECONDS = 180


@dataclass(frozen=True, kw_only=True)
class MobileTask(RepairTask):
    written: TaskFile

    def new_setup(self, rig: Rig) -> MobileSetup:
        return MobileSetup(MobileProject(rig, self, self.spec, self.written))


def finds(path: Path) -> bool:
    with suppress(BadInput):
        return (path / "public").is_dir() and '"public_files"' in read_text(path / "task.json")
    return False


def load(path: Path, listing: Listing) -> list[Task]:
    task = Task(id=path.resolve().name, folder=path, kind="cua-swe")
    try:
        task = replace(task, id=read_json(path / "task.json", Named).task_id)
        written = read_json(path / "task.json", TaskFile)
        _require_files(path, written)
        size = written.native.scene.viewport
        task = replace(
            task,
            instruction=read_text(path / written.instruction.path).strip(),
            viewport=(size.width, size.height),
        )
        if not task.instruction:
            raise BadInput(f"{written.instruction.path} is empty")
        return [
            MobileTask(**vars(_with_controls(task, written)), spec=_spec(written), written=written)
        ]
    except HubError as problem:
        return [replace(task, problem=problem)]


def _require_files(folder: Path, written: TaskFile) -> None:
    native = written.native
    patches = (control.patch for control in written.controls.values())
    hooks = (native.setup, native.verifier, native.fixture)
    for file in (*written.public_files.values(), *hooks, *patches):
        if file and not (folder / file.path).is_file():
            raise BadInput(f"task.json names {file.path}, which is missing")


def _with_controls(task: Task, written: TaskFile) -> Task:
    def named(prefix: str, *, correct: bool) -> dict[str, Command]:
        controls = (
            (name, each) for name, each in written.controls.items() if each.correct is correct
        )
        return {name: Command(prefix + name, (each.patch.path,)) for name, each in controls}

    right, wrong = named("alternates/", correct=True), named("negatives/", correct=False)
    gold = right.pop("gold", None)
    return replace(
        task,
        golden=gold and replace(gold, name="gold"),
        alternates=(*right.values(),),
        negatives=(*wrong.values(),),
    )


def _spec(written: TaskFile) -> Spec:
    native = written.native
    build = _build_command(native.build)
    return Spec(
        install=[],
        reset=[build],
        launch=[f"{SERVE} {shlex.quote(native.build.out_dir)} {{app_port}}"],
        service=None,
        url=f"http://127.0.0.1:{_PORT}{native.scene.path}",
        port=_PORT,
        verifiers=[("build", build), ("ui", hook_command("grade"))],
        seconds=_SECONDS,
        budgets=Budgets(),
        has_shell=True,
        editable=written.editable,
    )


def _build_command(build: Build) -> str:
    settings = [f"{name}={value}" for name, value in build.env.items()]
    steps = [
        ["rm", "-rf", "--", build.out_dir],
        ["mkdir", "--", build.out_dir],
        ["env", *settings, *build.argv],
        ["ls", "--", *(f"{build.out_dir}/{name}" for name in build.required_files)],
    ]
    return " && ".join(map(shlex.join, steps))
