"""Saves that the hub is still waiting for, although no page may say that it is busy."""

import time

from cachetools import LRUCache

from hub.errors import Damaged
from hub.state.saves import Page, last_save
from hub.store.base import Key, Store

#: A page sends a failed save again at least twice in this time.
_RETRY_SECONDS = 1
_SESSIONS_KEPT = 50_000


class OwedSaves:
    """Kept in memory, since they arise when the store takes no writes or the hub was down."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._failed = LRUCache[Key, dict[Page, int]](_SESSIONS_KEPT)
        self._started = time.time()
        self._retried_by: float | None = None

    def add(self, key: Key, page: Page, number: int) -> None:
        """The store failed this save. Its page will send it again, unless it is closed first."""
        self._failed[key] = self._failed.get(key, {}) | {page: number}

    def write_off(self, key: Key, page: Page) -> None:
        """The session's flags now say that the page's save is lost."""
        failed = self._failed.get(key, {})
        self._failed[key] = {other: n for other, n in failed.items() if other.id != page.id}

    async def any(self, key: Key) -> bool:
        self._retried_by = self._retried_by or time.monotonic() + _RETRY_SECONDS
        just_started = time.monotonic() < self._retried_by
        if not just_started and key not in self._failed:
            return False
        try:
            session = await self._store.load(key, use=False)
        except Damaged:
            return False  # Whoever reads the session is told.
        if session is not None:
            if just_started and session.opened and session.opened < self._started:
                # A page may have had input while the hub was down.
                return True
            for page, number in self._failed.get(key, {}).items():
                if page.epoch == session.epoch and last_save(session, page) < number:
                    return True
        self._failed.pop(key, None)
        return False
