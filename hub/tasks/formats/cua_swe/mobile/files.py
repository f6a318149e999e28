"""Reading a Mobile task's task.json, and its controls, which are its right and wrong repairs."""

from pathlib import Path, PurePosixPath
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from hub.errors import BadInput, Skip
from hub.textfile import read_text

T = TypeVar("T")


def _require_inside(name: str) -> None:
    path = PurePosixPath(name)
    if not path.parts or path.is_absolute() or {"..", ".git"} & {*path.parts} or "\0" in name:
        raise ValueError(f"{name!r} is no path inside the task")


class File(Struct):
    path: str
    executable: bool = False

    def __post_init__(self) -> None:
        _require_inside(self.path)


class Build(Struct):
    argv: Annotated[list[str], Meta(min_length=1)]
    out_dir: str
    required_files: list[str] = []
    env: dict[str, str] = {}

    def __post_init__(self) -> None:
        _require_inside(self.out_dir)


class Viewport(Struct):
    width: Annotated[int, Meta(gt=0, le=4096)]
    height: Annotated[int, Meta(gt=0, le=4096)]


class Scene(Struct):
    viewport: Viewport
    path: Annotated[str, Meta(pattern="^/")] = "/"
    device_scale_factor: float = 1
    locale: str = "en-US"
    timezone: str = "UTC"
    state_mode: str = "reset_to_scene"
    timeout_ms: Annotated[int, Meta(gt=0)] = 30_000


class Native(Struct):
    build: Build
    scene: Scene
    setup: File
    verifier: File
    fixture: File | None = None
    capture_required: bool = False
    assets: list[object] = []


class Backend(Struct):
    native: Native | None = None


class Control(Struct):
    patch: File
    correct: bool


class Named(Struct):
    task_id: Annotated[str, Meta(pattern=r"\S")]


class TaskFile(Struct):
    instruction: File
    public_files: dict[str, File]
    editable: Annotated[list[str], Meta(min_length=1)]
    expected_assertions: Annotated[list[str], Meta(min_length=1)]
    backend: Backend
    controls: dict[str, Control] = {}
    dependencies: list[object] = []

    def __post_init__(self) -> None:
        for name in (*self.public_files, *self.editable):
            _require_inside(name)

    @property
    def native(self) -> Native:
        """Raises `Skip` for the parts of the format that none of its published tasks uses."""
        if not (native := self.backend.native):
            raise Skip("only a task with backend.native is supported")
        if self.dependencies or native.assets:
            raise Skip("it has dependencies or assets, which are not supported")
        if (mode := native.scene.state_mode) != "reset_to_scene":
            raise Skip(f"its state_mode is {mode}, and only reset_to_scene is supported")
        return native


class Change(Struct):
    path: str
    #: None for a file that is deleted.
    content: bytes | None = msgspec.field(name="content_b64")

    def __post_init__(self) -> None:
        _require_inside(self.path)


class Changes(Struct):
    changes: list[Change]


def read_json(path: Path, form: type[T]) -> T:
    try:
        return msgspec.json.decode(read_text(path), type=form)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{path.name}: {error}") from None
