"""Asking Linux to let Chromium's many threads finish their work, and not interrupt one another."""

import ctypes
import os
import platform
import struct
import sys
from contextlib import suppress

#: The call's number, since neither Python nor most C libraries have a function for it.
_SCHED_SETATTR = {"x86_64": 314, "aarch64": 274}
#: `struct sched_attr`: size, policy, flags, nice, priority, runtime, deadline and period.
_ATTRIBUTES = struct.Struct("IIQiIQQQ")
#: Long enough to draw or encode a screenshot. Linux before 6.12 ignores it.
_TIME_SLICE_NANOSECONDS = 20_000_000


def give_long_turns(pid: int) -> None:
    """What it starts from now on has them too. Its share of the CPU stays, and Linux may refuse."""
    if sys.platform == "linux" and (call := _SCHED_SETATTR.get(platform.machine())):
        with suppress(ProcessLookupError):
            nice = os.getpriority(os.PRIO_PROCESS, pid)
            wanted = os.SCHED_BATCH, 0, nice, 0, _TIME_SLICE_NANOSECONDS, 0, 0
            ctypes.CDLL(None).syscall(call, pid, _ATTRIBUTES.pack(_ATTRIBUTES.size, *wanted), 0)
