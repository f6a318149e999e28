"""Loading a bundle: a folder with task.json and scripts, in the CUA-Gym dataset's form."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hub.catalog import app_name
from hub.errors import BadInput, HubError
from hub.tasks.formats import hosted
from hub.tasks.model import BUNDLE, HOME, Command, Copy, Skip, Solver, Task
from hub.tasks.scripts.addresses import builds_addresses, find_addresses, mentioned_apps
from hub.tasks.scripts.programs import DESKTOP_PROGRAMS, is_desktop_type
from hub.tasks.scripts.sources import SCRIPT_SUFFIXES, defines, files_of, parse, read_script
from hub.textfile import read_text

NAME = "bundle"
FORM = "a folder with task.json"
set_up = hosted.set_up

_PRIVATE_FOLDERS = (f"{HOME}/", "/root/", "/tmp/")
_IMPORTS_JUDGE = re.compile(
    r"""^[^#\n]*(\b(from|import)\s+reward_judge\b|['"/]reward_judge(\.py)?['"])""", re.MULTILINE
)


def finds(path: Path) -> bool:
    return any((path / name).exists() for name in ("task.json", "reward.py", "initial_setup.py"))


def load(path: Path, known: Mapping[str, str]) -> list[Task]:
    return [load_bundle(path, known)]


def load_bundle(folder: Path, known: Mapping[str, str]) -> Task:
    """Never raises: what keeps the task from running is its `problem`."""
    task = Task(id=folder.resolve().name, folder=folder)
    try:
        spec = _read_spec(folder / "task.json")
        declared = _declared_apps(spec, known)
        task = replace(
            task,
            id=_text(spec, "id") or _text(spec, "task_id") or task.id,
            difficulty=_text(spec, "difficulty").lower() or None,
            apps=tuple(name for name in declared if name != "mock_websites"),
        )
        files = files_of(folder)
        scripts = {n: read_script(p) for n, p in files.items() if n.endswith(SCRIPT_SUFFIXES)}
        task = _with_apps(task, spec, scripts, declared, known)
        return _with_scripts(task, spec, scripts, files)
    except HubError as problem:
        return replace(task, problem=problem)
    except OSError as error:
        return replace(task, problem=BadInput(f"cannot read {error.filename}: {error.strerror}"))


def _read_spec(path: Path) -> dict[str, Any]:
    try:
        spec = json.loads(read_text(path), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"task.json is not valid JSON: {error}") from None
    if not isinstance(spec, dict):
        raise BadInput("task.json must hold one object")
    return spec


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    for key, value in pairs:
        if found[key] != value:
            raise BadInput(f"task.json gives {key!r} two different values")
    return found


def _text(spec: dict[str, Any], key: str) -> str:
    value = spec.get(key)
    if isinstance(value, list | dict | bool):
        raise BadInput(f"task.json: {key!r} must be a string")
    return "" if value is None else str(value).strip()


def _declared_apps(spec: dict[str, Any], known: Mapping[str, str]) -> list[str]:
    value = spec.get("app_type")
    names = map(str, value) if isinstance(value, list) else _text(spec, "app_type").split(",")
    return [known.get(name, name) for name in map(app_name, names) if name]


def _with_apps(
    task: Task,
    spec: dict[str, Any],
    scripts: dict[str, str],
    declared: list[str],
    known: Mapping[str, str],
) -> Task:
    if desktop := [name for name in declared if name not in known and is_desktop_type(name)]:
        raise Skip(f"needs a desktop ({', '.join(desktop)})")
    web_apps = [name for name in declared if name in known]
    steps = json.dumps(spec.get("config"))
    addresses = find_addresses(scripts | {"task.json": steps}, web_apps, known)
    apps = list(addresses.named)
    text = "\n".join(scripts.values())
    if builds_addresses(text):
        apps += web_apps or mentioned_apps(text, known)
    elif not (apps or web_apps or "mock_websites" in declared):
        raise Skip(f"needs a desktop ({', '.join(declared) or 'its scripts name no web app'})")
    return replace(task, apps=tuple(dict.fromkeys(apps or web_apps)), addresses=addresses)


def _with_scripts(
    task: Task, spec: dict[str, Any], scripts: dict[str, str], files: dict[str, Path]
) -> Task:
    instruction = _text(spec, "instruction") or _text(spec, "task_instruction")
    if not instruction:
        raise BadInput("task.json has no 'instruction'")
    setup = tuple(_steps(spec, files))
    reward = _reward_file(spec, files)
    copied = [step.source for step in setup if isinstance(step, Copy)]
    for name in (*copied, reward):
        if name.endswith(".py") and not parse(name, scripts[name]).body and "__init__" not in name:
            raise BadInput(f"{name} is empty")
    negatives = [name for name in scripts if re.fullmatch(r"negatives/[^/_][^/]*\.py", name)]
    source = scripts.get(reward, "")
    return replace(
        task,
        instruction=instruction,
        setup=setup,
        reward=_python(reward),
        labels_score=bool(re.search(r"reward\s*:", source, re.IGNORECASE)),
        needs_judge=bool(_IMPORTS_JUDGE.search(source)) and "reward_judge.py" not in files,
        golden=_python("golden_patch.py") if "golden_patch.py" in files else None,
        oracle=Solver("oracle.py", files["oracle.py"]) if "oracle.py" in files else None,
        negatives=tuple(
            Solver(name, files[name]) if defines(name, scripts[name], "solve") else _python(name)
            for name in negatives
        ),
    )


def _python(name: str) -> Command:
    return Command(name, ("python3", f"{BUNDLE}/{name}"))


def _reward_file(spec: dict[str, Any], files: dict[str, Path]) -> str:
    evaluator = spec.get("evaluator") or {}
    if not isinstance(evaluator, dict):
        raise BadInput("task.json: 'evaluator' must be an object")
    if evaluator.get("type", "python") != "python" or evaluator.get("postconfig"):
        raise Skip("its evaluator is more than a Python script")
    return _bundle_file(evaluator.get("url") or "reward.py", files)


def _bundle_file(url: object, files: dict[str, Path]) -> str:
    if not isinstance(url, str) or not url:
        raise BadInput("task.json: each file needs a 'url', such as ./initial_setup.py")
    if re.match(r"(?!file:)\w+://", url):
        raise Skip(f"needs a file from outside the bundle ({url})")
    name = posixpath.normpath(url.strip().replace("\\", "/"))
    if name.startswith(("/", "../", "file:")):
        raise BadInput(f"task.json: {url} points outside the bundle")
    if name not in files:
        raise BadInput(f"task.json names {url}, which is not in the bundle")
    return name


def _steps(spec: dict[str, Any], files: dict[str, Path]) -> Iterator[Copy | Command]:
    config = spec.get("config") or []
    if not isinstance(config, list) or not all(isinstance(step, dict) for step in config):
        raise BadInput("task.json: 'config' must be a list of steps, each an object")
    if not config and "initial_setup.py" in files:
        yield _python("initial_setup.py")
    for step in config:
        parameters = step.get("parameters") or {}
        if not isinstance(parameters, dict):
            raise BadInput("task.json: a step's 'parameters' must be an object")
        kind, parameters = step.get("type"), step | parameters
        if kind == "download":
            yield from _copies(parameters.get("files"), files)
        elif kind in ("execute", "command", "launch"):
            yield _command(parameters.get("command"))
        elif kind == "chrome_open_tabs" and isinstance(parameters.get("urls_to_open"), list):
            yield _command(["google-chrome", *parameters["urls_to_open"]])
        elif kind == "open":
            raise Skip(f"needs a desktop (it opens {parameters.get('path')})")
        elif not isinstance(kind, str):
            raise BadInput("task.json: each step needs a 'type'")
        elif kind not in ("sleep", "activate_window"):
            raise Skip(f"has a step of type {kind!r}, which the runner does not know")


def _copies(entries: object, files: dict[str, Path]) -> Iterator[Copy]:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise BadInput("task.json: a download step needs 'files', a list of {url, path}")
    for entry in entries:
        source, path = _bundle_file(entry.get("url"), files), entry.get("path")
        if not isinstance(path, str) or not path or "\0" in path:
            raise BadInput(f"task.json: {source} needs a 'path' to be copied to")
        target = posixpath.normpath(posixpath.join(HOME, path.strip().removeprefix("~/")))
        if not target.startswith(_PRIVATE_FOLDERS):
            raise BadInput(f"task.json: {path} points outside {HOME}, /root and /tmp")
        yield Copy(source, target)


def _command(command: object) -> Command:
    argv: tuple[str, ...]
    if isinstance(command, str) and command.strip():
        argv, words = ("sh", "-c", command), command.split()
    elif isinstance(command, list) and command and all(type(w) in (str, int) for w in command):
        argv = tuple(words := list(map(str, command)))
    else:
        raise BadInput("task.json: a step's 'command' must be a string or a list of strings")
    names = [posixpath.basename(word.strip("'\"")) for word in words]
    if names[0] in DESKTOP_PROGRAMS:
        raise Skip(f"needs a desktop ({names[0]})")
    return Command(next((name for name in names if name.endswith(SCRIPT_SUFFIXES)), names[0]), argv)
