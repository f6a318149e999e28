"""Trainers ask for rollouts one at a time. Those that name the same group share one setup."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from hub.tasks.engine.engine import Engine
from hub.tasks.engine.rollout import Rollout


@dataclass
class _Group:
    rollouts: asyncio.Task[list[Rollout]]
    taken: int = 0
    playing: int = 0


class Groups:
    def __init__(self, engine: Engine, *, most_idle: int) -> None:
        """`most_idle` groups may wait, with nobody playing, for members that may never come."""
        self.engine, self._most_idle = engine, most_idle
        self._unfilled: dict[Hashable, _Group] = {}

    @asynccontextmanager
    async def member(
        self, name: str, task: str, size: int, **conditions: Any
    ) -> AsyncIterator[Rollout]:
        """The group's next rollout. After `size` of them, the name starts a new group."""
        key = (name, task, size, *conditions.items())
        if key not in self._unfilled:
            setup = asyncio.create_task(self.engine.group(task, size, **conditions))
            self._unfilled[key] = _Group(setup)
        group = self._unfilled[key]
        place = group.taken
        group.taken += 1
        group.playing += 1
        if group.taken == size:
            del self._unfilled[key]
        try:
            # A member that gives up must not cancel the setup that the others wait for.
            async with (await asyncio.shield(group.rollouts))[place] as rollout:
                yield rollout
        finally:
            group.playing -= 1
            await self._forget_oldest()

    async def _forget_oldest(self) -> None:
        idle = [key for key, g in self._unfilled.items() if g.rollouts.done() and not g.playing]
        oldest = idle[: max(0, len(idle) - self._most_idle)]
        for group in [self._unfilled.pop(key) for key in oldest]:
            if not group.rollouts.exception():
                for rollout in group.rollouts.result()[group.taken :]:
                    await rollout.close()
