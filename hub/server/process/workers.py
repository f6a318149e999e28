"""Several processes that accept from the same listening sockets."""

import contextlib
import logging
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import NoReturn

from hub.errors import BadInput, HubError

logger = logging.getLogger("hub")

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_RESTART_PAUSE = 0.5

_shared_folder: Path | None = None


def shared_folder() -> Path | None:
    """In a worker, a scratch folder that all the workers of this hub see."""
    return _shared_folder


def run_workers(count: int, serve_one: Callable[[], None], release: Callable[[], None]) -> None:
    """Run `serve_one` in `count` processes until SIGINT or SIGTERM, replacing any that dies.

    `release` closes the supervisor's copies of the sockets once no more workers will start.
    """
    if count == 1:
        serve_one()
        return
    if not hasattr(os, "fork"):
        raise BadInput("this system cannot fork workers: start several hubs on one Redis instead")
    with tempfile.TemporaryDirectory(prefix="cua-hub-") as folder:
        _Supervisor(serve_one, release, Path(folder)).run(count)


class _Supervisor:
    def __init__(
        self, serve_one: Callable[[], None], release: Callable[[], None], folder: Path
    ) -> None:
        self._serve_one = serve_one
        self._release = release
        self._folder = folder
        self._workers: set[int] = set()
        self._stopping = False
        # Only the supervisor holds the writing end, so workers see it close however it dies.
        self._lifeline, self._held_end = os.pipe()

    def run(self, count: int) -> None:
        handlers = {number: signal.signal(number, self._stop) for number in _STOP_SIGNALS}
        try:
            for _ in range(count):
                self._fork()
            self._watch()
        finally:
            os.close(self._lifeline)
            os.close(self._held_end)
            for number, handler in handlers.items():
                signal.signal(number, handler)

    def _watch(self) -> None:
        first_workers = set(self._workers)
        failed = False
        while self._workers:
            pid, status = os.wait()
            if pid not in self._workers:
                continue  # As process 1 of a container, we inherit orphans.
            self._workers.remove(pid)
            code = os.waitstatus_to_exitcode(status)
            if self._stopping:
                continue
            if code > 0 and pid in first_workers:
                # Its settings are at fault, and a replacement would fail in the same way.
                failed = True
                self._stop()
                continue
            first_workers.discard(pid)
            logger.warning("replacing a worker", extra={"fields": {"pid": pid, "exit": code}})
            time.sleep(_RESTART_PAUSE)
            self._fork()
        if failed:
            raise HubError("a worker could not start: the log above names the cause")

    def _stop(self, number: int = signal.SIGTERM, frame: FrameType | None = None) -> None:
        self._stopping = True
        self._release()
        for pid in self._workers:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)

    def _fork(self) -> None:
        sys.stdout.flush()
        # Held back until the worker is on record and has dropped the supervisor's handlers.
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        try:
            if not self._stopping:
                self._workers.add(os.fork() or self._work())
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)

    def _work(self) -> NoReturn:
        global _shared_folder
        code = 1
        try:
            _shared_folder = self._folder
            os.close(self._held_end)
            threading.Thread(target=self._follow_supervisor, daemon=True).start()
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
            self._serve_one()
            code = 0
        except SystemExit as request:
            code = 1 if request.code else 0
        except HubError as error:
            logger.error(str(error))
        except Exception:
            logger.exception("a worker failed")
        finally:
            # Returning would run the supervisor's clean-up in this process too.
            os._exit(code)

    def _follow_supervisor(self) -> None:
        os.read(self._lifeline, 1)
        os.kill(os.getpid(), signal.SIGTERM)
