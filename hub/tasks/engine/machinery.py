"""What an engine's rollouts share while it runs: the rig, Chromium, and the turns to use them."""

import asyncio
from collections.abc import Coroutine, Iterable
from contextlib import ExitStack
from typing import Any, Protocol, Self, TypeVar

from hub.tasks.engine.browsers import Browsers
from hub.tasks.engine.lifecycle import Closable
from hub.tasks.engine.shifts import Shifts
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions
from hub.tasks.rig import Rig, open_rig
from hub.tasks.sizing import Machine

T = TypeVar("T")

#: Seconds for closing to go on with no progress. What a frozen hub keeps, it expires itself.
_PATIENCE = 3


class Records(Protocol):
    """Where finished rollouts go."""

    def next_number(self, task: str) -> int: ...

    async def add(self, task: Task, number: int, trace: Trace) -> object: ...


class Machinery:
    def __init__(self, rig: Rig, opened: ExitStack, capacity: int, records: Records | None) -> None:
        self.rig, self._opened, self.records = rig, opened, records
        machine = Machine.here()
        self.browsers = Browsers(rig, rig.options.browsers or machine.browsers)
        self.shifts = Shifts(machine.cores)
        #: Rollouts beyond the capacity wait here.
        self.turns = asyncio.Semaphore(capacity)
        #: Those that are not closed yet.
        self.rollouts: set[Closable] = set()
        self.groups: set[Closable] = set()
        self._tidying: set[asyncio.Task[Any]] = set()

    @classmethod
    async def start(
        cls, options: RunOptions, apps: Iterable[str], capacity: int, records: Records | None
    ) -> Self:
        opened = ExitStack()
        rig = await asyncio.to_thread(opened.enter_context, open_rig(options, apps))
        return cls(rig, opened, capacity, records)

    def tidy(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        """Work that has to finish even if its caller is cancelled. `close` waits for it."""
        self._tidying.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tidying.discard)
        return task

    async def close(self) -> None:
        with self._opened:
            self.browsers.close()
            self.rig.sandbox.close()
            for unclosed in (self.rollouts, self.groups):
                for each in list(unclosed):
                    self.tidy(each.close())
                if not await self._tidied():
                    break
            for task in self._tidying:
                task.cancel()

    async def _tidied(self) -> bool:
        while self._tidying:
            first = asyncio.FIRST_COMPLETED
            if not (await asyncio.wait(self._tidying, timeout=_PATIENCE, return_when=first))[0]:
                return False
            await asyncio.sleep(0)
        return True
