"""Starting programs that see the system's files read-only, and only the folders of their view."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from hub.errors import Abort, Skip, Unavailable
from hub.sandbox.bubblewrap import arguments_for, find_bubblewrap, python_folders
from hub.sandbox.diagnosis import diagnose
from hub.sandbox.program import Limits, Program
from hub.sandbox.reaper import GATE, Reaper
from hub.sandbox.view import Mount, View

Isolation = Literal["auto", "bubblewrap", "rewrite"]


class Sandbox:
    """Any thread may use it. Where it does not confine, programs see the mounts' own paths."""

    def __init__(self, isolation: Isolation, scratch: Path, limits: Limits | None = None) -> None:
        """`scratch` holds the folders of all its programs, so each of them finds it empty."""
        self.limits = limits or Limits()
        self._scratch = scratch
        self._obstacle = None if isolation == "rewrite" else diagnose()
        if isolation == "bubblewrap" and self._obstacle:
            raise Unavailable(f"there is no sandbox: {self._obstacle}")
        self.confines = isolation != "rewrite" and not self._obstacle
        #: Python's and Node's folders, which every program sees, and those of their commands.
        self.shared, self._commands = python_folders(), [os.path.dirname(sys.executable)]
        if node := shutil.which("node"):
            folder = Path(node).resolve().parent
            self._commands.append(str(folder))
            if not any(folder.is_relative_to(each) for each in ("/usr", *self.shared)):
                self.shared += [str(folder), str(folder.parent / "lib/node_modules")]
        self._running: dict[int, Program] = {}
        self._reaper: Reaper | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def __str__(self) -> str:
        if self.confines:
            return "Scripts run in bubblewrap."
        if self._obstacle:
            return f"Only built-in tasks can run, since there is no sandbox: {self._obstacle}."
        return (
            "Scripts run with their paths rewritten. "
            "This is no security boundary: run only tasks that you trust."
        )

    def require(self, what: str = "this task") -> None:
        """Raise `Skip` unless it confines, or the user has asked that it does not."""
        if self._obstacle:
            raise Skip(
                f"{what} needs a sandbox, but {self._obstacle}. "
                "Or pass --isolation rewrite, to run a task and an agent that you trust without one"
            )

    def path_of(self, mount: Mount) -> str:
        """Where a program finds it."""
        return mount.seen if self.confines else str(mount.source)

    def start(
        self,
        argv: Sequence[str],
        view: View,
        *,
        stdin: bytes = b"",
        fds: Sequence[int] = (),
        linger: float = 0,
    ) -> Program:
        """What it leaves in the background gets `linger` seconds to finish."""
        view.tmp.mkdir(exist_ok=True)
        argv = self.limits.wrap([sys.executable, *argv[1:]] if _is_python(argv[0]) else argv)
        if self.confines:
            view = replace(view, hidden=[self._scratch, *view.hidden])
            argv = [*find_bubblewrap().command, *arguments_for(view, self.shared), *argv]
        with self._lock, ExitStack() as held:
            if self._is_closed:
                raise Abort("the run was stopped")
            self._reaper = reaper = self._reaper or Reaper()
            source = os.devnull
            if stdin:
                file = held.enter_context(tempfile.NamedTemporaryFile(dir=self._scratch))
                Path(source := file.name).write_bytes(stdin)
            process = subprocess.Popen(
                [*GATE, source, *argv],
                env=self._environment(view),
                cwd=view.cwd,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=fds,
                start_new_session=True,
            )
            reaper.admit(process)
            held.callback(reaper.forget, process)
            held.callback(self._forget, process.pid)
            program = Program(process, self.limits.output, linger, held.pop_all().close)
            self._running[process.pid] = program
        return program

    def close(self) -> None:
        """End the programs that are running, and start no more."""
        with self._lock:
            self._is_closed = True
            for program in self._running.values():
                program.kill()
            if self._reaper:
                self._reaper.dismiss()

    def _forget(self, pid: int) -> None:
        with self._lock:
            self._running.pop(pid, None)

    def _environment(self, view: View) -> dict[str, str]:
        """Nothing of the user's own, which may hold keys."""
        tmp = self.path_of(Mount(view.tmp, "/tmp"))
        libraries = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        return libraries | {
            "PATH": ":".join([*self._commands, "/usr/local/bin:/usr/bin:/bin"]),
            "HOME": tmp,
            "TMPDIR": tmp,
            "LANG": "C.UTF-8",
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUTF8": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            # Each thread of a numerical library reserves memory that counts towards the limit.
            "OPENBLAS_NUM_THREADS": "1",
            **view.env,
        }


def remove_tree(folder: Path) -> None:
    """However deep a program made it, and whatever permissions it left."""
    script = 'rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; }'
    with suppress(OSError):
        subprocess.run(["/bin/sh", "-c", script, folder], capture_output=True)


def _is_python(command: str) -> bool:
    return command in ("python", "python3")
