"""Notes whether a reward looks at what an agent leaves outside the hub: downloads, or its answer.

A reward that does may rightly give 0 without calling the hub.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cache

from .events import note, wrap

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_READS = frozenset(("open", "os.listdir", "os.scandir", "os.chdir"))


def install(answer: list[str]) -> None:
    """`answer` has the names of its variables."""

    def read_variable(original: Callable[..., Any], variables: Any, name: Any) -> Any:
        if name in answer:
            _note_once()
        return original(variables, name)

    wrap(type(os.environ), "__getitem__", read_variable)
    sys.addaudithook(_hear)
    # These raise no audit event.
    for name in ("stat", "lstat", "access"):
        original = getattr(os, name)
        wrap(os, name, _ask)
        for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if original in able:
                able.add(getattr(os, name))


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _READS:
        _see(arguments[0])


def _ask(original: Callable[..., Any], path: Any, *args: Any, **kwargs: Any) -> Any:
    _see(path)
    return original(path, *args, **kwargs)


def _see(path: object) -> None:
    if isinstance(path, str | bytes | os.PathLike) and "Downloads" in os.fsdecode(path).split("/"):
        _note_once()


@cache
def _note_once() -> None:
    note("read_leavings")
