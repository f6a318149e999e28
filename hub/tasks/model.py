"""One model for every kind of task, and for what a rollout of it comes to."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from hub.errors import BadInput, HubError

Status = Literal["scored", "invalid", "error", "skipped"]

#: Where a script finds its own bundle, and the runner's helpers.
BUNDLE = "/cua/bundle"
TOOLS = "/cua/tools"
HOME = "/home/user"


class Abort(HubError):
    """The machinery failed, so the rollout is an `error` and has no reward.

    An agent raises it for failures that its policy cannot cause, such as a model server being down.
    """


class Skip(HubError):
    """The task cannot run here."""


@dataclass(frozen=True, kw_only=True)
class Variant:
    """One instance of a task module. `data` is for the module's own functions, and must be JSON."""

    name: str
    instruction: str
    difficulty: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    #: Texts that the oracle has to have on screen at some step, or `verify` fails.
    must_see: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Command:
    name: str
    argv: tuple[str, ...]


@dataclass(frozen=True)
class Copy:
    """Puts a file of the bundle where the scripts expect it."""

    source: str
    target: str


@dataclass(frozen=True)
class Solver:
    """A file whose `solve` function drives the page."""

    name: str
    path: Path


@dataclass(frozen=True)
class Policy:
    """A solution that a format supplies. `play` is given a rollout, and steps it."""

    name: str
    play: Callable[[Any], Awaitable[None]]


Solution = Command | Solver | Policy


@dataclass(frozen=True, kw_only=True)
class Addresses:
    """How a bundle's scripts name their apps."""

    #: The apps that the scripts name outright.
    named: tuple[str, ...] = ()
    #: Hard-coded base URLs, and the app that each one stands for.
    hosts: dict[str, str] = field(default_factory=dict)
    #: For each file, the variable that each use of the URL template needs.
    template_variables: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Task:
    #: CUA-Gym's own forms. Their scripts expect the replies of its servers.
    LEGACY_KINDS: ClassVar = ("bundle", "generated", "nemo")

    id: str
    folder: Path
    #: The name of its format.
    kind: str = "bundle"
    instruction: str = ""
    apps: tuple[str, ...] = ()
    difficulty: str | None = None
    split: str | None = None
    variant: Variant | None = None
    addresses: Addresses = Addresses()
    #: What else reports group by, such as {"environment": "drag_exocentric"}.
    tags: dict[str, str] = field(default_factory=dict)
    #: Where the task's own rules fix them.
    max_steps: int | None = None
    viewport: tuple[int, int] | None = None
    #: Files from its task set's root that it imports, by their name in its copy.
    helpers: dict[str, Path] = field(default_factory=dict)
    #: Whatever its format needs to set it up and score it.
    details: Any = None

    setup: tuple[Copy | Command, ...] = ()
    reward: Command = Command("reward", ())
    #: Whether the reward's source prints `REWARD:`, rather than a bare number or a total.
    labels_score: bool = True
    needs_judge: bool = False
    golden: Solution | None = None
    oracle: Solution | None = None
    negatives: tuple[Solution, ...] = ()

    #: Why it cannot run: a `Skip`, or whatever is wrong with its files.
    problem: HubError | None = None

    @property
    def is_legacy(self) -> bool:
        return self.kind in self.LEGACY_KINDS


@dataclass(frozen=True)
class Outcome:
    status: Status
    reward: float | None = None
    reason: str | None = None
    #: The parts of the score, by name, where the reward names them.
    checks: dict[str, float] = field(default_factory=dict, hash=False)

    @classmethod
    def of_failure(cls, error: BaseException) -> "Outcome":
        if isinstance(error, Skip):
            return cls("skipped", None, str(error))
        return cls("error", None, str(error) if isinstance(error, HubError) else describe(error))


def describe(error: BaseException) -> str:
    """One line about an exception from code that is not ours."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:300]}".removesuffix(": ")


def check_callable(function: Callable[..., object], what: str, arguments: int) -> None:
    """A call that returns a coroutine or a generator does nothing, and would be scored 0."""
    if not callable(function):
        raise BadInput(f"{what} is not callable")
    kinds = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
    if any(kind(each) for kind in kinds for each in (function, type(function).__call__)):
        raise BadInput(f"{what} must be a plain function: it gets a page of Playwright's sync API")
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError:
        raise BadInput(f"{what} must take {arguments} arguments, the page last") from None
