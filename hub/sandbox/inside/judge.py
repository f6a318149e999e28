"""Wraps the user's judge, so that its failure is seen even if the reward swallows it."""

import math
import os
import runpy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

from .events import Judge, note
from .stepped import real_clock

_RESULT_FILES = ("result_image", "result_video")


def load(path: str) -> dict[str, Any]:
    """The judge's public names, for the `reward_judge` module that a reward imports."""
    if not os.path.exists(path):
        note("judge_failed", "there is none: supply one with --judge FILE")
        raise ImportError("there is no judge")
    with _judging():
        names = runpy.run_path(path, run_name="reward_judge")
    return {"__getattr__": _missing} | {
        name: _as_judge(value) if name.startswith("call_") and callable(value) else value
        for name, value in names.items()
        if not name.startswith("__")
    }


def _missing(name: str) -> None:
    if not name.startswith("_"):
        note("judge_failed", f"it has no {name}")
    raise AttributeError(name)


@contextmanager
def _judging() -> Iterator[None]:
    note("judge_began")
    Judge.active += 1
    try:
        with real_clock():
            yield
    except BaseException as error:
        note("judge_failed", f"{type(error).__name__}: {error}")
        raise
    finally:
        Judge.active -= 1
        note("judge_ended")


def _as_judge(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        code = getattr(function, "__code__", None)
        given = dict(zip(code.co_varnames if code else (), args, strict=False)) | kwargs
        results = [str(given[name]) for name in _RESULT_FILES if name in given]
        Judge.trouble, Judge.lacks_result = None, not all(map(os.path.isfile, results))
        try:
            with _judging():
                score = function(*args, **kwargs)
        finally:
            Judge.lacks_result = False
        if score is None or (isinstance(score, Real) and not math.isfinite(score)):
            note("judge_failed", f"it returned {score}")
        elif not score and Judge.trouble:
            note("judge_failed", Judge.trouble)
        return score

    return call
