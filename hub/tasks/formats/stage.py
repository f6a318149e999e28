"""What a task is set up into. It is set up once for a group, and each rollout forks that `Setup`
into a `Stage` of its own, which scores it at the end. The engine supplies the browser.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from hub.client import Event
from hub.errors import Abort, BadInput
from hub.sandbox import Finished
from hub.tasks.model import AgentStatus, Outcome

if TYPE_CHECKING:
    from hub.browser.window import Window
    from hub.desktop.workstation import Workstation


@dataclass(frozen=True)
class Command:
    name: str
    argv: tuple[str, ...]


#: A solver's exit codes. The last line of its error output says more.
UNUSABLE, RAISED, RAISED_IN_PAGE = 70, 71, 72


@dataclass(frozen=True)
class Solver:
    """A file whose `solve` function drives the page."""

    name: str
    path: Path


@dataclass(frozen=True)
class ScriptRun:
    name: str
    finished: Finished
    #: What hub/sandbox/inside/watch.py saw, as (kind, detail).
    events: list[tuple[str, str]] = field(default_factory=list)
    #: The shims that it started, each with its arguments.
    launches: list[list[str]] = field(default_factory=list)

    def details(self, kind: str) -> list[str]:
        return [detail for seen, detail in self.events if seen == kind]


class SessionDiff(msgspec.Struct):
    app: str
    sid: str
    #: By path, the `old` and `new` values.
    diff: dict[str, dict[str, Any]]


class SessionStates(msgspec.Struct):
    app: str
    sid: str
    initial: dict[str, Any] | None
    current: dict[str, Any] | None


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """What a group's rollouts share besides their setup. With None, they get the real thing."""

    clock: str | None = None
    seed: int | None = None
    stepped: bool = False


class StartPage(NamedTuple):
    app: str
    url: str


@dataclass(frozen=True, kw_only=True)
class Ending:
    """How the agent left a rollout."""

    answer: str | None = None
    agent_status: AgentStatus = "success"
    #: The seconds of stepped time that it took.
    elapsed: float = 0
    #: A failure of the machinery. It stands, unless the agent broke a rule first.
    failure: Abort | None = None
    #: The agent closed or froze a page, so a save that was lost with it is its own loss.
    broke_page: bool = False
    #: Still open, for a reward that reads the live page. None if the rollout has no browser.
    window: "Window | None" = None


@dataclass(kw_only=True)
class Evidence:
    """What a stage adds to the rollout's trace."""

    scripts: list[ScriptRun] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    changes: list[SessionDiff] = field(default_factory=list)
    states: list[SessionStates] = field(default_factory=list)
    #: The files that it was scored on, as a tar.gz, if its reward reads files.
    packed: bytes | None = None
    #: Whether loading the pages kept their seeds. None if that was not seen.
    seed_kept: bool | None = None

    def keep(self, app: str, sid: str, initial: Any, current: Any, diff: Any) -> None:
        self.changes.append(SessionDiff(app, sid, diff))
        self.states.append(SessionStates(app, sid, initial, current))


class Stage(ABC):
    """One rollout's own copy of a setup: all of it but the browser."""

    #: The types of action that it carries out itself, such as a shell command.
    actions: tuple[str, ...] = ()
    #: For a model's prompt: each of `actions`, with its `description` and JSON Schema `parameters`.
    tools: Mapping[str, Mapping[str, Any]] = {}
    #: Whether its screen is a desktop of its own, in place of pages.
    has_desktop = False
    #: Whether its pages may be ones that the hub does not serve, and so lack the page runtime.
    foreign_pages = False
    #: The one way out for what such pages do besides plain requests, such as a WebSocket.
    proxy: str | None = None
    #: Whether its pages now run code that the agent wrote, so that a page's failure is the agent's.
    runs_agents_code = False
    #: Whether a move with a button held is one event, and not a glide of several.
    pointer_jumps = False
    #: Whether its pages are opened before `patch` is called.
    patches_loaded_pages = False
    #: Files in its home that a file chooser must not list.
    unlisted: tuple[str, ...] = ()

    def __init__(self, instruction: str, pages: list[StartPage], home: Path) -> None:
        self.instruction = instruction
        #: A tab is opened for each. With none, the rollout has no browser.
        self.pages = pages
        #: What a file chooser lists. Downloads land in its `Downloads`.
        self.home = home
        self.evidence = Evidence()

    async def prepare_browser(self, window: "Window") -> None:  # noqa: B027
        """Called before the pages are opened. Raise `Abort` if they cannot be."""

    async def check_pages(self, window: "Window") -> None:  # noqa: B027
        """Called once the pages have loaded. Raise `Abort` if the rollout is unsound already."""

    async def open_desktop(self) -> "Workstation":
        """Returns when its programs are ready for the agent."""
        raise NotImplementedError

    async def restore(self, files: bytes) -> None:
        """Take the files that a rollout left, from `Evidence.packed`, to be scored on them."""
        raise NotImplementedError

    async def act(self, action: Mapping[str, Any]) -> str:
        """Carry out one of `actions`, and return its output. `BadInput` is an `action_error`."""
        raise NotImplementedError

    def before_input(self) -> None:  # noqa: B027
        """Called before each action on the screen. `BadInput` refuses it."""

    async def is_over(self) -> bool:
        """Asked after each action: whether the task's own rules have ended the rollout."""
        return False

    async def patch(self, script: Command) -> None:
        """Run a script that does the agent's work, such as a golden patch."""
        raise BadInput(f"this kind of task cannot run {script.name}")

    async def solve(self, solver: Solver, window: Mapping[str, Any]) -> Finished:
        """Run a task's own `solve` in the sandbox. `window` has the keywords of its `Driver`."""
        raise BadInput(f"this kind of task cannot run {solver.name}")

    def anonymous(self, text: str) -> str:
        """The text without what differs between forks, such as their URLs, to compare two."""
        return text

    @abstractmethod
    async def state(self) -> dict[str, Any]:
        """The current state, by app. It must not wait on a page."""

    @abstractmethod
    async def score(self, ending: Ending) -> Outcome:
        """Raise `Abort` unless the machinery was sound."""

    @abstractmethod
    async def close(self) -> None:
        """Remove all that it made. It never raises."""


class Setup(ABC):
    """A task as its setup left it. Forks do not change it."""

    @abstractmethod
    async def fork(self) -> Stage: ...

    @abstractmethod
    async def close(self) -> None:
        """Remove all that it made. It never raises."""
