"""The runner's side of a launcher: the process in `inside/launcher`, which forks each program."""

import os
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress

from hub.errors import Abort
from hub.sandbox.bubblewrap import PACKAGE

# Both packages are loaded from where every sandbox shows them, so a fork can import the rest.
_START = """import sys
from importlib import import_module, util
def load(name, folder):
    spec = util.spec_from_file_location(name, folder + "/__init__.py")
    sys.modules[name] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
_, package, isolation, *modules = sys.argv
load("cua_inside", package + "/sandbox/inside")
if any(name.startswith("hub.") for name in modules):
    load("hub", package)
import_module("cua_inside.launcher.main").serve(isolation, *modules)
"""


class Launcher:
    """It starts when it is first needed, and ends with this process however that ends."""

    def __init__(
        self,
        arguments: Sequence[str],
        env: Mapping[str, str],
        interpreter: Callable[[], AbstractContextManager[str]],
    ) -> None:
        """`arguments` are those of `serve`. `interpreter` gives the file of the Python to run."""
        flags = ["-P"] if arguments[1:] else ["-P", "-S"]
        self._argv = [sys.executable, *flags, "-c", _START, str(PACKAGE), *arguments]
        self._env, self._interpreter = env, interpreter
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._dismiss: Callable[[], object] = lambda: None
        self._is_closed = False
        self._lock = threading.Lock()

    def hand(self, descriptors: Sequence[int]) -> None:
        """Give it a job."""
        with self._lock:
            if self._is_closed:
                raise Abort("the run was stopped")
            if not self._running or self._running[0].poll() is not None:
                self._dismiss()
                self._running = self._start()
            socket.send_fds(self._running[1], [b"+"], descriptors)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._dismiss()

    def _start(self) -> tuple["subprocess.Popen[bytes]", socket.socket]:
        ours, theirs = socket.socketpair()
        with self._interpreter() as interpreter:
            with theirs:
                process = subprocess.Popen(
                    self._argv,
                    executable=interpreter,
                    env=self._env,
                    cwd="/",
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            self._dismiss = weakref.finalize(self, _dismiss, process, ours, os.getpid())
            if not ours.recv(1):
                said = process.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
                raise Abort(f"the Python that starts scripts did not start: {said}")
        return process, ours


def _dismiss(process: "subprocess.Popen[bytes]", jobs: socket.socket, owner: int) -> None:
    if os.getpid() == owner:
        with process, jobs:
            # Closing is not enough: a fork of the runner may hold the socket too.
            with suppress(OSError):
                jobs.shutdown(socket.SHUT_WR)
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            process.kill()
