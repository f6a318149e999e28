"""Running a script under limits, and ending everything that it started."""

import os
import selectors
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hub.settings import MIB
from hub.tasks.model import Abort

_POLL = 0.02
_GRACE = 3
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
# Holds a script back until the reaper knows of it, and drops it if the runner dies first.
_GATE = ("/bin/sh", "-c", 'read -r _ && exec "$@" </dev/null', "sh")


@dataclass(frozen=True, kw_only=True)
class Limits:
    seconds: float = 120
    memory: int = 2048 * MIB
    output: int = 8 * MIB
    file_size: int = 1024 * MIB

    def wrap(self, argv: Sequence[str]) -> list[str]:
        """A shell sets the limits, since `preexec_fn` is not safe in a program with threads."""
        limits = f"ulimit -d {self.memory // 1024}; ulimit -f {self.file_size // 512}; ulimit -c 0"
        return ["/bin/sh", "-c", f'{{ {limits}; }} 2>/dev/null; exec "$@"', "sh", *argv]


@dataclass(frozen=True)
class Finished:
    code: int
    stdout: str
    stderr: str
    seconds: float
    #: Which limit ended it, if one did.
    overran: str | None


class Processes:
    """Starts scripts, and can end them from any thread. None outlives the runner."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._running: set[int] = set()
        self._stopped = False
        self._lock = threading.Lock()
        self._reaper: subprocess.Popen[bytes] | None = None

    def run(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        cwd: Path,
        *,
        linger: bool,
        seconds: float | None = None,
    ) -> Finished:
        """With `linger`, programs that the script left in the background get a moment to finish."""
        started = time.monotonic()
        with self._lock:
            if self._stopped:
                raise Abort("the run was stopped")
            self._reaper = reaper = self._reaper or self._start_reaper()
            process = subprocess.Popen(
                [*_GATE, *argv],
                env=env,
                cwd=cwd,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
            self._running.add(process.pid)
            _tell(reaper, process.pid)
            _tell(process, "go")
        with process:
            try:
                outputs, overran = self._collect(process, seconds or self.limits.seconds, linger)
            finally:
                _signal_group(process.pid, signal.SIGKILL)
                with self._lock:
                    self._running.discard(process.pid)
                    _tell(reaper, process.pid)
        stdout, stderr = (output.decode(errors="replace") for output in outputs)
        return Finished(process.returncode, stdout, stderr, time.monotonic() - started, overran)

    def stop(self) -> None:
        """End the scripts that are running, and start no more."""
        with self._lock:
            self._stopped = True
            for group in self._running:
                _signal_group(group, signal.SIGKILL)
            if self._reaper:
                self._dismiss()

    def _start_reaper(self) -> "subprocess.Popen[bytes]":
        reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _REAPER],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._dismiss = weakref.finalize(self, _dismiss, reaper, os.getpid())
        return reaper

    def _collect(
        self, process: "subprocess.Popen[bytes]", seconds: float, linger: bool
    ) -> tuple[list[bytearray], str | None]:
        outputs = [bytearray(), bytearray()]
        deadline, leave = time.monotonic() + seconds, None
        with selectors.DefaultSelector() as selector:
            for pipe, output in zip((process.stdout, process.stderr), outputs, strict=True):
                assert pipe is not None
                selector.register(pipe, selectors.EVENT_READ, output)
            while True:
                # Asked first: once it has ended, one more pass reads all that it wrote.
                ended = process.poll() is not None
                ready = selector.select(_POLL if selector.get_map() else 0.001)
                for key, _ in ready:
                    if chunk := os.read(key.fd, MIB):
                        key.data.extend(chunk)
                    else:
                        selector.unregister(key.fileobj)
                now = time.monotonic()
                if sum(map(len, outputs)) > self.limits.output:
                    return outputs, f"printed more than {self.limits.output:,} bytes"
                if ended:
                    leave = leave or now + (_GRACE if linger else 0)
                    busy = linger and (selector.get_map() or _group_is_alive(process.pid))
                    if now >= leave or not busy:
                        return outputs, None
                elif now > deadline:
                    return outputs, f"timed out after {seconds:g} s"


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


def _signal_group(group: int, number: int) -> bool:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)
        return True
    return False


def _group_is_alive(group: int) -> bool:
    if not _signal_group(group, 0):
        return False
    if not os.path.isdir("/proc/self"):
        return True
    # In a container, nothing may reap the orphans, and their zombies still answer a signal.
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if os.getpgid(int(name)) == group:
                state = Path("/proc", name, "stat").read_bytes().rpartition(b") ")[2][:1]
                if state != b"Z":
                    return True
    return False
