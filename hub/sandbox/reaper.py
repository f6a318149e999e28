"""A process that ends a sandbox's programs when the runner dies, even by `kill -9`."""

import os
import subprocess
import sys
import weakref
from contextlib import suppress

# Is told each process group as it starts and as it ends. Its input closes however the runner dies.
_REAPER = """import os, sys
groups = set()
for line in sys.stdin:
    groups ^= {int(line)}
for group in groups:
    try:
        os.killpg(group, 9)
    except OSError:
        pass
"""
#: Holds a program back until the reaper knows of it, and drops it if the runner dies first.
#: The file that is its input comes next, and then its command.
GATE = ("/bin/sh", "-c", 'read -r _ && exec "$@" <"$0"')


class Reaper:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _REAPER],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.dismiss = weakref.finalize(self, _dismiss, self._process, os.getpid())

    def admit(self, gated: "subprocess.Popen[bytes]") -> None:
        _tell(self._process, gated.pid)
        _tell(gated, "go")

    def forget(self, ended: "subprocess.Popen[bytes]") -> None:
        _tell(self._process, ended.pid)


def _tell(process: "subprocess.Popen[bytes]", line: int | str) -> None:
    assert process.stdin is not None
    with suppress(BrokenPipeError, ValueError):
        process.stdin.write(f"{line}\n".encode())


def _dismiss(reaper: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() == owner:
        with reaper:
            assert reaper.stdin is not None
            reaper.stdin.close()
            # A fork of the runner may hold the pipe open.
            with suppress(subprocess.TimeoutExpired):
                reaper.wait(1)
            reaper.kill()
