"""A sandbox with no network, which holds the system's programs and only the folders it is given.

sandbox = OfflineSandbox(rig)
view = View([Mount(folder, "/task")], cwd=folder, tmp=scratch)
finished = await sandbox.run(["make"], view, seconds=60)
"""

import asyncio
import os
import shutil
import signal
import site
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hub.tasks.model import Skip
from hub.tasks.scripts.process import Finished
from hub.tasks.scripts.rig import Rig

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# The rest of /etc may hold the machine's secrets.
_SETTINGS = ("alternatives", "chromium*", "fonts", "group", "hosts", "ld.so.*", "mime.types",
             "nsswitch.conf", "passwd", "python3*", "ssl/certs", "ssl/openssl.cnf")  # fmt: skip
#: Bytes kept from each end of a program's output.
_KEPT = 64 * 1024
#: Seconds for the pipes of a program that has ended to be read to their end.
_DRAIN = 5


class Mount(NamedTuple):
    #: None is an empty folder, which lasts as long as the program.
    source: Path | None
    seen: str
    writable: bool = False


@dataclass(frozen=True)
class View:
    """What a program is given. `cwd` is the source of one of the mounts."""

    mounts: Sequence[Mount]
    cwd: Path
    #: Its /tmp and home.
    tmp: Path
    env: Mapping[str, str] = field(default_factory=dict)
    #: Files and folders to cover, should they lie among the system's or Python's.
    hidden: Sequence[Path] = ()
    #: With the machine's network, to install packages.
    online: bool = False


class Program(asyncio.SubprocessProtocol):
    """A running program. Whatever it starts ends with it."""

    def __init__(self, most_output: int) -> None:
        self._most_output, self._printed = most_output, 0
        self._outputs = {1: bytearray(), 2: bytearray()}
        self._exited, self._drained = asyncio.Event(), asyncio.Event()
        self._started = time.monotonic()
        self._overran: str | None = None

    @property
    def has_ended(self) -> bool:
        return self._exited.is_set()

    async def wait(self, seconds: float) -> Finished:
        try:
            async with asyncio.timeout(seconds):
                await self._exited.wait()
        except TimeoutError:
            self._overran = f"timed out after {seconds:g} s"
        finally:
            finished = await self.stop()
        return finished

    async def stop(self) -> Finished:
        if not self.has_ended:
            self._kill()
        await self._exited.wait()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._drained.wait(), _DRAIN)
        self._transport.close()
        stdout, stderr = (output.decode(errors="replace") for output in self._outputs.values())
        code = self._transport.get_returncode() or 0
        return Finished(code, stdout, stderr, time.monotonic() - self._started, self._overran)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.SubprocessTransport)
        self._transport = transport

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        output = self._outputs[fd]
        output += data
        del output[_KEPT:-_KEPT]
        self._printed += len(data)
        if self._printed > self._most_output and not self._overran:
            self._overran = f"printed more than {self._most_output:,} bytes"
            self._kill()

    def process_exited(self) -> None:
        self._kill()
        self._exited.set()

    def connection_lost(self, error: Exception | None) -> None:
        self._drained.set()

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._transport.get_pid(), signal.SIGKILL)


class OfflineSandbox:
    """With `--isolation rewrite` it confines nothing, and programs see the mounts' own paths."""

    def __init__(self, rig: Rig) -> None:
        self._limits = rig.options.limits
        self.confines = rig.options.isolation != "rewrite"
        self._bubblewrap = _bubblewrap(shutil.which("bwrap")) if self.confines else []
        self._programs = [os.path.dirname(sys.executable)]
        self._shared = [*_SYSTEM, *rig.isolation.python_folders]
        if found := shutil.which("node"):
            folder = Path(found).resolve().parent
            self._programs.append(str(folder))
            if not any(folder.is_relative_to(each) for each in self._shared):
                self._shared += [str(folder), str(folder.parent / "lib/node_modules")]
        self._scratch = rig.scratch

    def path_of(self, mount: Mount) -> str:
        """Where a program finds it."""
        return mount.seen if self.confines else str(mount.source)

    async def run(
        self, argv: Sequence[str], view: View, *, seconds: float, stdin: bytes = b""
    ) -> Finished:
        return await (await self.start(argv, view, stdin=stdin)).wait(seconds)

    async def start(
        self, argv: Sequence[str], view: View, *, stdin: bytes = b"", fds: Sequence[int] = ()
    ) -> Program:
        view.tmp.mkdir(exist_ok=True)
        # The loop's thread starts it, and has to: bubblewrap ends with the thread that did.
        with tempfile.TemporaryFile(dir=self._scratch) as source:
            source.write(stdin)
            source.seek(0)
            _, program = await asyncio.get_running_loop().subprocess_exec(
                lambda: Program(self._limits.output),
                *(self._confinement(view) if self.confines else ()),
                *self._limits.wrap(argv),
                stdin=source,
                env=self._environment(view),
                cwd="/" if self.confines else view.cwd,
                pass_fds=fds,
                start_new_session=True,
            )
        return program

    def _confinement(self, view: View) -> list[str]:
        argv = [*self._bubblewrap, "--bind", str(view.tmp), "/tmp"]
        if view.online:
            argv.append("--share-net")
        settings = ("/etc", os.path.realpath("/etc/resolv.conf")) if view.online else _settings()
        for folder in (*self._shared, *settings):
            argv += ["--ro-bind-try", folder, folder]
        for path in (self._scratch, *view.hidden):
            argv += self._cover(path)
        for source, seen, writable in view.mounts:
            if source:
                argv += ["--bind" if writable else "--ro-bind", str(source), seen]
            else:
                argv += ["--tmpfs", seen] + ([] if writable else ["--remount-ro", seen])
        cwd = next(mount.seen for mount in view.mounts if mount.source == view.cwd)
        return [*argv, "--remount-ro", "/", "--chdir", cwd, "--"]

    def _cover(self, path: Path) -> list[str]:
        """At each place where it shows: /lib is often /usr/lib over again."""
        real, argv = path.resolve(), []
        for folder in self._shared if real.exists() else ():
            if real.is_relative_to(source := os.path.realpath(folder)):
                seen = str(folder / real.relative_to(source))
                argv += ["--tmpfs", seen] if real.is_dir() else ["--ro-bind", "/dev/null", seen]
        return argv

    def _environment(self, view: View) -> dict[str, str]:
        tmp = self.path_of(Mount(view.tmp, "/tmp"))
        inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        return inherited | {
            "PATH": ":".join([*self._programs, "/usr/local/bin:/usr/bin:/bin"]),
            "HOME": tmp,
            "TMPDIR": tmp,
            "LANG": "C.UTF-8",
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            "OPENBLAS_NUM_THREADS": "1",
            **view.env,
        }


def remove_tree(folder: Path) -> None:
    """However deep a program made it, and whatever permissions it left."""
    script = 'rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; }'
    with suppress(OSError):
        subprocess.run(["/bin/sh", "-c", script, folder], capture_output=True)


@cache
def _settings() -> list[str]:
    return [str(path) for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]


@cache
def _bubblewrap(program: str | None) -> list[str]:
    """The start of the strictest command that works here."""
    obstacle = "bwrap is not installed"
    # Nested namespaces would let a program out of its mounts' hold on their folders. Older
    # releases cannot forbid them, and Docker forbids a new /proc.
    for nesting in (["--unshare-user", "--disable-userns"], []) if program else ():
        for proc in (["--proc", "/proc"], []):
            argv = [str(program), "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
            argv += [*nesting, "--dev", "/dev", *proc]
            system = [word for folder in _SYSTEM for word in ("--ro-bind-try", folder, folder)]
            trial = subprocess.run(
                [*argv, *system, "/bin/sh", "-c", ""], capture_output=True, errors="replace"
            )
            if trial.returncode == 0:
                return argv
            obstacle = trial.stderr.strip().rpartition("\n")[2] or f"exit code {trial.returncode}"
    raise Skip(
        f"this task needs a sandbox, and bubblewrap does not work here ({obstacle}): install it, "
        "or pass --isolation rewrite to run a task and an agent that you trust with no sandbox"
    )
