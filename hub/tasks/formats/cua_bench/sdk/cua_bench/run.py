"""Runs a task's main.py, which is in $CUA_BUNDLE.

With no arguments it lists the variants. With a socket's number it plays one, for as long as the
rollout lasts: a task keeps its window's id in a global.
"""

import asyncio
import inspect
import json
import os
import random
import socket
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from numbers import Real
from pathlib import Path
from typing import Any

from . import FUNCTIONS, Task
from .session import DesktopSession, RolloutOver
from .types import WaitAction


def main() -> None:
    folder = os.environ["CUA_BUNDLE"]
    sys.path.insert(1, folder)
    os.chdir(folder)
    # Variants that are drawn at random have to come out the same in the list and in each rollout.
    random.seed(0)
    import_module("main")
    if len(sys.argv) == 1:
        listed = [
            _listed(split, *each) for split in FUNCTIONS for each in enumerate(_variants(split))
        ]
        Path(os.environ["CUA_LISTING"]).write_text(json.dumps(listed))
    else:
        with socket.socket(fileno=int(sys.argv[1])).makefile("rwb") as link:
            asyncio.run(_play(DesktopSession(link)))


def _variants(split: str) -> list[Task]:
    random.seed(0)
    return list(FUNCTIONS[split].get("tasks_config", list)())


def _listed(split: str, index: int, task: Task) -> dict[str, Any]:
    screen = (task.computer or {}).get("setup_config") or {}
    difficulty = (task.metadata or {}).get("difficulty")
    return {
        "split": split,
        "index": index,
        "name": None if task.task_id is None else str(task.task_id),
        "description": task.description,
        "difficulty": difficulty if isinstance(difficulty, str) else None,
        "roles": list(FUNCTIONS[split]),
        **{side: screen[side] for side in ("width", "height") if screen.get(side)},
    }


async def _play(session: DesktopSession) -> None:
    order = session.send(call="returned")
    functions = FUNCTIONS[order["split"]]
    task = (await asyncio.to_thread(_variants, order["split"]))[order["index"]]
    if task.description != order["description"]:
        sys.exit("tasks_config gives other variants each time: draw them with `random`")
    random.seed(order["seed"])
    while True:
        role = order["role"]
        try:
            result = await _call(role, functions[role], task, session)
            reward = _reward(result) if role == "evaluate_task" else None
        except Exception as error:
            traceback.print_exc()
            order = session.send(call="raised", error=f"{type(error).__name__}: {error}")
        else:
            order = session.send(call="returned", reward=reward)


async def _call(
    role: str, function: Callable[..., Any], task: Task, session: DesktopSession
) -> Any:
    real_sleep = asyncio.sleep

    async def sleep(delay: float, result: Any = None) -> Any:
        """An oracle sleeps to let the page's time pass, which only an action does."""
        if role != "solve_task" or delay <= 0:
            return await real_sleep(delay, result)
        await session.execute_action(WaitAction(delay))
        return result

    asyncio.sleep = sleep
    try:
        result = function(task, session)
        return await result if inspect.isawaitable(result) else result
    except RolloutOver:
        return None
    finally:
        asyncio.sleep = real_sleep


def _reward(result: Any) -> float:
    if isinstance(result, list | tuple) and result:
        return sum(map(_reward, result)) / len(result)
    if isinstance(result, Real) and 0 <= float(result) <= 1:
        return float(result)
    raise ValueError(f"its result holds {result!r:.100}, not a bool or a number from 0 to 1")
