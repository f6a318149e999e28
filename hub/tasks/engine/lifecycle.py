"""The phases of a rollout, and how it gets from one to the next with nothing made twice or lost."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from enum import IntEnum
from typing import Any, Generic, Protocol, TypeVar


class Phase(IntEnum):
    #: For its turn.
    WAITING = 0
    #: It has its own fork of the setup.
    STARTED = 1
    #: Its pages are open, and it takes actions.
    OPEN = 2
    #: The agent or the task's rules have ended it, and it has yet to be scored.
    ENDED = 3
    CLOSED = 4


class Closable(Protocol):
    async def close(self) -> None: ...


T = TypeVar("T", bound=Closable)


class Made(Generic[T]):
    """Something that is being made. A caller that is cancelled meanwhile does not leak it."""

    def __init__(self, making: Coroutine[Any, Any, T]) -> None:
        self._task: asyncio.Task[T] = asyncio.create_task(making)

    async def get(self) -> T:
        return await asyncio.shield(self._task)

    async def close(self) -> None:
        with suppress(Exception):
            await (await self.get()).close()


class Lifecycle:
    def __init__(self) -> None:
        self._phases = {Phase.WAITING}
        #: What `free` gives back, the latest first.
        self.held = AsyncExitStack()
        self._moving: asyncio.Task[None] | None = None

    @property
    def phase(self) -> Phase:
        """There is no way back to an earlier one."""
        return max(self._phases)

    def enter(self, phase: Phase) -> None:
        self._phases.add(phase)

    def has_been(self, phase: Phase) -> bool:
        return phase in self._phases

    async def reach(self, phase: Phase, move: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """`move` runs once, however many callers ask at a time, and whichever are cancelled."""
        if self.phase >= phase:
            return
        if self._moving is None:
            self._moving = asyncio.create_task(self._move(phase, move))
        await asyncio.wait([self._moving])

    async def hold(self, making: Coroutine[Any, Any, T]) -> T:
        made = Made(making)
        self.held.push_async_callback(made.close)
        return await made.get()

    async def free(self) -> None:
        if moving := self._moving:
            moving.cancel()
            await asyncio.wait([moving])
        await self.held.aclose()

    async def _move(self, phase: Phase, move: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await move()
        finally:
            self.enter(phase)
            self._moving = None
