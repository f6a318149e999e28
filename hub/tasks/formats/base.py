"""What a kind of task has to provide: find, load, set up and score.

A `Format` finds and loads tasks. It sets one up once for a group, and each rollout forks that
`Setup` into a `Stage` of its own, which scores it at the end. The engine supplies the browser.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from hub.client import Event
from hub.errors import BadInput
from hub.tasks.model import Abort, Command, Outcome, Task
from hub.tasks.scripts.rig import Rig
from hub.tasks.scripts.workspace import ScriptRun

if TYPE_CHECKING:
    from hub.browser.window import Window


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
    #: For each session: its `app`, `sid` and `diff`.
    changes: list[dict[str, Any]] = field(default_factory=list)
    #: For each session: its `app`, `sid`, and `initial` and `current` states.
    states: list[dict[str, Any]] = field(default_factory=list)
    #: Whether loading the pages kept their seeds. None if that was not seen.
    seed_kept: bool | None = None


class Stage(ABC):
    """One rollout's own copy of a setup: all of it but the browser."""

    #: The types of action that it carries out itself, such as a shell command.
    actions: tuple[str, ...] = ()
    #: For a model's prompt: each of `actions`, with its `description` and JSON Schema `parameters`.
    tools: Mapping[str, Mapping[str, Any]] = {}
    #: Whether its pages may be ones that the hub does not serve, and so lack the page runtime.
    foreign_pages = False
    #: Whether its pages now run code that the agent wrote, so that a page's failure is the agent's.
    runs_agents_code = False
    #: Whether a move with a button held is one event, and not a glide of several.
    pointer_jumps = False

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

    async def act(self, action: Mapping[str, Any]) -> str:
        """Carry out one of `actions`, and return its output. `BadInput` is an `action_error`."""
        raise NotImplementedError

    async def is_over(self) -> bool:
        """Asked after each action: whether the task's own rules have ended the rollout."""
        return False

    async def patch(self, script: Command) -> None:
        """Run a script that does the agent's work, such as a golden patch."""
        raise BadInput(f"this kind of task cannot run {script.name}")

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


class Format(Protocol):
    """A module in this package. Adding it to `table.FORMATS` is all that it takes."""

    #: The `kind` of its tasks.
    NAME: str
    #: How to tell the user what it looks for, such as "a folder with task.py".
    FORM: str

    def finds(self, path: Path) -> bool:
        """Whether this folder or file holds tasks of this kind."""

    def load(self, path: Path, known: Mapping[str, str]) -> list[Task]:
        """Never raises: what keeps a task from running is its `problem`."""

    async def set_up(
        self, rig: Rig, task: Task, conditions: Conditions, scripts: list[ScriptRun]
    ) -> Setup:
        """Each script that runs is added to `scripts`, so that a failed setup has a trace too."""
