"""How a script tells the runner what happened in it: a log of events, each a kind and a detail."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from functools import wraps

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONFIG: dict[str, Any] = {}
_open = os.open
_write = os.write


def read_config() -> None:
    CONFIG.update(json.loads(os.environ.get("CUA_TASK", "{}")))


read_config()


class Judge:
    """While a judge is at work, the script may reach its model too."""

    active = 0
    #: How its latest request failed, unless a later one went well.
    trouble: str | None = None
    #: The file that it is to look at is not there, which is the agent's doing.
    lacks_result = False


def note(kind: str, detail: str = "") -> None:
    log = _open(f"{CONFIG['log']}/events", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    _write(log, json.dumps([kind, detail]).encode() + b"\n")
    os.close(log)


def hand_over(score: float, checks: Mapping[str, float] | None = None) -> None:
    """Give the runner a score and its named parts. Whatever the script prints is then ignored."""
    parts = {str(name): float(value) for name, value in (checks or {}).items()}
    note("handed_over", json.dumps([float(score), parts]))


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Replace a function with `wrapper`, which is given the original and then the arguments."""
    original = getattr(owner, name)

    @wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(owner, name, call)
