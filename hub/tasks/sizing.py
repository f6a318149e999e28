"""How many rollouts, Chromiums and engines suit a machine. docs/performance.md has the reasons."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

#: About how many cores one engine's loop, and one Chromium's main thread, keep busy with ease.
_CORES_AN_ENGINE, _CORES_A_BROWSER = 16, 4
#: A rollout mostly waits for its model.
_OPEN_ROLLOUTS_A_CORE = 8
_MOST_OPEN_ROLLOUTS = 256
#: Twice what each takes, which leaves half of the memory to scripts and to other programs.
ROLLOUT_BYTES, _BROWSER_BYTES = 150 << 20, 300 << 20


class Share(NamedTuple):
    """One engine's part of a machine."""

    capacity: int
    browsers: int


class Machine(NamedTuple):
    cores: float
    #: In bytes.
    memory: float
    #: What it allows for each rollout.
    rollout_bytes: int = ROLLOUT_BYTES

    @classmethod
    def here(cls, root: Path = Path("/")) -> Self:
        """What this process may really use, within its affinity and its container's limits."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        quotas = (
            *_limits(root, "", "cpu.max"),
            *_limits(root, "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
        )
        sizes = (
            *_limits(root, "", "memory.max"),
            *_limits(root, "", "memory.high"),
            *_limits(root, "memory", "memory.limit_in_bytes"),
        )
        return cls(min([cores or 1, *quotas]), min([memory, *sizes]))

    def playing(self, sizes: Iterable[int]) -> Self:
        """For tasks with these `rollout_bytes`, any of which may fill all its places."""
        return self._replace(rollout_bytes=max(sizes, default=ROLLOUT_BYTES))

    @property
    def capacity(self) -> int:
        """How many rollouts may be open at once."""
        wanted = _OPEN_ROLLOUTS_A_CORE * max(2, self.cores)
        return self.in_memory(min(wanted, _MOST_OPEN_ROLLOUTS))

    @property
    def jobs(self) -> int:
        """How many rollouts keep it busy, if none waits for anything else."""
        return self.in_memory(max(2, self.cores))

    @property
    def browsers(self) -> int:
        wanted = math.ceil(self.cores / _CORES_A_BROWSER)
        return max(1, min(wanted, int(self.memory / (_BROWSER_BYTES + ROLLOUT_BYTES))))

    def engines(self, jobs: int | None, browsers: int | None) -> list[Share]:
        """As many as its cores keep busy. `jobs` and `browsers` are for all of them together."""
        jobs, browsers = jobs or self.jobs, browsers or self.browsers
        count = min(math.ceil(self.cores / _CORES_AN_ENGINE), jobs, browsers)
        return [Share((jobs + n) // count, (browsers + n) // count) for n in range(count)]

    def in_memory(self, rollouts: float) -> int:
        return max(1, int(min(rollouts, (self.memory - _BROWSER_BYTES) / self.rollout_bytes)))


def _limits(root: Path, controller: str, *files: str) -> Iterator[float]:
    """Those of this process's cgroup and of each above it. Version 2 names no controller.

    A container may see its own cgroup at the top, and none of the folders that its path names.
    """
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller not in controllers.split(","):
                continue
            for group in (own := PurePosixPath(path.lstrip("/")), *own.parents):
                folder = root / "sys/fs/cgroup" / controller / group
                # With no limit, a file says "max" or -1. A quota of CPU time comes with its period.
                with suppress(OSError, ValueError):
                    words = [word for name in files for word in (folder / name).read_text().split()]
                    amount, *period = map(int, words)
                    if amount > 0:
                        yield amount / math.prod(period)
