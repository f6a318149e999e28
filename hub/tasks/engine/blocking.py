"""An engine for callers with no event loop: its own runs in a thread."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

from hub.errors import Abort
from hub.tasks.engine.engine import Engine

T = TypeVar("T")


class BlockingEngine:
    """Any thread may call `run`."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._calls: set[asyncio.Task[Any]] = set()
        self._lock = threading.Lock()
        self._is_closed = False

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        async def call() -> T:
            task = asyncio.current_task()
            assert task
            self._calls.add(task)
            try:
                return await work
            finally:
                work.close()
                self._calls.discard(task)

        with self._lock:
            if self._is_closed:
                work.close()
                raise Abort("the run was stopped")
            if not self._thread.is_alive():
                self._thread.start()
            result = asyncio.run_coroutine_threadsafe(call(), self._loop)
        return result.result()

    def close(self) -> None:
        """Calls that are under way are cancelled."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            if not self._thread.is_alive():
                self._thread.start()
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    async def _close(self) -> None:
        for task in self._calls:
            task.cancel()
        await self.engine.close()
        if left := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in left:
                task.cancel()
            await asyncio.wait(left, timeout=1)
