"""Small in-process structures that the file store and the sessions service share."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

#: Work on more bytes than this leaves the event loop, so that other sessions are not held up.
LARGE = 1024 * 1024

_ENTRY_BYTES = 600


async def sized_call(size: int, work: Callable[[], V]) -> V:
    return await asyncio.to_thread(work) if size > LARGE else work()


class Cache(Generic[K, V]):
    """Keeps the most recently used values, up to a total size in bytes."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._size = 0
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()

    def get(self, key: K) -> V | None:
        if (entry := self._entries.get(key)) is None:
            return None
        self._entries.move_to_end(key)
        return entry[0]

    def put(self, key: K, value: V, size: int) -> None:
        self.drop(key)
        size += _ENTRY_BYTES
        if size > self._limit:
            return
        self._entries[key] = (value, size)
        self._size += size
        while self._size > self._limit:
            self._size -= self._entries.popitem(last=False)[1][1]

    def drop(self, key: K) -> None:
        if entry := self._entries.pop(key, None):
            self._size -= entry[1]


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


class PageMarks:
    """Which pages have said that they are busy; see `Store.mark_page`."""

    def __init__(self) -> None:
        self._marks: OrderedDict[Hashable, dict[str, tuple[int, bool, float]]] = OrderedDict()

    def mark(self, key: Hashable, page: str, turn: int, *, busy: bool, lease: float) -> None:
        now = time.monotonic()
        pages = {name: mark for name, mark in self._marks.pop(key, {}).items() if mark[2] > now}
        known = pages.get(page)
        if known is None or (turn, not busy) >= (known[0], not known[1]):
            pages[page] = (turn, busy, now + lease)
        self._marks[key] = pages
        while self._marks and all(
            mark[2] <= now for mark in next(iter(self._marks.values())).values()
        ):
            self._marks.popitem(last=False)

    def is_busy(self, key: Hashable, ignoring: str) -> bool:
        if (pages := self._marks.get(key)) is None:
            return False
        now = time.monotonic()
        return any(busy and end > now and p != ignoring for p, (_, busy, end) in pages.items())
