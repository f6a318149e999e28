"""Keeping large work off the event loop, so that other sessions are not held up."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

#: Work on more bytes than this is worth a thread.
LARGE = 1024 * 1024


async def sized_call(size: int, work: Callable[[], T]) -> T:
    return await asyncio.to_thread(work) if size > LARGE else work()
