"""A running program, held to its limits. Whatever it starts ends with it."""

import asyncio
import json
import os
import selectors
import socket
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from hub.errors import Abort
from hub.settings import MIB

#: The most that a pipe can be made to hold.
_CHUNK = MIB


@dataclass(frozen=True, kw_only=True)
class Limits:
    """For a program together with all that it starts."""

    seconds: float = 120
    memory: int = 2048 * MIB
    output: int = 8 * MIB
    #: Threads count too.
    processes: int = 4096
    file_size: int = 1024 * MIB
    #: For all the files in the folders that it may write to.
    disk: int | None = None

    def describe(self, passed: str) -> str:
        if passed == "processes":
            return f"started more than {self.processes:,} processes and threads"
        return f"used more than {getattr(self, passed) // MIB:,} MiB of {passed}"


@dataclass(frozen=True)
class Finished:
    code: int
    stdout: str
    stderr: str
    seconds: float
    #: Which limit ended it, if one did.
    overran: str | None
    #: Whether that limit was on its disk, memory or processes.
    exhausted: bool = False
    #: Whether it was still running when it was ended, so that `code` is not its own.
    was_stopped: bool = False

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
    """From `Sandbox.start`. A thread starts it and reads its output, so that anyone can wait."""

    def __init__(
        self,
        launch: Callable[[Mapping[int, int]], socket.socket],
        descriptors: Mapping[int, int],
        limits: Limits,
        on_end: Callable[["Program"], None],
    ) -> None:
        """`launch` returns the line to its supervisor. The `descriptors` are closed after it."""
        self._limits = limits
        self._line: socket.socket | None = None
        self._is_killed = False
        self._flooded: str | None = None
        self._timed_out: str | None = None
        self._lock = threading.Lock()
        self._finished: Future[Finished] = Future()
        self._finished.set_running_or_notify_cancel()
        arguments = (launch, dict(descriptors), on_end)
        threading.Thread(target=self._follow, args=arguments, daemon=True).start()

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
        with self._lock, suppress(OSError):
            self._is_killed = True
            if self._line:
                self._line.shutdown(socket.SHUT_WR)

    def _time_out(self, seconds: float) -> None:
        self._timed_out = f"timed out after {seconds:g} s"

    def _follow(
        self,
        launch: Callable[[Mapping[int, int]], socket.socket],
        descriptors: dict[int, int],
        on_end: Callable[["Program"], None],
    ) -> None:
        started = time.monotonic()
        with ExitStack() as pipes, selectors.DefaultSelector() as selector:
            outputs = bytearray(), bytearray()
            try:
                try:
                    with ExitStack() as given:
                        for descriptor in descriptors.values():
                            given.callback(os.close, descriptor)
                        for number, output in enumerate(outputs, 1):
                            ours, descriptors[number] = os.pipe()
                            pipes.callback(os.close, ours)
                            given.callback(os.close, descriptors[number])
                            selector.register(ours, selectors.EVENT_READ, output)
                        line = launch(descriptors)
                    report = self._read(line, selector, outputs)
                finally:
                    on_end(self)
            except Exception as error:
                self._finished.set_exception(error)
                return
            self._finished.set_result(self._result(report, outputs, time.monotonic() - started))
            # What it left running in a sandbox that lasts must not block as it prints.
            while selector.get_map():
                _take(selector, None)
                for output in outputs:
                    output.clear()

    def _read(
        self, line: socket.socket, selector: selectors.BaseSelector, outputs: tuple[bytearray, ...]
    ) -> dict[str, Any]:
        """Until its supervisor has reported. Returns that report."""
        report = bytearray()
        selector.register(line, selectors.EVENT_READ, report)
        with line:
            self._line = line
            if self._is_killed:
                self.kill()
            while line in selector.get_map():
                _take(selector, None)
                self._cut(outputs)
            # All that it wrote is in the pipes by now.
            _take(selector, 0)
            self._cut(outputs)
            with self._lock:
                self._line = None
        if not report:
            raise Abort("the process that watched over a program was ended from outside")
        return dict(json.loads(report))

    def _cut(self, outputs: tuple[bytearray, ...]) -> None:
        if sum(map(len, outputs)) > (most := self._limits.output):
            self._flooded = f"printed more than {most:,} bytes"
            self.kill()
            for output in outputs:
                del output[most + 1 :]

    def _result(
        self, report: Mapping[str, Any], outputs: tuple[bytearray, ...], seconds: float
    ) -> Finished:
        stdout, stderr = (output.decode(errors="replace") for output in outputs)
        exhausted = self._limits.describe(report["passed"]) if "passed" in report else None
        # One that has ended in time may still have been lingering.
        stopped = "stopped" in report
        overran = exhausted or self._flooded or (self._timed_out if stopped else None)
        return Finished(report["code"], stdout, stderr, seconds, overran, bool(exhausted), stopped)


def _take(selector: selectors.BaseSelector, seconds: float | None) -> None:
    for key, _ in selector.select(seconds):
        if chunk := os.read(key.fd, _CHUNK):
            key.data.extend(chunk)
        else:
            selector.unregister(key.fileobj)
