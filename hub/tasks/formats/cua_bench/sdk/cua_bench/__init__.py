"""The names of Cua-Bench's package that tasks are written with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .session import DesktopSession
from .types import *  # noqa: F403

MobileSession = DesktopSession

#: The task's functions, by split and then by role.
FUNCTIONS: dict[str, dict[str, Callable[..., Any]]] = {}


@dataclass
class Task:
    description: str
    task_id: str | None = None
    metadata: dict[str, Any] | None = None
    computer: dict[str, Any] | None = None


def _decorator(role: str) -> Callable[..., Any]:
    """It is used bare, with a split, or with `split=`."""

    def decorator(first: Any = None, /, split: str = "train") -> Any:
        def register(function: Callable[..., Any]) -> Callable[..., Any]:
            FUNCTIONS.setdefault(first if isinstance(first, str) else split, {})[role] = function
            return function

        return register(first) if callable(first) else register

    return decorator


tasks_config = _decorator("tasks_config")
setup_task = _decorator("setup_task")
solve_task = _decorator("solve_task")
evaluate_task = _decorator("evaluate_task")
