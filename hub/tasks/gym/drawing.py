"""Choosing the task of an environment's next episode."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import gymnasium
import numpy as np

from hub.errors import Abort, HubError
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.task import Task

T = TypeVar("T")

_MOST_DRAWS = 5


async def begin_drawn(
    engine: Engine,
    chance: np.random.Generator,
    name: str | None,
    begin: Callable[[Task], Awaitable[T]],
) -> T:
    """With no `name`, one is drawn; and if that cannot start, another."""
    if name is not None:
        return await begin(engine.task(name))
    failure = ""
    for place in chance.permutation(len(engine.task_ids))[:_MOST_DRAWS]:
        if failure:
            gymnasium.logger.warn("%s", f"drawing another task, after {failure}")
        task = engine.tasks[engine.task_ids[place]]
        try:
            return await begin(task)
        except HubError as error:
            failure = f"{task.id}: {error}"
    raise Abort(f"no task that was drawn could start; the last was {failure}")
