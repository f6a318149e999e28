"""The `config` and `evaluator` of a bundle: what its setup runs, and which file is its reward."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from hub.errors import BadInput, Skip
from hub.sandbox.shims import DESKTOP_PROGRAMS
from hub.sandbox.view import BUNDLE, HOME
from hub.tasks.formats.cua_gym.spec import check_keys
from hub.tasks.formats.hosted.scripts import Copy
from hub.tasks.formats.stage import Command
from hub.tasks.sources import SCRIPT_SUFFIXES

_PRIVATE_FOLDERS = (f"{HOME}/", "/root/", "/tmp/")
_PARAMETERS = ("command", "files", "urls_to_open")


def python_script(name: str) -> Command:
    return Command(name, ("python3", f"{BUNDLE}/{name}"))


def in_bundle(command: Command) -> Command:
    """The command, started in the task's own folder and not in the home."""
    return Command(command.name, ("sh", "-c", f'cd {BUNDLE} && exec "$@"', "sh", *command.argv))


class NeedsDesktop(Skip):
    """The task is no web task."""


@dataclass(frozen=True)
class Steps:
    ON_A_DESKTOP: ClassVar = False

    #: The name of the file that `spec` was read from.
    what: str
    spec: Mapping[str, Any]
    files: Collection[str]

    def reward_file(self) -> str:
        evaluator = self.spec.get("evaluator") or {}
        if not isinstance(evaluator, dict):
            raise BadInput(f"{self.what}: 'evaluator' must be an object")
        check_keys(evaluator, ("type", "url", "postconfig"), f"the evaluator in {self.what}")
        has_steps = evaluator.get("postconfig") and not self.ON_A_DESKTOP
        if evaluator.get("type", "python") != "python" or has_steps:
            raise Skip("its evaluator is more than a Python script")
        return self._file(evaluator.get("url") or "reward.py")

    def setup(self) -> Iterator[Copy | Command]:
        config = self.spec.get("config") or []
        if not isinstance(config, list) or not all(isinstance(step, dict) for step in config):
            raise BadInput(f"{self.what}: 'config' must be a list of steps, each an object")
        if not config and "initial_setup.py" in self.files:
            yield python_script("initial_setup.py")
        for step in config:
            yield from self._step(step)

    def runs_in_place(self, setup: Collection[Copy | Command]) -> bool:
        """Whether the setup downloads nothing, and names a script as if it were in its folder."""
        commands = [step for step in setup if isinstance(step, Command)]
        words = (word for step in commands for part in step.argv for word in (part, *part.split()))
        names = {posixpath.normpath(word.strip("'\";")) for word in words}
        scripts = (name for name in self.files if name.endswith(SCRIPT_SUFFIXES))
        # A step that spells out the folder finds its own way there.
        if len(commands) < len(setup) or any(BUNDLE in name for name in names):
            return False
        return not names.isdisjoint(scripts)

    def _step(self, step: dict[str, Any]) -> Iterator[Copy | Command]:
        parameters = step.get("parameters") or {}
        if not isinstance(parameters, dict):
            raise BadInput(f"{self.what}: a step's 'parameters' must be an object")
        kind, parameters = step.get("type"), step | parameters
        check_keys(parameters, ("type", "parameters", *_PARAMETERS), f"a step in {self.what}")
        if kind == "download":
            yield from self._copies(parameters.get("files"))
        elif kind in ("execute", "command", "launch"):
            yield self._command(parameters.get("command"))
        elif kind == "chrome_open_tabs" and isinstance(parameters.get("urls_to_open"), list):
            yield self._command(["google-chrome", *parameters["urls_to_open"]])
        elif kind == "open":
            raise NeedsDesktop(f"needs a desktop (it opens {parameters.get('path')})")
        elif not isinstance(kind, str):
            raise BadInput(f"{self.what}: each step needs a 'type'")
        elif kind not in ("sleep", "activate_window"):
            raise Skip(f"has a step of type {kind!r}, which the runner does not know")

    def _file(self, url: object) -> str:
        if not isinstance(url, str) or not url:
            raise BadInput(f"{self.what}: each file needs a 'url', such as ./initial_setup.py")
        if url.startswith("oss://"):
            # CUA-Gym's generator uploads the folder's files, and names the copies.
            parts = url.strip().split("/")
            endings = ("/".join(parts[start:]) for start in range(3, len(parts)))
            if found := next((name for name in endings if name in self.files), None):
                return found
        if re.match(r"(?!file:)\w+://", url):
            raise Skip(f"needs a file from outside the bundle ({url})")
        name = posixpath.normpath(url.strip().replace("\\", "/"))
        if name.startswith(("/", "../", "file:")):
            raise BadInput(f"{self.what}: {url} points outside the bundle")
        if name not in self.files:
            raise BadInput(f"{self.what} names {url}, which is not in the bundle")
        return name

    def _copies(self, entries: object) -> Iterator[Copy]:
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise BadInput(f"{self.what}: a download step needs 'files', a list of {{url, path}}")
        for entry in entries:
            check_keys(entry, ("url", "path"), f"a download in {self.what}")
            source, path = self._file(entry.get("url")), entry.get("path")
            if not isinstance(path, str) or not path or "\0" in path:
                raise BadInput(f"{self.what}: {source} needs a 'path' to be copied to")
            target = posixpath.normpath(posixpath.join(HOME, path.strip().removeprefix("~/")))
            if not target.startswith(_PRIVATE_FOLDERS):
                raise BadInput(f"{self.what}: {path} points outside {HOME}, /root and /tmp")
            yield Copy(source, target)

    def _command(self, command: object) -> Command:
        argv: tuple[str, ...]
        if isinstance(command, str) and command.strip():
            argv, words = ("sh", "-c", command), command.split()
        elif isinstance(command, list) and command and all(type(w) in (str, int) for w in command):
            argv = tuple(words := list(map(str, command)))
        else:
            raise BadInput(f"{self.what}: a step's 'command' must be a string or a list of strings")
        names = [posixpath.basename(word.strip("'\"")) for word in words]
        if names[0] in DESKTOP_PROGRAMS and not self.ON_A_DESKTOP:
            raise NeedsDesktop(f"needs a desktop ({names[0]})")
        script = next((name for name in names if name.endswith(SCRIPT_SUFFIXES)), names[0])
        return Command(script, argv)
