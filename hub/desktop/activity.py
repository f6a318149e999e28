"""Whether a desktop's programs are at work, as the kernel's scheduler sees them.

A thread that waits for a core counts as at work, so a busy machine makes a wait longer, and never
ends it early. A caret that blinks takes too little time to count.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

#: Seconds between two looks, at the least and at the most.
_SOON, _PERIOD = 0.002, 0.02
#: Nanoseconds of CPU time between two looks that are not yet work.
_STIRRING = 1_000_000
#: How many times its patience a wait may last by the wall clock.
_SLOWEST_MACHINE = 20


class _Thread(NamedTuple):
    is_runnable: bool
    #: Nanoseconds on a core, and in the queue for one.
    ran: int
    queued: int


class Activity:
    def __init__(self, proc: str, server: int) -> None:
        """`proc` is the sandbox's own /proc, and `server` the display's process."""
        self._procs, self._server = [proc], f"/proc/{server}"
        self._is_waiting: Callable[[], bool] = lambda: False

    def add(self, proc: str, is_waiting: Callable[[], bool]) -> None:
        """Another sandbox, whose programs are also at work while they wait for a server."""
        self._procs.append(proc)
        self._is_waiting = is_waiting

    def wait(self, lull: float, patience: float) -> bool:
        """Until nothing has worked for `lull` seconds. False if `patience` ran out first.

        Time that the programs spent waiting for a core does not count towards `patience`.
        """
        began = calm_since = time.monotonic()
        before, queued, pause = self._look(), 0.0, _SOON
        while True:
            time.sleep(pause)
            after, now = self._look(), time.monotonic()
            pairs = [(before[name], after[name]) for name in before.keys() & after.keys()]
            queued += max((new.queued - old.queued for old, new in pairs), default=0) / 1e9
            if (
                before.keys() != after.keys()
                or self._is_waiting()
                or any(new.is_runnable for _, new in pairs)
                or sum(new.ran - old.ran for old, new in pairs) > _STIRRING * pause / _PERIOD
            ):
                calm_since = now
            elif now - calm_since >= lull:
                return True
            if now - began > min(patience + queued, patience * _SLOWEST_MACHINE):
                return False
            # With a lull, the last look comes just as it is over.
            wanted = calm_since + lull - now if lull else pause * 1.5
            before, pause = after, min(_PERIOD if lull else _PERIOD / 4, max(_SOON, wanted))

    def _look(self) -> dict[str, _Thread]:
        processes = [f"{proc}/{n}" for proc in self._procs for n in _list(proc) if n.isdigit()]
        threads = {}
        for process in (self._server, *processes):
            for thread in _list(f"{process}/task"):
                folder = f"{process}/task/{thread}"
                state = _read(f"{folder}/stat").rpartition(b") ")[2][:1]
                ran, queued, *_ = map(int, _read(f"{folder}/schedstat").split() or (0, 0))
                threads[folder] = _Thread(state in (b"R", b"D"), ran, queued)
        return threads


def _list(folder: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []


def _read(path: str) -> bytes:
    with suppress(OSError):
        file = os.open(path, os.O_RDONLY)
        try:
            return os.read(file, 128)
        finally:
            os.close(file)
    return b""
