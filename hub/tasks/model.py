"""What a task's own code and the runner both speak of: a variant, and a rollout's outcome."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hub.errors import BadInput, HubError, Skip, describe
from hub.status import Status

#: What the agent says of its own work, in NeMo Gym's words. It is empty if the agent was cut off.
AgentStatus = Literal["success", "failure", ""]


@dataclass(frozen=True, kw_only=True)
class Variant:
    """One instance of a task module. `data` is for the module's own functions, and must be JSON."""

    name: str
    instruction: str
    difficulty: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    #: Texts that the oracle has to have on screen at some step, or `verify` fails.
    must_see: list[str] = field(default_factory=list)
    # These five are not in the repr, since stored runs know a variant by a digest of that.
    clock: str | None = field(default=None, repr=False)
    viewport: tuple[int, int] | None = field(default=None, repr=False)
    max_steps: int | None = field(default=None, repr=False)
    tags: dict[str, str] = field(default_factory=dict, repr=False)
    #: The oracle, if there is no `solve`: the engine's actions, one for each step.
    actions: list[dict[str, Any]] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Outcome:
    status: Status
    reward: float | None = None
    reason: str | None = None
    #: The parts of the score, by name, where the reward names them.
    checks: dict[str, float] = field(default_factory=dict, hash=False)
    #: Why it is below 1, as far as that is known: a line for each cause.
    explanation: list[str] = field(default_factory=list, compare=False)
    #: The folder of its trace, if one was written.
    trace: Path | None = field(default=None, compare=False)
    #: The seeded records that it harmed, if the run looks for them.
    side_effects: list[dict[str, str]] = field(default_factory=list, compare=False)

    def as_json(self) -> dict[str, Any]:
        """The score, as rows and traces hold it."""
        names = ("status", "reward", "reason", "checks", "explanation")
        return {name: getattr(self, name) for name in names}

    @classmethod
    def of_failure(cls, error: BaseException) -> "Outcome":
        if isinstance(error, Skip):
            return cls("skipped", None, str(error))
        return cls("error", None, str(error) if isinstance(error, HubError) else describe(error))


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
