"""What a task's own code and the runner both speak of: a variant, and a rollout's outcome."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from hub.errors import BadInput, HubError, Skip, describe

#: What the agent says of its own work, in NeMo Gym's words. It is empty if the agent was cut off.
AgentStatus = Literal["success", "failure", ""]
Status = Literal["scored", "invalid", "error", "skipped"]
#: How the reason of a rollout begins, if it had replies and none could be parsed.
UNREAD = "no reply could be read"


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


def is_solved(reward: float | None) -> bool:
    """Partial credits that should add up to 1 may fall short of it by a rounding error."""
    return reward is not None and reward > 1 - 1e-9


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
