"""Reading a task's task.yaml and runtime-contract.yaml."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeVar
from urllib.parse import urlsplit

import msgspec

from hub.errors import BadInput, Skip
from hub.tasks.formats.cua_swe.budgets import Budgets
from hub.textfile import read_text

_GROUPS = ("build", "unit", "ui", "visual", "state", "side_effects")
_LARGEST_VIEWPORT = (3840, 2160)

T = TypeVar("T")
_Text = Annotated[str, msgspec.Meta(pattern=r"\S")]
_Commands = list[_Text] | None


class Kind(msgspec.Struct):
    id: _Text
    track: str = "web_frontend"


class _Snapshot(msgspec.Struct):
    source: str = "local"


class _Setup(msgspec.Struct):
    install: _Commands = None
    launch: _Commands = None
    reset: _Commands = None


class _Environment(msgspec.Struct):
    start_url: _Text
    viewport_or_device: str


class _Tools(msgspec.Struct):
    terminal: bool = True


class TaskFile(msgspec.Struct):
    instruction: _Text
    setup: _Setup
    environment: _Environment
    verifiers: dict[str, _Commands]
    difficulty: str | None = None
    type: str | None = None
    repo_snapshot: _Snapshot = msgspec.field(default_factory=_Snapshot)
    allowed_tools: _Tools = msgspec.field(default_factory=_Tools)
    budgets: Budgets = Budgets()


class Service(msgspec.Struct):
    command: Annotated[str, msgspec.Meta(pattern=r"\{service_port\}")]
    health_path: Annotated[str, msgspec.Meta(pattern="^/")]


class _Application(msgspec.Struct):
    command: Annotated[str, msgspec.Meta(pattern=r"\{app_port\}")]


class _Verification(msgspec.Struct):
    service_owner: Literal["harness", "verifier"] = "harness"


class _Contract(msgspec.Struct):
    service: Service
    application: _Application
    verification: _Verification | None = None


@dataclass(frozen=True, kw_only=True)
class Spec:
    """How a task's app is installed, started and verified."""

    install: list[str]
    reset: list[str]
    #: They may hold `{app_port}` and `{service_port}`.
    launch: list[str]
    service: Service | None
    #: Whether, in grading, the verifiers start the service, as they do to vary its answers.
    verifiers_own_service: bool = False
    url: str
    port: int
    #: Each one's group and command, in order.
    verifiers: list[tuple[str, str]]
    #: How long a command of the task's own may take.
    seconds: int
    budgets: Budgets
    has_shell: bool
    #: The files and folders whose changes are graded. With none, all are.
    editable: Sequence[str] = ()


def read_yaml(path: Path, form: type[T]) -> T:
    try:
        return msgspec.yaml.decode(read_text(path), type=form, strict=False)
    except ImportError:
        raise Skip("reading it needs PyYAML: pip install '.[playwright]'") from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise BadInput(f"{path.name}: {' '.join(str(error).split())}") from None


def spec_of(folder: Path, written: TaskFile) -> Spec:
    if (source := written.repo_snapshot.source) != "local":
        raise Skip(f"its repo comes from {source}, and only a local repo/ is supported")
    if not (folder / "repo").is_dir():
        raise BadInput("there is no repo/ beside task.yaml")
    if unknown := sorted(set(written.verifiers) - set(_GROUPS)):
        raise BadInput(f"task.yaml: verifiers has {unknown[0]!r}: use {', '.join(_GROUPS)}")
    verifiers = [(group, each) for group in _GROUPS for each in written.verifiers.get(group) or ()]
    if not verifiers:
        raise BadInput("task.yaml has no verifiers, so any patch would pass")
    launch, service, owner = written.setup.launch or ["npm run dev"], None, "harness"
    if (path := folder / "runtime-contract.yaml").exists():
        contract = read_yaml(path, _Contract)
        owner = (contract.verification or _Verification()).service_owner
        launch, service = [contract.application.command], contract.service
    return Spec(
        install=written.setup.install or [],
        reset=written.setup.reset or [],
        launch=launch,
        service=service,
        verifiers_own_service=owner == "verifier",
        url=written.environment.start_url,
        port=_port(written.environment.start_url),
        verifiers=verifiers,
        seconds=written.budgets.wall_time_sec,
        budgets=written.budgets,
        has_shell=written.allowed_tools.terminal,
    )


def _port(url: str) -> int:
    try:
        parts = urlsplit(url)
        if parts.scheme == "http" and parts.hostname in ("127.0.0.1", "localhost") and parts.port:
            return parts.port
    except ValueError:
        pass
    raise BadInput(f"task.yaml: start_url is {url!r}, not like http://127.0.0.1:4173")


def viewport_of(written: TaskFile) -> tuple[int, int]:
    text = written.environment.viewport_or_device
    if size := re.search(r"(?<!\d)([1-9]\d{1,3})x([1-9]\d{1,3})(?!\d)", text):
        width, height = map(int, size.groups())
        if width <= _LARGEST_VIEWPORT[0] and height <= _LARGEST_VIEWPORT[1]:
            return width, height
    raise BadInput(
        f"task.yaml: viewport_or_device is {text!r}, not like desktop-1280x720 (3840x2160 at most)"
    )
