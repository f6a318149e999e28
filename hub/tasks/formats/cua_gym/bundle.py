"""Loading a bundle: a folder with task.json and scripts, in the CUA-Gym dataset's form."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hub.catalog import app_name
from hub.errors import BadInput, HubError
from hub.sandbox.shims import is_desktop_type
from hub.tasks.formats.cua_gym.desktop import DesktopSteps, load_desktop, opens_a_program
from hub.tasks.formats.cua_gym.spec import check_keys, read_object, text_at
from hub.tasks.formats.cua_gym.steps import NeedsDesktop, Steps, in_bundle, python_script
from hub.tasks.formats.cua_gym.task import CuaGymTask
from hub.tasks.formats.hosted.addresses import builds_addresses, find_addresses, mentioned_apps
from hub.tasks.formats.hosted.scripts import Copy
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.own_settings import with_settings
from hub.tasks.formats.stage import Command, Solver
from hub.tasks.formats.task import SecondCopy, Task
from hub.tasks.sources import SCRIPT_SUFFIXES, defines, files_of, parse, read_script
from hub.textfile import read_text

NAME = "bundle"
FORM = "a folder with task.json"

_KEYS = ("id", "task_id", "instruction", "task_instruction", "app_type", "difficulty", "config",
         "evaluator", "clock", "viewport", "max_steps")  # fmt: skip
_IMPORTS_JUDGE = re.compile(
    r"""^[^#\n]*(\b(from|import)\s+reward_judge\b|['"/]reward_judge(\.py)?['"])""", re.MULTILINE
)


def finds(path: Path) -> bool:
    """A library of Python's may have a reward.py too."""
    has_reward = (path / "reward.py").exists() and not (path / "__init__.py").exists()
    return has_reward or any((path / name).exists() for name in ("task.json", "initial_setup.py"))


def load(path: Path, listing: Listing) -> list[Task]:
    return [load_bundle(path, listing)]


def load_bundle(folder: Path, listing: Listing, what: str = "task.json") -> Task:
    """`what` is the file that describes it. Never raises: a fault is the task's `problem`."""
    task = CuaGymTask(id=folder.resolve().name, folder=folder, kind=NAME)
    known = listing.apps
    try:
        spec = read_object(read_text(folder / what), what)
        task = replace(
            task, id=text_at(spec, "id", what) or text_at(spec, "task_id", what) or task.id
        )
        if spec.get("schema_version") == 2 and "apps" in spec and "evaluator" not in spec:
            raise SecondCopy("is written for another runner (schema_version 2): use its NeMo row")
        check_keys(spec, _KEYS, what)
        declared = _declared_apps(spec, what, known)
        task = replace(
            task,
            instruction=text_at(spec, "instruction", what)
            or text_at(spec, "task_instruction", what),
            difficulty=text_at(spec, "difficulty", what).lower() or None,
            apps=tuple(name for name in declared if name != "mock_websites"),
        )
        task, files = with_settings(task, spec), files_of(folder)
        scripts = {n: read_script(p) for n, p in files.items() if n.endswith(SCRIPT_SUFFIXES)}
        config = json.dumps(spec.get("config"))
        with suppress(NeedsDesktop):
            if not any(name not in known and is_desktop_type(name) for name in declared):
                task = with_apps(task, scripts, config, declared, listing)
                _check_instruction(task, what)
                web = _with_scripts(task, Steps(what, spec, files), scripts, files)
                if not opens_a_program(web.setup, scripts):
                    return web
        types, hosted = task.apps, replace(task, apps=())
        with suppress(NeedsDesktop):
            hosted = with_apps(task, scripts, config, declared, listing)
        _check_instruction(task, what)
        steps = DesktopSteps(what, spec, files)
        source = scripts.get(steps.reward_file(), "")
        check_source(steps.reward_file(), source)
        needs_judge = imports_judge(source) and "reward_judge.py" not in files
        return load_desktop(hosted, types, steps, scripts, files, needs_judge=needs_judge)
    except HubError as problem:
        return replace(task, problem=problem)
    except OSError as error:
        return replace(task, problem=BadInput(f"cannot read {error.filename}: {error.strerror}"))


def with_apps(
    task: CuaGymTask,
    scripts: dict[str, str],
    steps: str,
    declared: list[str],
    listing: Listing,
) -> CuaGymTask:
    """The task with the apps that its scripts and the text of its `steps` call."""
    known = listing.apps
    web_apps = [name for name in declared if name in known]
    addresses = find_addresses(scripts | {"": steps}, web_apps, known, listing.ports)
    apps = list(addresses.named)
    text = "\n".join(scripts.values())
    if builds_addresses(text):
        apps += web_apps or mentioned_apps(text, known)
    elif not (apps or web_apps or "mock_websites" in declared):
        raise NeedsDesktop(
            f"needs a desktop ({', '.join(declared) or 'its scripts name no web app'})"
        )
    return replace(task, apps=tuple(dict.fromkeys(apps or web_apps)), addresses=addresses)


def check_source(name: str, text: str) -> None:
    if not parse(name, text).body and "__init__" not in name:
        raise BadInput(f"{name} is empty")


def imports_judge(source: str) -> bool:
    return "reward_judge" in source and bool(_IMPORTS_JUDGE.search(source))


def _check_instruction(task: Task, what: str) -> None:
    if not task.instruction:
        raise BadInput(f"{what} has no 'instruction'")


def _declared_apps(spec: dict[str, Any], what: str, known: Mapping[str, str]) -> list[str]:
    value = spec.get("app_type")
    names = value if isinstance(value, list) else text_at(spec, "app_type", what).split(",")
    return [known.get(name, name) for name in map(app_name, map(str, names)) if name]


def _with_scripts(
    task: CuaGymTask, steps: Steps, scripts: dict[str, str], files: dict[str, Path]
) -> CuaGymTask:
    setup, reward = tuple(steps.setup()), steps.reward_file()
    in_place = steps.runs_in_place(setup)

    def placed(command: Command) -> Command:
        return in_bundle(command) if in_place else command

    for name in (*(step.source if isinstance(step, Copy) else step.name for step in setup), reward):
        if name.endswith(".py") and name in scripts:
            check_source(name, scripts[name])
    negatives = [name for name in scripts if re.fullmatch(r"negatives/[^/_][^/]*\.py", name)]
    source = scripts.get(reward, "")
    return replace(
        task,
        setup=tuple(step if isinstance(step, Copy) else placed(step) for step in setup),
        reward=placed(python_script(reward)),
        needs_judge=imports_judge(source) and "reward_judge.py" not in files,
        golden=placed(python_script("golden_patch.py")) if "golden_patch.py" in files else None,
        oracle=Solver("oracle.py", files["oracle.py"]) if "oracle.py" in files else None,
        negatives=tuple(
            Solver(name, files[name])
            if defines(name, scripts[name], "solve")
            else placed(python_script(name))
            for name in negatives
        ),
    )
