"""A lock for each key, so that work on one session never waits for another."""

import asyncio
from collections.abc import Hashable


class Locks:
    """`async with locks(key)`. A lock exists only while someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, _Lock] = {}

    def __call__(self, key: Hashable) -> "_Lock":
        if (lock := self._locks.get(key)) is None:
            lock = self._locks[key] = _Lock(self._locks, key)
        return lock


class _Lock:
    """Most turns meet nobody, so the real lock is made only for a second user."""

    __slots__ = ("_key", "_lock", "_table", "_users")

    def __init__(self, table: dict[Hashable, "_Lock"], key: Hashable) -> None:
        self._table, self._key = table, key
        self._lock: asyncio.Semaphore | None = None
        self._users = 0

    async def __aenter__(self) -> None:
        self._users += 1
        if self._users == 1:
            return
        self._lock = self._lock or asyncio.Semaphore(0)
        try:
            await self._lock.acquire()
        except BaseException:
            self._leave()
            raise

    async def __aexit__(self, *_: object) -> None:
        if self._lock:
            self._lock.release()
        self._leave()

    def _leave(self) -> None:
        self._users -= 1
        if not self._users:
            del self._table[self._key]
