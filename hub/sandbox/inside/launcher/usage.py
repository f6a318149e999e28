"""What a program and all that it has started use together. The kernel limits only each process."""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

# Every launcher would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MEMORY = re.compile(rb"(?:RssAnon|RssShmem|VmSwap):\s*(\d+) kB")
#: What an empty file counts as, so that their number is limited too.
_SMALLEST_FILE = 4096


class Usage:
    #: Seconds between two looks.
    PERIOD = 0.1

    def __init__(self, job: dict[str, Any]) -> None:
        """Made outside the sandbox, whose own /proc may be missing."""
        self._job = job
        self._proc = os.open("/proc", os.O_RDONLY) if sys.platform == "linux" else None
        self._next_look = self._next_walk = time.monotonic() + self.PERIOD

    def processes(self) -> list[int]:
        """Orphans become children of the sandbox's first process, or else of this one."""
        holder = self._job["holder"]
        found = self._children(os.getpid()) + (self._children(holder) if holder else [])
        for process in found:
            if len(found) > self._job["processes"]:
                break  # Too many to count any further.
            found += self._children(process)
        return found

    def passed_limit(self, *, last_look: bool) -> str | None:
        """`processes`, `memory` or `disk`."""
        job, now = self._job, time.monotonic()
        if now >= self._next_look and not last_look:
            self._next_look, processes = now + self.PERIOD / 2, self.processes()
            if sum(len(self._list(f"{each}/task")) for each in processes) > job["processes"]:
                return "processes"
            if self._memory(processes) > job["memory"]:
                return "memory"
        if job["disk"] is not None and (last_look or now >= self._next_walk):
            began, used = time.process_time(), 0
            for size in self._file_sizes():
                if (used := used + size) > job["disk"]:
                    return "disk"
            # A large tree is walked less often.
            self._next_walk = now + min(2, 10 * (time.process_time() - began))
        return None

    def _memory(self, processes: list[int]) -> int:
        def used(file: str, pattern: re.Pattern[bytes]) -> int:
            texts = (self._read(f"{each}/{file}") for each in processes)
            return 1024 * sum(int(size) for text in texts for size in pattern.findall(text))

        if (at_most := used("status", _MEMORY)) <= self._job["memory"]:
            return at_most
        # That counted what forks share once for each. This does not, but is slow.
        return used("smaps_rollup", re.compile(rb"(?m)^(?:Swap)?Pss:\s*(\d+) kB"))

    def _file_sizes(self) -> Iterator[int]:
        folders, mounts = list(self._job["writable"]), set(self._job["mounts"])
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        with suppress(FileNotFoundError):
                            found = entry.stat(follow_symlinks=False)
                            yield size_on_disk(found)
                            if stat.S_ISDIR(found.st_mode) and entry.path not in mounts:
                                folders.append(entry.path)
            except OSError as error:
                if error.errno == errno.ENAMETOOLONG:
                    yield sys.maxsize  # Anything could lie below.
        yield from self._deleted_files().values()

    def _deleted_files(self) -> dict[tuple[int, int], int]:
        """They take room for as long as they are open."""
        sizes = {}
        for process in self.processes():
            for name in self._list(f"{process}/fd"):
                with suppress(OSError):
                    found = os.stat(f"{process}/fd/{name}", dir_fd=self._proc)
                    if stat.S_ISREG(found.st_mode) and not found.st_nlink:
                        sizes[found.st_dev, found.st_ino] = 512 * found.st_blocks
        return sizes

    def _children(self, process: int) -> list[int]:
        lists = (f"{process}/task/{thread}/children" for thread in self._list(f"{process}/task"))
        return [int(child) for each in lists for child in self._read(each).split()]

    def _list(self, name: str) -> list[str]:
        with suppress(OSError):
            folder = self._open(name)
            try:
                return os.listdir(folder)
            finally:
                os.close(folder)
        return []

    def _read(self, name: str) -> bytes:
        with suppress(OSError), open(self._open(name), "rb", buffering=0) as file:
            return file.read()
        return b""

    def _open(self, name: str) -> int:
        if self._proc is None:
            raise FileNotFoundError(name)
        return os.open(name, os.O_RDONLY, dir_fd=self._proc)


def size_on_disk(file: os.stat_result) -> int:
    return max(_SMALLEST_FILE, file.st_size, 512 * file.st_blocks)
