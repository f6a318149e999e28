"""What one rollout's pages may use, so that no policy can exhaust the machine that others share.

Each limit counts what the rollout itself did. None is on the wall clock, which the load would move.
"""

import asyncio
import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil

from hub.browser.browser import Browser
from hub.browser.devtools import Message

MIB = 1024**2
#: Beyond what the start pages took. It is below the size at which V8 gives up on its heap.
MEMORY = 1024 * MIB
#: Enough to type the longest text that an action takes.
STEP_CPU_SECONDS = 300.0
PASTED_CHARACTERS = 1_000_000
DOWNLOADED_BYTES = 1024 * MIB

#: For each page to run. DevTools names no tab's process, but the id of its request starts with it.
NAME_THE_PROCESS = 'if (self === top) fetch("data:,").catch(() => {});'
#: Pages that have done nothing since the last look are left alone for longer.
_SECONDS_BETWEEN_LOOKS, _IDLE_SECONDS = 0.25, 1
_KEPT_LOOKS = 1000
#: A page that has had this share of a core is working, and not waiting.
_BUSY_SHARE = 0.25


class Limits:
    def __init__(self, browser: Browser) -> None:
        #: Which limit the rollout has passed, as a reason for its outcome.
        self.passed: str | None = None
        #: Passing it cost the pages some of their work: they were killed, or a save was refused.
        self.lost_work = False
        self._browser = browser
        self._renderers: dict[int, psutil.Process] = {}
        #: By process id, including those that have ended.
        self._cpu_seconds: dict[int, float] = {}
        self._looks: deque[tuple[float, float]] = deque(maxlen=_KEPT_LOOKS)
        self._most_cpu_seconds: float | None = None
        self._downloaded = 0
        self._watch: asyncio.Task[None] | None = None

    def begin(self) -> None:
        """The start pages are open: what they use from here on is the policy's doing."""
        self._watch = asyncio.create_task(self._keep_watch(self._look() + MEMORY))

    def end(self) -> None:
        if self._watch:
            self._watch.cancel()

    @contextmanager
    def step(self) -> Iterator[None]:
        self._look()
        self._most_cpu_seconds = self.cpu_seconds + STEP_CPU_SECONDS
        try:
            yield
        finally:
            self._most_cpu_seconds = None

    @property
    def cpu_seconds(self) -> float:
        return sum(self._cpu_seconds.values())

    def was_busy(self, seconds: float) -> bool:
        """Whether the pages have been computing for that long."""
        now = time.monotonic()
        recent = [look for look in self._looks if look[0] >= now - seconds]
        if len(recent) < 2:
            return False
        (start, before), (end, after) = recent[0], recent[-1]
        return after - before >= _BUSY_SHARE * (end - start)

    def note_passed(self, what: str, *, lost_work: bool = False) -> None:
        if self._watch:
            self.passed = self.passed or f"the rollout was stopped at a limit: {what}"
            self.lost_work |= lost_work

    def note_download(self, size: int) -> None:
        self._downloaded += size
        if self._downloaded > DOWNLOADED_BYTES:
            self.note_passed(f"its downloads are over {DOWNLOADED_BYTES // MIB:,} MiB")

    def hear(self, method: str, params: Message) -> None:
        """An event of any of the rollout's tabs."""
        if method == "Network.requestWillBeSent" and params["request"]["url"] == "data:,":
            self._note_renderer(int(params["requestId"].partition(".")[0]))
        elif method == "Network.responseReceived" and _is_oversized_save(params["response"]):
            self.note_passed("its state grew beyond what the hub takes", lost_work=True)

    def _note_renderer(self, pid: int) -> None:
        with suppress(psutil.Error, OSError):
            if pid not in self._renderers and os.getpgid(pid) == self._browser.pid:
                self._renderers[pid] = psutil.Process(pid)

    def _look(self) -> int:
        """Returns the bytes that the renderers hold, but for the files that all of them share."""
        held = 0
        for pid, process in list(self._renderers.items()):
            try:
                memory, times = process.memory_info(), process.cpu_times()
            except psutil.Error:
                del self._renderers[pid]
                continue
            held += memory.rss - getattr(memory, "shared", 0)
            self._cpu_seconds[pid] = times.user + times.system
        self._looks.append((time.monotonic(), self.cpu_seconds))
        return held

    async def _keep_watch(self, most_memory: int) -> None:
        pause = _SECONDS_BETWEEN_LOOKS
        while True:
            before = self.cpu_seconds
            # All of an engine's rollouts are looked at together, which wakes its loop only once.
            await asyncio.sleep(pause - time.monotonic() % pause)
            if self._look() > most_memory:
                self._kill(f"its pages grew by over {MEMORY // MIB:,} MiB")
            elif self._most_cpu_seconds and self.cpu_seconds > self._most_cpu_seconds:
                self._kill(f"its pages computed for over {STEP_CPU_SECONDS:g} s in one step")
            is_idle = self.cpu_seconds == before and not self._most_cpu_seconds
            pause = _IDLE_SECONDS if is_idle else _SECONDS_BETWEEN_LOOKS

    def _kill(self, why: str) -> None:
        """Chromium gives no two windows the same renderer."""
        self.note_passed(why, lost_work=True)
        for process in self._renderers.values():
            with suppress(psutil.Error):
                process.kill()


def _is_oversized_save(response: Message) -> bool:
    """The hub refuses one in JSON. A proxy that refuses less than the hub does is a fault."""
    is_refused = (response["status"], response["mimeType"]) == (413, "application/json")
    return is_refused and urlsplit(response["url"]).path.endswith("/post")
