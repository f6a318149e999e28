"""What every task has. A format's subclass adds what it needs for setup and scoring."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

from hub.errors import BadInput, HubError, Skip
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.stage import Command, Conditions, ScriptRun, Setup, Solver
from hub.tasks.model import Outcome
from hub.tasks.options import RunOptions
from hub.tasks.rig import Rig
from hub.tasks.sizing import ROLLOUT_BYTES
from hub.tasks.sources import entries_of


class SecondCopy(Skip):
    """A task as it was written for another runner. It is not listed beside one with its id."""


@dataclass(frozen=True)
class Policy:
    """A solution that a format supplies. `play` is given a rollout, and steps it."""

    name: str
    play: Callable[[Any], Awaitable[None]]


class Rule(Protocol):
    """A reward that is data, and so can be worked out in this process."""

    #: The paths at which it lets anything change.
    allowed: list[str]

    def score(self, initial: Any, current: Any, answer: str | None) -> Outcome: ...


def replaying(actions: Sequence[Mapping[str, Any]], name: str = "its actions") -> Policy:
    """A solution that is a list of actions, one for each step."""
    return Policy(name, partial(_replay, actions))


async def _replay(actions: Sequence[Mapping[str, Any]], rollout: Any) -> None:
    for action in actions:
        await rollout.step(action)


Solution = Command | Solver | Policy


@dataclass(frozen=True, kw_only=True)
class Task:
    #: Whether its id is written in its files, and so is unknown while they cannot be read.
    HAS_ID_IN_FILES: ClassVar = False

    id: str
    folder: Path
    #: The name of its format, for people to read.
    kind: str
    instruction: str = ""
    apps: tuple[str, ...] = ()
    difficulty: str | None = None
    split: str | None = None
    #: What else reports group by, such as {"environment": "drag_exocentric"}.
    tags: dict[str, str] = field(default_factory=dict)
    #: Its own, which come before those of the run.
    max_steps: int | None = None
    viewport: tuple[int, int] | None = None
    #: When its pages' clock starts, unless the run says.
    clock: str | None = None
    #: For a task that is scored with no script.
    rule: Rule | None = None

    golden: Solution | None = None
    oracle: Solution | None = None
    #: Other right solutions.
    alternates: tuple[Solution, ...] = ()
    negatives: tuple[Solution, ...] = ()
    #: Texts that the oracle has to have on screen at some step.
    must_see: tuple[str, ...] = ()

    #: Whether it came with cua-hub.
    built_in: bool = False
    #: Why it cannot run: a `Skip`, or whatever is wrong with its files.
    problem: HubError | None = None

    @property
    def rollout_bytes(self) -> int:
        """The memory to allow for each of its rollouts."""
        return ROLLOUT_BYTES

    def under(self, options: RunOptions) -> Self:
        """The task as it is played in a run with these options."""
        return self

    def lacking(self) -> list[str]:
        """What this machine would have to install for it."""
        return []

    def conditions_from(self, wanted: Conditions) -> Conditions:
        """Those that it can be run under."""
        return wanted

    async def set_up(self, rig: Rig, conditions: Conditions, scripts: list[ScriptRun]) -> Setup:
        """Each script that runs is added to `scripts`, so that a failed setup has a trace too."""
        raise BadInput(f"{self.id} has no setup")

    def require_sandbox(self, rig: Rig) -> None:
        """Raise `Skip` if its code is from outside, and would run with no sandbox unasked."""
        if not self.built_in:
            rig.sandbox.require()

    def parts(self, judge: Path | None) -> Mapping[str, str | Path]:
        """The texts and files that its scores depend on, by the names that a user knows them by."""
        return {path.name: path for path in entries_of(self.folder)}


class Format(Protocol):
    """A module in this package. Adding it to `table.FORMATS` is all that it takes."""

    #: How to tell the user what it looks for, such as "a folder with task.py".
    FORM: str

    def finds(self, path: Path) -> bool:
        """Whether this folder or file holds tasks of this kind."""

    def load(self, path: Path, listing: Listing) -> list[Task]:
        """Never raises: what keeps a task from running is its `problem`."""
