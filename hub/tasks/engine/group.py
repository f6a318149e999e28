"""One setup of a task, which lasts until the last of its rollouts has ended."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from hub.tasks.formats.base import Conditions, Setup, Stage
from hub.tasks.formats.table import format_of
from hub.tasks.model import Task
from hub.tasks.scripts.rig import Rig
from hub.tasks.scripts.workspace import ScriptRun

T = TypeVar("T", Setup, Stage)


class Made(Generic[T]):
    """Something that is being made. A caller that is cancelled meanwhile does not leak it."""

    def __init__(self, making: Coroutine[Any, Any, T]) -> None:
        self._task: asyncio.Task[T] = asyncio.create_task(making)

    async def get(self) -> T:
        return await asyncio.shield(self._task)

    async def close(self) -> None:
        with suppress(Exception):
            await (await self.get()).close()


def pick_conditions(rig: Rig, clock: str | None, seed: int | None, *, browser: bool) -> Conditions:
    """In stepped time, a group with no clock or random seed picks one of each."""
    options = rig.options
    clock, seed = clock or options.clock, options.seed if seed is None else seed
    if options.time == "real":
        return Conditions(clock=clock, seed=seed)
    return Conditions(
        clock=clock or datetime.now(UTC).isoformat(timespec="seconds"),
        seed=secrets.randbelow(2**31) if seed is None else seed,
        # The caller's own browser is in real time.
        stepped=browser,
    )


class Group:
    def __init__(
        self,
        rig: Rig,
        task: Task,
        conditions: Conditions,
        on_close: Callable[["Group"], object],
        ready: Setup | None = None,
    ) -> None:
        """`ready` is a setup that the caller has made, and will close."""
        self.task, self.conditions = task, conditions
        #: Those of the setup, even if it fails.
        self.scripts: list[ScriptRun] = []
        self._on_close, self._is_own = on_close, ready is None
        self._holders = 0
        self._setup: Made[Setup] = Made(self._set_up(rig, ready))

    async def setup(self) -> Setup:
        return await self._setup.get()

    def hold(self) -> None:
        self._holders += 1

    async def release(self) -> None:
        self._holders -= 1
        if not self._holders:
            await self.close()

    async def close(self) -> None:
        if self._is_own:
            await self._setup.close()
        self._on_close(self)

    async def _set_up(self, rig: Rig, ready: Setup | None) -> Setup:
        if self.task.problem:
            raise self.task.problem
        return ready or await format_of(self.task).set_up(
            rig, self.task, self.conditions, self.scripts
        )
