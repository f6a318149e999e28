"""The file store's memory of which pages are still saving; see `Store.mark_page`."""

import time
from collections import OrderedDict
from typing import NamedTuple

from hub.store.base import BusyPage, Key


class _Mark(NamedTuple):
    turn: int
    is_quiet: bool
    lease_end: float
    epoch: str

    def holds(self, now: float) -> bool:
        return self.lease_end > now or bool(self.epoch and not self.is_quiet)


class PageMarks:
    def __init__(self) -> None:
        self._marks: dict[Key, dict[str, _Mark]] = {}
        #: When all the leases of each session will have ended, the least recently marked first.
        self._due: OrderedDict[Key, float] = OrderedDict()

    def mark(self, key: Key, page: str, turn: int, *, busy: bool, lease: float, epoch: str) -> None:
        now = time.monotonic()
        pages = self._marks[key] = self._holding(key, now)
        mark = _Mark(turn, not busy, now + lease, epoch)
        if page not in pages or mark[:2] >= pages[page][:2]:
            pages[page] = mark
        self._due[key] = max(self._due.pop(key, 0), mark.lease_end)
        while self._due and next(iter(self._due.values())) <= now:
            oldest, _ = self._due.popitem(last=False)
            if not self._holding(oldest, now):
                del self._marks[oldest]

    def busy(self, key: Key) -> list[BusyPage]:
        if key not in self._marks:
            return []
        now = time.monotonic()
        return [
            BusyPage(page, mark.epoch, is_silent=mark.lease_end <= now)
            for page, mark in self._holding(key, now).items()
            if not mark.is_quiet
        ]

    def forget(self, key: Key) -> None:
        self._marks.pop(key, None)
        self._due.pop(key, None)

    def _holding(self, key: Key, now: float) -> dict[str, _Mark]:
        return {page: mark for page, mark in self._marks.get(key, {}).items() if mark.holds(now)}
