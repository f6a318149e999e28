"""What a hosted task runs, and the files that it runs among."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from hub.tasks.formats.hosted.addresses import Addresses
from hub.tasks.formats.stage import Command
from hub.tasks.formats.task import Task


@dataclass(frozen=True)
class Copy:
    """Puts a file of the task where its scripts expect it."""

    source: str
    target: str


@dataclass(frozen=True, kw_only=True)
class ScriptedTask(Task, ABC):
    #: Which replies its scripts expect of the state API.
    COMPAT: ClassVar[Literal["standard", "legacy"]] = "standard"
    #: Whether its pages load, and so settle, before a golden patch runs.
    PATCHES_LOADED_PAGES: ClassVar = False
    #: Whether its code makes its instruction, so that other words mean another task.
    WORDED_BY_CODE: ClassVar = False
    #: Whether a score above 1 counts as 1, and not as a failure of the reward.
    CAPS_SCORE: ClassVar = False
    #: Whether the action `fail` scores 0, whatever was done before it.
    GIVING_UP_SCORES_0: ClassVar = False

    addresses: Addresses = field(default_factory=Addresses)
    setup: tuple[Copy | Command, ...] = ()
    reward: Command = field(default_factory=lambda: Command("reward", ()))
    needs_judge: bool = False

    @abstractmethod
    def files(self, fill: Callable[[str, str], str]) -> Iterator[tuple[str, bytes]]:
        """Its copy's files, by name. `fill` takes a text and its name, and fills in addresses."""
