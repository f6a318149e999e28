"""Threads for agents that block. Each keeps its own Playwright, which is slow to start."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

from playwright.sync_api import Playwright, sync_playwright

from hub.browser.playwright.driving import DRIVER_ENDED, is_running
from hub.errors import Abort

Work = Callable[[Playwright], None]

#: A thread that has had no work for this many seconds ends.
_IDLE = 10


class PlaywrightThreads:
    """Python does not wait for them as it exits, since an agent may never return."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Work, Future[None]]] = deque()
        self._idle = 0
        self._changed = threading.Condition()

    def submit(self, work: Work) -> Future[None]:
        ended: Future[None] = Future()
        ended.set_running_or_notify_cancel()
        with self._changed:
            self._waiting.append((work, ended))
            self._changed.notify()
            if len(self._waiting) > self._idle:
                threading.Thread(target=self._serve, daemon=True).start()
        return ended

    def _serve(self) -> None:
        playwright = None
        while job := self._next():
            (work, ended), failure = job, None
            try:
                playwright = playwright or sync_playwright().start()
                work(playwright)
            except Exception as error:
                failure = error
            if playwright and not is_running(playwright):
                playwright.stop()
                playwright, failure = None, Abort(DRIVER_ENDED)
            ended.set_exception(failure) if failure else ended.set_result(None)
        if playwright:
            playwright.stop()

    def _next(self) -> tuple[Work, Future[None]] | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._waiting, _IDLE)
            self._idle -= 1
            return self._waiting.popleft() if self._waiting else None
