"""What an engine's rollouts share while it runs: the rig, Chromium, and the turns to use them."""

import asyncio
import uuid
from collections.abc import Coroutine, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from hub.tasks.engine.browsers import Browsers
from hub.tasks.engine.lifecycle import Closable
from hub.tasks.engine.traces.folders import keep_trace
from hub.tasks.engine.traces.trace import Trace, trace_folder
from hub.tasks.options import RunOptions
from hub.tasks.rig import Rig, open_rig
from hub.tasks.sizing import Machine

#: Seconds for closing to go on with no progress. What a frozen hub keeps, it expires itself.
_PATIENCE = 3


class Machinery:
    def __init__(self, rig: Rig, opened: ExitStack, capacity: int, traces: Path | None) -> None:
        self.rig, self._opened, self._traces = rig, opened, traces
        self.browsers = Browsers(rig, rig.options.browsers or Machine.here().browsers)
        #: Rollouts beyond the capacity wait here.
        self.turns = asyncio.Semaphore(capacity)
        #: Those that are not closed yet.
        self.rollouts: set[Closable] = set()
        self.groups: set[Closable] = set()
        self._tidying: set[asyncio.Task[None]] = set()

    @classmethod
    async def start(
        cls, options: RunOptions, apps: Iterable[str], capacity: int, traces: Path | None
    ) -> Self:
        opened = ExitStack()
        rig = await asyncio.to_thread(opened.enter_context, open_rig(options, apps))
        return cls(rig, opened, capacity, traces)

    def tidy(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        """Work that has to finish even if its caller is cancelled. `close` waits for it."""
        self._tidying.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tidying.discard)
        return task

    async def keep_trace(self, trace: Trace) -> None:
        if self._traces is not None:
            folder = self._traces / trace_folder(trace.task, uuid.uuid4().hex[:12])
            await self.rig.in_thread(keep_trace, trace, folder, self.rig.options.keep_traces)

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
