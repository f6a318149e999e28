"""Starting programs that see the system's files read-only, and only the folders of their view."""

import os
import re
import shutil
import site
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from hub.errors import Abort, Skip, Unavailable
from hub.sandbox.bubblewrap import arguments_for, find_bubblewrap, python_folders
from hub.sandbox.diagnosis import diagnose
from hub.sandbox.enclosure import Enclosure
from hub.sandbox.launcher import Launcher
from hub.sandbox.program import Limits, Program
from hub.sandbox.view import Mount, View

Isolation = Literal["auto", "bubblewrap", "rewrite"]

#: Variables that Python reads only as it starts. A fork takes PYTHONPATH from its own job.
_READ_AT_START = re.compile("PYTHON(?!PATH$).*|LANG|LC_.*|LD_.*")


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
        self._running: set[Program] = set()
        self._enclosures: set[Enclosure] = set()
        self._launchers: dict[object, Launcher] = {}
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

    @contextmanager
    def enclose(self, view: View) -> Iterator[Enclosure]:
        """One sandbox for several programs."""
        enclosure = self._enclosure(view)
        with self._lock:
            self._enclosures.add(enclosure)
        try:
            yield enclosure
        finally:
            enclosure.close()
            with self._lock:
                self._enclosures.discard(enclosure)

    def start(
        self,
        argv: Sequence[str],
        place: View | Enclosure,
        *,
        env: Mapping[str, str] = {},
        stdin: bytes = b"",
        fds: Sequence[int] = (),
        linger: float = 0,
        limits: Limits | None = None,
        preload: tuple[str, ...] = (),
    ) -> Program:
        """What it leaves in the background gets `linger` seconds to finish.

        `preload` is for a task's Python script: it is forked from a Python that has these modules.
        """
        enclosure = self._enclosure(place) if isinstance(place, View) else place
        limits, env = limits or self.limits, self._environment(enclosure.view) | dict(env)
        argv = [sys.executable, *argv[1:]] if _is_python(argv[0]) else argv
        job = {"argv": argv, "env": env, "linger": linger} | asdict(limits)
        job |= self._folders(enclosure.view)

        def on_end(program: Program) -> None:
            if enclosure is not place:
                enclosure.close()
            with self._lock:
                self._running.discard(program)

        with self._lock:
            if self._is_closed:
                raise Abort("the run was stopped")
            launch = partial(enclosure.admit, self._launcher(preload, env), job)
            descriptors = {number: os.dup(number) for number in fds}
            if stdin:
                with tempfile.TemporaryFile(dir=self._scratch) as file:
                    os.pwrite(file.fileno(), stdin, 0)
                    descriptors[0] = os.dup(file.fileno())
            self._running.add(program := Program(launch, descriptors, limits, on_end))
        return program

    def close(self) -> None:
        """End the programs that are running, and start no more."""
        with self._lock:
            self._is_closed = True
            for program in self._running:
                program.kill()
            unclosed: list[Enclosure | Launcher] = [*self._enclosures, *self._launchers.values()]
        for each in unclosed:
            each.close()

    def _enclosure(self, view: View) -> Enclosure:
        view.tmp.mkdir(exist_ok=True)
        if not self.confines:
            return Enclosure(view, None)
        arguments = arguments_for(replace(view, hidden=[self._scratch, *view.hidden]), self.shared)
        return Enclosure(view, [*find_bubblewrap().command, *arguments])

    def _launcher(self, preload: tuple[str, ...], env: Mapping[str, str]) -> Launcher:
        # On macOS, a fork cannot use the system libraries that those modules load.
        preload = preload if sys.platform == "linux" else ()
        wanted = _READ_AT_START.fullmatch if preload else "LD_LIBRARY_PATH".__eq__
        start = {name: value for name, value in env.items() if wanted(name)} | {"PYTHONUTF8": "1"}
        if (key := (preload, *sorted(start.items()))) not in self._launchers:
            self._launchers[key] = Launcher(
                ["bubblewrap" if self.confines else "rewrite", *preload],
                start,
                partial(self._python, read_only=bool(preload) and self.confines),
            )
        return self._launchers[key]

    @contextmanager
    def _python(self, *, read_only: bool) -> Iterator[str]:
        """A forked script finds its launcher's file at /proc/self/exe, and must not change it."""
        if not read_only:
            yield sys.executable
            return
        view = View([], self._scratch, self._scratch / "empty")
        with closing(self._enclosure(view)) as enclosure:
            holder = enclosure.open()
            assert holder
            yield f"/proc/{holder.pid}/root{os.path.realpath(sys.executable)}"

    def _folders(self, view: View) -> dict[str, Any]:
        """As the program sees them."""
        mounts = [Mount(view.tmp, "/tmp", writable=True), *view.mounts]
        if not self.confines:
            writable = [str(each.source) for each in mounts if each.writable and each.source]
            return {"cwd": str(view.cwd), "writable": writable, "mounts": writable}
        return {
            "cwd": next(each.seen for each in mounts if each.source == view.cwd),
            "writable": ["/dev", *(each.seen for each in mounts if each.writable)],
            "mounts": [*self.shared, *(each.seen for each in mounts)],
        }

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
