"""The file store's memory of which pages are still saving."""

import time
from collections import OrderedDict
from collections.abc import Hashable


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
