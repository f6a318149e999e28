"""A cache whose limit is in bytes."""

from collections.abc import Hashable
from operator import itemgetter
from typing import Generic, TypeVar

from cachetools import LRUCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

#: About what a key and its bookkeeping take.
_ENTRY_BYTES = 600


class Cache(Generic[K, V]):
    """Keeps the most recently used values. One that is larger than the limit is not kept."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._entries = LRUCache[K, tuple[V, int]](limit, getsizeof=itemgetter(1))

    def get(self, key: K) -> V | None:
        try:
            return self._entries[key][0]
        except KeyError:
            return None

    def put(self, key: K, value: V, size: int) -> None:
        if size + _ENTRY_BYTES > self._limit:
            self.drop(key)
        else:
            self._entries[key] = (value, size + _ENTRY_BYTES)

    def drop(self, key: K) -> None:
        self._entries.pop(key, None)
