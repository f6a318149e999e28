"""A running program, held to its limits. Whatever it starts ends with it."""

import asyncio
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hub.settings import MIB

_POLL = 0.02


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

    @property
    def last_line(self) -> str:
        """Where a program that fails usually says why."""
        return (self.stderr.strip() or self.stdout.strip()).rpartition("\n")[2][:300]

    @property
    def failure(self) -> str:
        """The end of a sentence that begins with the program's name."""
        ended = f"ended with exit code {self.code}: {self.last_line}"
        return self.overran or ended.removesuffix(": ")


class Program:
    """From `Sandbox.start`. A thread of its own reads its output, so that anyone can wait."""

    def __init__(
        self,
        process: "subprocess.Popen[bytes]",
        most_output: int,
        linger: float,
        on_end: Callable[[], None],
    ) -> None:
        self._process, self._most_output, self._linger = process, most_output, linger
        self._overran: str | None = None
        self._finished: Future[Finished] = Future()
        self._finished.set_running_or_notify_cancel()
        threading.Thread(target=self._follow, args=(on_end,), daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return self._finished.done()

    async def wait(self, seconds: float | None) -> Finished:
        """It is ended after that long, or when its caller is cancelled."""
        try:
            await asyncio.wait_for(asyncio.wrap_future(self._finished), seconds)
        except TimeoutError:
            self._time_out(seconds or 0)
        finally:
            finished = await self.stop()
        return finished

    def wait_blocking(self, seconds: float) -> Finished:
        try:
            self._finished.result(min(seconds, threading.TIMEOUT_MAX))
        except TimeoutError:
            self._time_out(seconds)
        finally:
            self.kill()
        return self._finished.result()

    async def stop(self) -> Finished:
        self.kill()
        return await asyncio.wrap_future(self._finished)

    def kill(self) -> None:
        if not self.has_ended:
            _signal_group(self._process.pid, signal.SIGKILL)

    def _time_out(self, seconds: float) -> None:
        # One that has ended in time may still be lingering.
        if self._process.returncode is None:
            self._overran = self._overran or f"timed out after {seconds:g} s"

    def _follow(self, on_end: Callable[[], None]) -> None:
        started, outputs = time.monotonic(), (bytearray(), bytearray())
        try:
            with self._process:
                try:
                    self._read(outputs)
                finally:
                    self.kill()
                    on_end()
        except OSError as error:
            self._finished.set_exception(error)
        else:
            stdout, stderr = (output.decode(errors="replace") for output in outputs)
            code, seconds = self._process.returncode, time.monotonic() - started
            self._finished.set_result(Finished(code, stdout, stderr, seconds, self._overran))

    def _read(self, outputs: Sequence[bytearray]) -> None:
        process, leave = self._process, None
        with selectors.DefaultSelector() as selector:
            for pipe, output in zip((process.stdout, process.stderr), outputs, strict=True):
                assert pipe is not None
                selector.register(pipe, selectors.EVENT_READ, output)
            pause = 0.001
            while True:
                # Asked first: once it has ended, one more pass reads all that it wrote.
                ended = process.poll() is not None
                pause = pause if selector.get_map() else min(2 * pause, _POLL)
                for key, _ in selector.select(_POLL if selector.get_map() else pause):
                    if chunk := os.read(key.fd, MIB):
                        key.data.extend(chunk)
                    else:
                        selector.unregister(key.fileobj)
                if sum(map(len, outputs)) > self._most_output:
                    self._overran = f"printed more than {self._most_output:,} bytes"
                    return
                if ended:
                    leave = leave or time.monotonic() + self._linger
                    if time.monotonic() >= leave:
                        return
                    if not (selector.get_map() or _group_is_alive(process.pid)):
                        return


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
