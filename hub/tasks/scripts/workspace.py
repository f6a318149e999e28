"""The files of one rollout, and running its scripts among them."""

import json
import os
import re
import shutil
import site
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hub.errors import BadInput
from hub.settings import MIB
from hub.tasks.model import BUNDLE, HOME, TOOLS, Command, Copy, Task
from hub.tasks.scripts.addresses import fill
from hub.tasks.scripts.inside.paths import in_command
from hub.tasks.scripts.isolation import JUDGE_MODULE, PRIVATE
from hub.tasks.scripts.process import Finished
from hub.tasks.scripts.programs import SHIMS
from hub.tasks.scripts.rig import Rig
from hub.tasks.scripts.sources import SCRIPT_SUFFIXES, files_of, read_script, script_bytes

_TEXT_SUFFIXES = (*SCRIPT_SUFFIXES, ".json", ".txt", ".md", ".html", ".csv", ".yaml", ".yml")
_LARGEST_REWRITTEN = 16 * MIB
_TOKEN = "CUA_GYM_ADMIN_TOKEN"
_IMPORTS_TIME = re.compile(
    r"^.*\bimport\b.*\b(time|datetime|date|dateutil|arrow|pendulum|pandas)\b"
    r"|^\s*from\s+(time|datetime|dateutil|email|arrow|pendulum|pandas)\b",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Inline:
    """The `details` of a task whose files are texts, by name, and not in a folder."""

    files: dict[str, str]


@dataclass(frozen=True)
class Stepped:
    """What scripts get in place of the real time and real chance."""

    #: Unix seconds, when the group's clock starts.
    start: float | None
    seed: int | None


@dataclass(frozen=True)
class ScriptRun:
    name: str
    finished: Finished
    #: What hub/tasks/scripts/inside/watch.py saw, as (kind, detail).
    events: list[tuple[str, str]]
    #: The shims that it started, each with its arguments.
    launches: list[list[str]]

    def details(self, kind: str) -> list[str]:
        return [detail for seen, detail in self.events if seen == kind]


class Workspace:
    """A private /tmp, home and copy of the task, whose scripts call one episode."""

    def __init__(
        self, rig: Rig, task: Task, harness_url: str, sid: str, stepped: Stepped | None = None
    ) -> None:
        self._rig, self._task, self._url, self._sid = rig, task, harness_url, sid
        self._stepped = stepped
        #: The task's scripts as they were laid out, by name.
        self.sources: dict[str, str] = {}
        self.root = Path(tempfile.mkdtemp(prefix="rollout-", dir=rig.scratch))
        self.home = self.root / PRIVATE[HOME]
        self._rewrites = rig.isolation.rewrites(self.root)
        self._config = self._configure()
        for name in PRIVATE.values():
            (self.root / name).mkdir()

    def lay_out(self) -> None:
        """Copy the task here with its placeholders filled. Its own files are never changed."""
        folder = self.root / PRIVATE[BUNDLE]
        for name, content in self._files():
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            target.chmod(0o755)
            if name.endswith(SCRIPT_SUFFIXES):
                self.sources[name] = content.decode(errors="replace")
        if self._task.variant:
            (folder / ".variant.json").write_text(json.dumps(asdict(self._task.variant)))
        for name in ("Desktop", "Documents", "Downloads"):
            (self.home / name).mkdir()
        if self._rig.isolation.has_judge:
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

    def fork(self, harness_url: str) -> "Workspace":
        """A copy for a forked episode. Whatever named this episode or these folders names those."""
        fork = Workspace(self._rig, self._task, harness_url, self._sid, self._stepped)
        fork.sources = self.sources
        changes = [
            (self._url.rpartition("/")[2].encode(), harness_url.rpartition("/")[2].encode()),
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
        seconds: float | None = None,
        elapsed: float = 0,
    ) -> ScriptRun:
        """`seconds` replaces the run's time limit. `elapsed` is how far stepped time has come."""
        argv = [in_command(self._fill(word), self._config) for word in command.argv]
        if argv[0] in ("python", "python3"):
            argv[0] = sys.executable
        processes = self._rig.processes
        argv = self._rig.isolation.confine(processes.limits.wrap(argv), self.root)
        config = json.dumps(self._config | self._time_and_chance(command, elapsed))
        env = {**self._environment(), "CUA_TASK": config, **(variables or {})}
        finished = processes.run(argv, env, self.home, linger=linger, seconds=seconds)
        events = [(kind, detail) for kind, detail in map(json.loads, self._take_log("events"))]
        launches = [line.split("\t") for line in self._take_log("launches")]
        return ScriptRun(command.name, finished, events, launches)

    def written_sids(self) -> set[str]:
        """The sids that scripts have left for each other, in files such as /tmp/task_web_sid."""
        files = (self.root / PRIVATE["/tmp"]).glob("*sid*")
        plain = (file for file in files if file.is_file() and not file.is_symlink())
        return {self._sid, *(file.read_text(errors="replace").strip() for file in plain)}

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def _fill(self, text: str, file: str = "") -> str:
        return fill(text, self._task.addresses, base=self._url, sid=self._sid, file=file)

    def _files(self) -> Iterator[tuple[str, bytes]]:
        if isinstance(self._task.details, Inline):
            for name, text in self._task.details.files.items():
                yield name, script_bytes(self._fill(text, name))
            return
        for name, source in (files_of(self._task.folder) | self._task.helpers).items():
            yield name, self._filled(name, source)

    def sources_after_setup(self) -> Iterator[str]:
        """The scripts but for the setup's own."""
        steps = self._task.setup
        own = {step.source if isinstance(step, Copy) else step.name for step in steps}
        own -= {self._task.reward.name}
        return (text for name, text in self.sources.items() if name not in own)

    def _time_and_chance(self, command: Command, elapsed: float) -> dict[str, Any]:
        if not self._stepped:
            return {}
        start, is_setup = self._stepped.start, command in self._task.setup
        # Stopping the clock takes as long as the rest of a reward's start, and few look at it.
        looks = is_setup or any(map(_IMPORTS_TIME.search, self.sources_after_setup()))
        return {
            "seed": f"{self._stepped.seed} {command.name}",
            "now": start + elapsed if looks and start is not None else None,
        }

    def _filled(self, name: str, source: Path) -> bytes:
        if self._task.kind == "module" or not name.endswith(_TEXT_SUFFIXES):
            return source.read_bytes()
        if not name.endswith(SCRIPT_SUFFIXES):
            return script_bytes(self._fill(source.read_bytes().decode(errors="surrogateescape")))
        text = self._fill(read_script(source), name)
        return script_bytes(in_command(text, self._config) if name.endswith(".sh") else text)

    def _seen(self, folder: str) -> str:
        return self._rewrites.get(folder, folder)

    def _configure(self) -> dict[str, Any]:
        url = urlsplit(self._url)
        return {
            "url": self._url,
            "host": url.hostname,
            "port": url.port or (443 if url.scheme == "https" else 80),
            "prefix": url.path,
            "sid": self._sid,
            "log": self._seen("/cua/log"),
            "bin": f"{self._seen(TOOLS)}/bin",
            "programs": [*SHIMS, "python", "python3"],
            "variables": ["CUA_TASK", "CUA_TASK_LOG", "PYTHONPATH"],
            "paths": self._rewrites,
            "keep": [str(self._rig.scratch), *self._rig.isolation.python_folders],
        }

    def _environment(self) -> dict[str, str]:
        options = self._rig.options
        env = {
            "PATH": f"{self._config['bin']}:/usr/local/bin:/usr/bin:/bin",
            "HOME": self._seen(HOME),
            "TMPDIR": self._seen("/tmp"),
            "USER": "user",
            "LANG": "C.UTF-8",
            "TZ": options.timezone,
            "NO_PROXY": self._config["host"],
            "PYTHONPATH": f"{self._seen(TOOLS)}/lib",
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUTF8": "1",
            # A state may hold half of an emoji, and printing that must not crash a reward.
            "PYTHONIOENCODING": "utf-8:backslashreplace",
            "PYTHONUNBUFFERED": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            # Each thread of a numerical library reserves memory that counts towards the limit.
            "OPENBLAS_NUM_THREADS": "1",
            "CUA_TASK_LOG": self._config["log"],
        }
        for app in self._task.apps:
            name = re.sub(r"\W", "_", app.upper())
            env[f"CUA_GYM_{name}_URL"] = f"{self._url}/{app}"
            env[f"CUA_GYM_{name}_HOST"] = f"{self._url.partition('://')[2]}/{app}"
        # Hardened scripts need a folder for sids, and a token: this one only gets a launch_url.
        if any(_TOKEN in text for text in self.sources.values()):
            env[_TOKEN] = "episode"
            env["UDA_GYM_HARNESS_STATE_DIR"] = self._seen("/tmp")
        return self._passed_variables() | env

    def _passed_variables(self) -> dict[str, str]:
        passed = ("LD_LIBRARY_PATH", *self._rig.options.pass_env)
        return {name: os.environ[name] for name in passed if name in os.environ}

    def _take_log(self, name: str) -> list[str]:
        path = self.real_path(f"/cua/log/{name}")
        if not path.is_file():
            return []
        text = path.read_text(encoding="utf-8", errors="replace")
        path.unlink()
        return text.split("\n")[:-1]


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
