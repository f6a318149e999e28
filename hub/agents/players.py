"""Who does the work of a rollout: nobody, a script, a task's own solver, or the user's agent."""

import inspect
import os
import sys
from collections.abc import Callable
from functools import partial, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from hub.agents.page_players import ask_person, drive
from hub.agents.threads import PlaywrightThreads
from hub.errors import BadInput, describe
from hub.tasks.engine.playing.solutions import Player, player_for, step
from hub.tasks.engine.rollout import Rollout
from hub.tasks.formats.task import Task
from hub.tasks.model import check_callable

#: Gives the player for a task, or raises `Skip`.
Agent = Callable[[Task], Player]


def load_agent(name: str) -> Agent:
    if name == "golden":
        return lambda task: player_for(task.golden, "golden_patch.py")
    if name == "oracle":
        return lambda task: player_for(task.oracle, "oracle")
    player: Player
    if name == "noop":
        player = Rollout.open
    elif name == "human":
        player = partial(ask_person, PlaywrightThreads())
    elif _is_stepping(function := _import_callable(name)):
        player = partial(step, function)
    else:
        player = partial(drive, PlaywrightThreads(), function)
    return lambda _: player


def _import_callable(name: str) -> Callable[..., Any]:
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise BadInput(f"the agent is {name!r}: use noop, golden, oracle, human or MODULE:CALLABLE")
    # As `python -m` does; the command's own path does not have the working folder.
    folder = str(Path(source).absolute().parent) if source.endswith(".py") else os.getcwd()
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        module = import_module(Path(source).stem if source.endswith(".py") else source)
        function: Callable[..., object] = reduce(getattr, attribute.split("."), module)  # type: ignore[assignment]
    except (Exception, SystemExit) as error:
        raise BadInput(f"cannot load the agent {name}: {describe(error)}") from None
    if not _is_stepping(function):
        check_callable(function, f"the agent {name}", 2)
    return function


def _is_stepping(player: object) -> bool:
    """Whether it is a coroutine function that takes a rollout."""
    if not callable(player):
        return False
    if not any(map(inspect.iscoroutinefunction, (player, type(player).__call__))):
        return False
    try:
        inspect.signature(player).bind(None)
    except TypeError:
        return False
    return True
