"""The files of one rollout, and running its scripts among them."""

import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hub.client import Episode
from hub.errors import BadInput
from hub.sandbox import Door, Finished, Mount, Program, View
from hub.sandbox.inside.paths import in_command
from hub.sandbox.shims import BROWSERS, SHIMS
from hub.sandbox.tools import JUDGE_MODULE
from hub.sandbox.view import BUNDLE, HOME, LOG, TOOLS
from hub.settings import MIB
from hub.tasks.formats.hosted.addresses import fill
from hub.tasks.formats.hosted.gate import Gate
from hub.tasks.formats.hosted.scripts import Copy, ScriptedTask
from hub.tasks.formats.hosted.starts import written_sids
from hub.tasks.formats.stage import Command, ScriptRun
from hub.tasks.rig import Rig
from hub.tasks.sources import SCRIPT_SUFFIXES, script_bytes

#: The folders that each rollout has to itself: where scripts see them, and their real names.
PRIVATE = {"/tmp": "tmp", HOME: "home", "/root": "root", BUNDLE: "bundle", LOG: "log"}

#: Seconds for what a setup has started in the background, such as the browser's shim.
_LINGER = 3
_LARGEST_REWRITTEN = 16 * MIB
_TOKEN = "CUA_GYM_ADMIN_TOKEN"
#: A command line that needs no shell.
_PLAIN_PYTHON = re.compile(r" *python3?( +[\w./-]+)+\s*", re.ASCII)
#: What the dataset's scripts import, and what `requests` imports only once it is called.
_USUAL_IMPORTS = ("requests", "urllib.request", "netrc", "copy", "datetime", "shlex", "subprocess",
                  "uuid")  # fmt: skip
ANSWER, STATUS = "CUA_GYM_AGENT_ANSWER", "CUA_GYM_AGENT_STATUS"


@dataclass(frozen=True)
class Timing:
    """What scripts get in place of the machine's time and chance."""

    #: Unix seconds, when the group's clock starts. None is the machine's clock.
    start: float | None
    seed: int | None
    #: Whether the clock moves only with the agent's actions.
    stepped: bool


class Workspace:
    """A private /tmp, home and copy of the task, whose scripts call one episode."""

    def __init__(
        self,
        rig: Rig,
        task: ScriptedTask,
        episode: Episode,
        sid: str,
        timing: Timing,
    ) -> None:
        self._rig, self._task, self._sid, self._timing = rig, task, sid, timing
        self._made_at = time.time()
        self._gate = Gate(rig.scripts_http, episode) if rig.sandbox.confines else None
        #: The episode's harness URL, as scripts have it.
        self.url = self._gate.url if self._gate else episode.harness_url
        #: The task's scripts as they were laid out, by name.
        self.sources: dict[str, str] = {}
        self.root = Path(tempfile.mkdtemp(prefix="rollout-", dir=rig.scratch))
        self.home = self.root / PRIVATE[HOME]
        own = [Mount(self.root / name, seen, writable=True) for seen, name in PRIVATE.items()]
        self._mounts = [*own, Mount(rig.tools, TOOLS)]
        #: The paths that a script's own have to be turned into. A sandbox needs none.
        self._rewrites = (
            {} if rig.sandbox.confines else {m.seen: str(m.source) for m in self._mounts}
        )
        self._config = self._configure()
        for name in PRIVATE.values():
            (self.root / name).mkdir()

    def lay_out(self) -> None:
        """Copy the task here with its placeholders filled. Its own files are never changed."""
        folder = self.root / PRIVATE[BUNDLE]
        for name, content in self._task.files(self._fill_file):
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            target.chmod(0o755)
            if name.endswith(SCRIPT_SUFFIXES):
                self.sources[name] = content.decode(errors="replace")
        for name in ("Desktop", "Documents", "Downloads"):
            (self.home / name).mkdir()
        if self._rig.options.judge:
            self.real_path("/tmp/reward_judge.py").write_text(JUDGE_MODULE)
            lines = (f"{name}={value}\n" for name, value in self._passed_variables().items())
            self.real_path("/tmp/reward_env").write_bytes(script_bytes("".join(lines)))

    def copy(self, step: Copy) -> None:
        target = self.real_path(step.target)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(self.real_path(f"{BUNDLE}/{step.source}"), target)

    def real_path(self, seen: str) -> Path:
        folder = next(folder for folder in PRIVATE if seen.startswith(f"{folder}/"))
        path = self.root / PRIVATE[folder] / seen.removeprefix(f"{folder}/")
        # A script may have left a link here, and this process is not in its sandbox.
        if not path.resolve().is_relative_to(self.root):
            raise BadInput(f"{seen} is a link that points outside the task's folders")
        return path

    def fork(self, episode: Episode) -> "Workspace":
        """A copy for a forked episode. Whatever named this episode or these folders names those."""
        fork = Workspace(self._rig, self._task, episode, self._sid, self._timing)
        fork.sources = self.sources
        changes = [
            (self.url.rpartition("/")[2].encode(), fork.url.rpartition("/")[2].encode()),
            (self.root.name.encode(), fork.root.name.encode()),
        ]
        for name in PRIVATE.values():
            _copy_tree(self.root / name, fork.root / name, changes)
        return fork

    def run(
        self,
        command: Command,
        *,
        linger: bool = False,
        variables: Mapping[str, str] | None = None,
        elapsed: float = 0,
    ) -> ScriptRun:
        """`elapsed` is how far stepped time has come."""
        program = self.start(command, variables or {}, elapsed, linger=_LINGER if linger else 0)
        return self.record(command.name, program.wait_blocking(self._rig.options.limits.seconds))

    def start(
        self,
        command: Command,
        variables: Mapping[str, str],
        elapsed: float = 0,
        linger: float = 0,
        doors: Sequence[Door] = (),
    ) -> Program:
        """It can reach its episode and `doors`, and a reward also the judge's model."""
        argv = [in_command(self._fill(word), self._config) for word in command.argv]
        if argv[:2] == ["sh", "-c"] and len(argv) == 3 and _PLAIN_PYTHON.fullmatch(argv[2]):
            argv = argv[2].split()
        is_reward = command == self._task.reward
        models = self._rig.judge_hosts if is_reward else []
        config = self._config | self._time_and_chance(command, elapsed)
        config["judge_hosts"] = [f"{host}:{port}" for host, port in models] if self._gate else None
        config["answer"] = [ANSWER, STATUS] if is_reward else None
        env = {**self._environment(), "CUA_TASK": json.dumps(config), **variables}
        if self._gate:
            doors = [self._gate.door, *doors, *(Door.to(*address) for address in models)]
        view = View(
            self._mounts, self.home, self.root / "tmp", env, doors=doors, writable_root=True
        )
        return self._rig.sandbox.start(argv, view, linger=linger, preload=_imports_of(argv))

    def record(self, name: str, finished: Finished) -> ScriptRun:
        """A script that has ended, with what it left in the log."""
        events = [(kind, detail) for kind, detail in map(json.loads, self._take_log("events"))]
        launches = [line.split("\t") for line in self._take_log("launches")]
        # The gate also sees the calls of programs that are not watched, such as curl.
        at_gate = self._gate.take_events() if self._gate else []
        return ScriptRun(name, finished, [e for e in at_gate if e not in events] + events, launches)

    def written_sids(self) -> set[str]:
        """The sids that scripts were given, or have left for each other."""
        return {self._sid, *written_sids(self.root / PRIVATE["/tmp"])}

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def _fill(self, text: str, file: str = "") -> str:
        return fill(text, self._task.addresses, base=self.url, sid=self._sid, file=file)

    def _fill_file(self, text: str, name: str) -> str:
        text = self._fill(text, name)
        return in_command(text, self._config) if name.endswith(".sh") else text

    def sources_after_setup(self) -> Iterator[str]:
        """The scripts but for the setup's own."""
        steps = self._task.setup
        own = {step.source if isinstance(step, Copy) else step.name for step in steps}
        own -= {self._task.reward.name}
        return (text for name, text in self.sources.items() if name not in own)

    def _time_and_chance(self, command: Command, elapsed: float) -> dict[str, Any]:
        start, timing = self._timing.start, self._timing
        if not timing.stepped:
            # As a page's clock does, it starts with the rollout and runs on.
            return {} if start is None else {"shift": start - self._made_at}
        clock = {} if start is None else {"now": start + elapsed}
        return {"seed": f"{timing.seed} {command.name}", **clock}

    def _seen(self, folder: str) -> str:
        return self._rewrites.get(folder, folder)

    def _configure(self) -> dict[str, Any]:
        url = urlsplit(self.url)
        return {
            "url": self.url,
            "host": url.hostname,
            "port": url.port or (443 if url.scheme == "https" else 80),
            "prefix": url.path,
            "sid": self._sid,
            "log": self._seen(LOG),
            "bin": f"{self._seen(TOOLS)}/bin",
            "browsers": BROWSERS,
            "programs": [*SHIMS, "python", "python3"],
            "variables": ["CUA_TASK", "CUA_TASK_LOG", "PYTHONPATH"],
            "paths": self._rewrites,
            "keep": [str(self._rig.scratch), *self._rig.sandbox.shared],
        }

    def _environment(self) -> dict[str, str]:
        options = self._rig.options
        env = {
            "PATH": f"{self._config['bin']}:/usr/local/bin:/usr/bin:/bin",
            "HOME": self._seen(HOME),
            "USER": "user",
            "TZ": options.timezone,
            "NO_PROXY": self._config["host"],
            "PYTHONPATH": f"{self._seen(TOOLS)}/lib",
            # A state may hold half of an emoji, and printing that must not crash a reward.
            "PYTHONIOENCODING": "utf-8:backslashreplace",
            "PYTHONUNBUFFERED": "1",
            "CUA_TASK_LOG": self._config["log"],
            **app_variables(self.url, self._task.apps),
        }
        # Hardened scripts need a folder for sids, and a token: this one only gets a launch_url.
        if any(_TOKEN in text for text in self.sources.values()):
            env[_TOKEN] = "episode"
            env["UDA_GYM_HARNESS_STATE_DIR"] = self._seen("/tmp")
        return self._passed_variables() | env

    def _passed_variables(self) -> dict[str, str]:
        passed = self._rig.options.pass_env
        return {name: os.environ[name] for name in passed if name in os.environ}

    def _take_log(self, name: str) -> list[str]:
        path = self.real_path(f"{LOG}/{name}")
        if not path.is_file():
            return []
        text = path.read_text(encoding="utf-8", errors="replace")
        path.unlink()
        return text.split("\n")[:-1]


def app_variables(url: str, apps: Iterable[str]) -> dict[str, str]:
    """Where a script's environment says that the apps are. `url` is their episode's."""
    variables = {}
    for app in apps:
        name = re.sub(r"\W", "_", app.upper())
        variables[f"CUA_GYM_{name}_URL"] = f"{url}/{app}"
        variables[f"CUA_GYM_{name}_HOST"] = f"{url.partition('://')[2]}/{app}"
    return variables


def _imports_of(argv: Sequence[str]) -> tuple[str, ...]:
    """What a Python had best have loaded, for this command to be forked from it."""
    match argv:
        case ["python3", "-P", "-m", module, *_] if module.startswith("hub."):
            return (module,)
        case ["python" | "python3", *_]:
            return _USUAL_IMPORTS
    return ()


def _copy_tree(source: Path, target: Path, changes: list[tuple[bytes, bytes]]) -> None:
    def changed(data: bytes) -> bytes:
        for old, new in changes:
            data = data.replace(old, new)
        return data

    with os.scandir(source) as entries:
        for entry in entries:
            original, copy = Path(entry.path), target / entry.name
            if entry.is_symlink():
                copy.symlink_to(os.fsdecode(changed(os.fsencode(original.readlink()))))
            elif entry.is_dir():
                with suppress(FileExistsError):
                    copy.mkdir()
                _copy_tree(original, copy, changes)
            elif entry.is_file() and entry.stat().st_size > _LARGEST_REWRITTEN:
                shutil.copy2(original, copy)
            elif entry.is_file():
                copy.write_bytes(changed(original.read_bytes()))
                shutil.copystat(original, copy)
