"""Wraps the user's judge, so that its failure is seen even if the reward swallows it."""

import runpy
from collections.abc import Callable
from typing import Any

from .watch import Judge, note


def load(path: str) -> dict[str, Any]:
    """The judge's public names, for the `reward_judge` module that a reward imports."""
    names = _as_judge(runpy.run_path)(path, run_name="reward_judge")
    return {
        name: _as_judge(value) if name.startswith("call_") and callable(value) else value
        for name, value in names.items()
        if not name.startswith("__")
    }


def _as_judge(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        Judge.active += 1
        try:
            result = function(*args, **kwargs)
        except BaseException as error:
            note("judge_failed", f"{type(error).__name__}: {error}")
            raise
        finally:
            Judge.active -= 1
        if not result:
            note("judge_gave_zero")
        return result

    return call
