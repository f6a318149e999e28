"""One rollout's desktop and files, and running the task's scripts there.

The setup runs among the agent's programs, since they outlive it. What runs after the agent has a
sandbox of its own, which shares only the home, /tmp and the display.
"""

import json
import os
import re
import secrets
import shlex
import shutil
import site
import socket
import tarfile
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

from hub.desktop import programs
from hub.desktop.fittings import FITTINGS, furnish
from hub.desktop.workstation import LIMITS, LONG_LULL, Workstation
from hub.errors import Abort, BadInput, Skip
from hub.sandbox import Door, Enclosure, Mount, View, remove_tree
from hub.sandbox.inside.paths import in_command
from hub.sandbox.view import BUNDLE, HOME, LOG, TOOLS
from hub.settings import MIB
from hub.tasks.formats.desktop.apps import Apps
from hub.tasks.formats.desktop.plan import Plan
from hub.tasks.formats.hosted.score import check_script
from hub.tasks.formats.hosted.scripts import Copy
from hub.tasks.formats.soundness import check_loaded
from hub.tasks.formats.stage import Command, ScriptRun
from hub.tasks.rig import Rig
from hub.tasks.sources import SCRIPT_SUFFIXES

#: Seconds of a program's own work for which a save is waited for.
LONGEST_SAVE = 30
_USUAL_IMPORTS = ("openpyxl", "docx", "pptx", "shlex", "subprocess")
_PLAIN_PYTHON = re.compile(r" *python3?( +[\w./-]+)+\s*", re.ASCII)
_MOST_KEPT = 64 * MIB
_NOT_KEPT = re.compile(r"home/\.cache|tmp/\.(run|X11-unix)|.*/\.~lock\..*#")


class Seat:
    def __init__(self, rig: Rig, plan: Plan, seed: int | None) -> None:
        self._rig, self._plan, self._seed = rig, plan, seed
        self._root = Path(tempfile.mkdtemp(prefix="desktop-", dir=rig.scratch))
        self.home, self._tmp = self._root / "home", self._root / "tmp"
        self._station: Workstation | None = None
        self._is_closed = False
        self._lock = threading.Lock()
        furnish(self.home)
        self._tmp.mkdir()
        self.apps = Apps(rig, plan.source, seed, self._tmp) if plan.source.apps else None

    @property
    def station(self) -> Workstation:
        if self._station is None:
            raise Abort("the desktop is not running")
        return self._station

    def set_up(self, scripts: list[ScriptRun]) -> None:
        """Until its windows are ready for an agent. Each script that runs is added to `scripts`."""
        with self._as_task():
            for step in self._plan.setup:
                if isinstance(step, Copy):
                    self._copy(step)
                else:
                    self._run_on_desktop(step, scripts)
            self._remove_scripts()
            station, patience = self.station, self._rig.options.page_timeout / 4
            browsed = station.take_notes("browsed")
            if self.apps:
                # A window that is still opening would come to the front later, or not.
                station.settle(LONG_LULL, patience)
                station.open_browser(self.apps.site(browsed))
            elif browsed:
                raise Skip(f"needs a browser for {browsed[0][:200]}, which is no mock app")
            elif not station.display.windows("WM_CLASS"):
                station.launch(programs.TERMINAL)
            station.settle(LONG_LULL, patience)
            if self.apps:
                check_loaded(self.apps.report())
            station.begin()

    def patch(self, script: Command, scripts: list[ScriptRun]) -> None:
        """The programs are ended first, or they would save what they hold over its work."""
        self.stop()
        for lock in self.home.rglob(".~lock.*#"):
            lock.unlink()
        with self._as_task():
            self._run_on_desktop(script, scripts)
            self.station.settle(LONG_LULL, LONGEST_SAVE)

    def start(self, *, is_bare: bool = True) -> None:
        """A desktop with no program open, in place of any that is running."""
        self.stop()
        with self._lock:
            if self._is_closed:
                raise Abort("the run was stopped")
            self._own = Path(tempfile.mkdtemp(dir=self._root))
            mounts = [Mount(self.home, HOME, writable=True), Mount(self._rig.tools, TOOLS)]
            mounts += [Mount(self._own / "bundle", BUNDLE), Mount(self._own / "log", LOG, True)]
            for name in ("bundle", "log"):
                (self._own / name).mkdir()
            options = self._rig.options
            env = {"HOME": HOME, "TZ": options.timezone}
            source, doors = self._plan.source, [self.apps.setups_door] if self.apps else []
            view = View(mounts, self.home, self._tmp, env, hidden=[source.folder], doors=doors)
            self._unlock_folders()
            self._station = Workstation(
                self._rig.sandbox,
                self._own / "station",
                view,
                source.viewport or options.viewport,
                options.page_timeout,
                is_bare=is_bare,
                has_browser=bool(self.apps),
            )

    def run_apart(self, command: Command, variables: Mapping[str, str]) -> ScriptRun:
        """Where the agent's programs cannot see it, nor its links name the task's files or log."""
        own, seen = Path(tempfile.mkdtemp(dir=self._root)), f"/cua/{secrets.token_hex(16)}"
        (own / "log").mkdir()
        self._lay_out(own / "bundle", f"{seen}/bundle")
        shared = self.station.view
        mounts = [each for each in shared.mounts if each.seen not in (BUNDLE, LOG)]
        is_reward = command == self._plan.reward
        models = self._rig.judge_hosts if is_reward else []
        gate = [self.apps.gate.door] if self.apps else []
        view = replace(
            shared,
            mounts=[*mounts, Mount(own, seen, writable=True)],
            doors=[*gate, *(Door.to(*address) for address in models)],
        )
        config = {
            "log": f"{seen}/log",
            "judge_hosts": [f"{host}:{port}" for host, port in models],
        }
        passed = {n: os.environ[n] for n in self._rig.options.pass_env if n in os.environ}
        # A program that it starts reads no settings, and so no macro, of the agent's.
        env = {**passed, **variables, "XDG_CONFIG_HOME": f"{seen}/settings", "TMPDIR": seen}
        argv = tuple(word.replace(BUNDLE, f"{seen}/bundle") for word in command.argv)
        self._unlock_folders()
        return self._run(replace(command, argv=argv), view, own / "log", config, env)

    def pack(self) -> bytes | None:
        """The home and /tmp as a tar.gz, unless they are too large. It stops the desktop."""
        self.stop()
        packed, size = BytesIO(), 0

        def kept(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
            nonlocal size
            if _NOT_KEPT.fullmatch(entry.name):
                return None
            if (size := size + max(entry.size, 4096)) > _MOST_KEPT:
                raise OverflowError
            return entry

        with suppress(OverflowError, OSError, RecursionError):
            with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
                for folder in (self.home, self._tmp):
                    archive.add(folder, folder.name, filter=kept)
            return packed.getvalue()
        return None

    def unpack(self, packed: bytes) -> None:
        """In a sandbox, since the agent named the files."""
        view = View([Mount(self._root, "/seat", writable=True)], self._root, self._root / "spare")
        program = self._rig.sandbox.start(["tar", "-xz", "--no-same-owner"], view, stdin=packed)
        if (finished := program.wait_blocking(self._rig.options.limits.seconds)).code:
            raise Abort(f"the kept files could not be unpacked: tar {finished.failure}")
        if self.home.is_symlink() or self._tmp.is_symlink():
            raise Abort("the kept files are not those of a desktop")

    def stop(self) -> None:
        with self._lock:
            station, self._station = self._station, None
        if station:
            station.close()

    def close(self) -> None:
        self._is_closed = True
        self.stop()
        if self.apps:
            self.apps.close()
        remove_tree(self._root)

    @contextmanager
    def _as_task(self) -> Iterator[None]:
        """A new desktop, which shows the task's files until the agent comes."""
        self.start(is_bare=False)
        self._lay_out(bundle := self._own / "bundle", BUNDLE)
        with self.station.in_use(), self.apps.open_to_setup() if self.apps else nullcontext():
            yield
        for entry in bundle.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()

    def _lay_out(self, folder: Path, seen: str) -> None:
        def filled(text: str, script: str) -> str:
            text = self._fill(text.replace(BUNDLE, seen) if script else text, script)
            return in_command(text, self._config()) if script.endswith(".sh") else text

        for name, content in self._plan.source.files(filled):
            (target := folder / name).parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            target.chmod(0o755 if name.endswith(SCRIPT_SUFFIXES) else 0o644)

    def _fill(self, text: str, file: str = "") -> str:
        return self.apps.fill(text, file) if self.apps else text

    def _copy(self, step: Copy) -> None:
        (target := self._real_path(step.target)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(self._own / "bundle" / step.source, target)

    def _remove_scripts(self) -> None:
        """A setup's own text often says what the reward looks for."""
        ran = {step.name for step in self._plan.setup if isinstance(step, Command)}
        for step in self._plan.setup:
            if isinstance(step, Copy) and Path(step.target).name in ran:
                self._real_path(step.target).unlink(missing_ok=True)

    def _real_path(self, seen: str) -> Path:
        inside = Path(seen)
        folder, top = (self.home, HOME) if inside.is_relative_to(HOME) else (self._tmp, "/tmp")
        path = folder / inside.relative_to(top)
        # A script may have left a link here, and this process is not in its sandbox.
        if not path.resolve().is_relative_to(folder):
            raise BadInput(f"{seen} is a link that points outside the task's folders")
        return path

    def _unlock_folders(self) -> None:
        """No sandbox could be made on folders that the agent has locked."""
        for folder in (self.home, self._tmp):
            folder.chmod(0o755)

    def _run_on_desktop(self, command: Command, scripts: list[ScriptRun]) -> None:
        station = self.station
        config = {} if self._seed is None else {"seed": f"{self._seed} {command.name}"}
        scripts.append(run := self._run(command, station.enclosure, self._own / "log", config, {}))
        station.check_needs()
        check_script(run)
        if failures := run.details("input_failed"):
            raise Abort(f"{run.name} could not press its keys ({failures[0]})")
        station.await_programs()

    def _run(
        self,
        command: Command,
        place: View | Enclosure,
        log: Path,
        config: Mapping[str, Any],
        variables: Mapping[str, str],
    ) -> ScriptRun:
        argv = [in_command(self._fill(word), self._config()) for word in command.argv]
        if argv[:2] == ["sh", "-c"] and len(argv) == 3 and _PLAIN_PYTHON.fullmatch(argv[2]):
            argv = shlex.split(argv[2])
        ours, theirs = socket.socketpair()
        after_agent, limits = isinstance(place, View), self._rig.options.limits
        line = {"line": theirs.fileno(), "after_agent": after_agent}
        env = {
            **variables,
            **(self.apps.variables if self.apps else {}),
            "CUA_TASK": json.dumps({**self._config(), **config, "desktop": line}),
            "PYTHONPATH": f"{TOOLS}/lib",
            "PYTHONIOENCODING": "utf-8:backslashreplace",
            "PYTHONUNBUFFERED": "1",
            # Where the user has no such folder, an agent could make it.
            **({} if os.path.isdir(site.getusersitepackages()) else {"PYTHONNOUSERSITE": "1"}),
        }
        waits = threading.Thread(target=_grant_waits, args=(ours, self.station), daemon=True)
        with ours:
            with theirs:
                program = self._rig.sandbox.start(
                    argv,
                    place,
                    env=env,
                    fds=[theirs.fileno()],
                    limits=limits if after_agent else replace(limits, memory=LIMITS.memory),
                    preload=_USUAL_IMPORTS if argv[0] in ("python", "python3") else (),
                )
            waits.start()
            try:
                finished = program.wait_blocking(limits.seconds)
            finally:
                ours.shutdown(socket.SHUT_RDWR)
                waits.join()
        events = _take_events(log / "events")
        at_gate = self.apps.gate.take_events() if self.apps else []
        return ScriptRun(command.name, finished, [e for e in at_gate if e not in events] + events)

    def _config(self) -> dict[str, Any]:
        """For the watch. With no apps, every host is another than the hub."""
        shims = *programs.BY_COMMAND, *programs.UNSUPPORTED, *programs.BROWSERS
        return {
            "host": "",
            "port": None,
            "prefix": "",
            "log": LOG,
            "bin": f"{FITTINGS}/bin",
            "browsers": [],
            "programs": [*shims, "python", "python3", "sudo"],
            "variables": [],
            "paths": {},
            "keep": self._rig.sandbox.shared,
            "judge_hosts": [],
            **(self.apps.config if self.apps else {}),
        }


def _grant_waits(line: socket.socket, station: Workstation) -> None:
    """A script asks after each sleep, and is answered when the desktop is quiet."""
    with suppress(OSError):
        while line.recv(1):
            with suppress(Abort):
                station.settle(patience=LONGEST_SAVE / 3)
            line.send(b"!")


def _take_events(path: Path) -> list[tuple[str, str]]:
    if path.is_symlink() or not path.is_file():
        return []
    lines = path.read_text(encoding="utf-8", errors="replace").split("\n")[:-1]
    path.unlink()
    return [(kind, detail) for kind, detail in map(json.loads, lines)]
