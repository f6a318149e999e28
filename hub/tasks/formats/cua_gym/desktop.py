"""Loading a bundle that needs a desktop."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from hub.errors import BadInput, Skip
from hub.sandbox.shims import DESKTOP_PROGRAMS
from hub.sandbox.view import HOME
from hub.tasks.formats.cua_gym.spec import check_keys
from hub.tasks.formats.cua_gym.steps import Steps, in_bundle, python_script
from hub.tasks.formats.desktop.needs import needs_of
from hub.tasks.formats.desktop.plan import Plan
from hub.tasks.formats.desktop.reading import Uses
from hub.tasks.formats.desktop.task import DesktopTask
from hub.tasks.formats.hosted.scripts import Copy, ScriptedTask
from hub.tasks.formats.stage import Command
from hub.tasks.formats.task import Solution, Task, replaying
from hub.textfile import read_text

_READS_WINDOWS = re.compile(r"wmctrl|getwindow|getactivewindow|screenshot|['\"]search['\"]|Xlib")
#: Quicker than reading a script, which few web tasks then need.
_NAMES_A_PROGRAM = re.compile(rf"""['"/\n]({"|".join(DESKTOP_PROGRAMS)})(?: |['"](?!\s*:))""")
_IN_BACKGROUND = ("sh", "-c", '"$@" >/dev/null 2>&1 &', "sh")


@dataclass(frozen=True)
class DesktopSteps(Steps):
    """A `sleep` is left out, since each step waits for the programs that it starts."""

    ON_A_DESKTOP = True

    def before_reward(self) -> Iterator[Command]:
        steps = (self.spec.get("evaluator") or {}).get("postconfig") or []
        if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
            raise BadInput(f"{self.what}: 'postconfig' must be a list of steps, each an object")
        for step in steps:
            if step.get("type") not in ("execute", "command", "sleep"):
                raise Skip(f"its postconfig has a step of type {step.get('type')!r}")
            yield from (each for each in self._step(step) if isinstance(each, Command))

    def _step(self, step: dict[str, Any]) -> Iterator[Copy | Command]:
        parameters = step.get("parameters")
        if step.get("type") == "open" and isinstance(parameters, dict | None):
            check_keys(parameters or {}, ("path",), f"a step in {self.what}")
            if not isinstance(path := (parameters or step).get("path"), str):
                raise BadInput(f"{self.what}: an open step needs a 'path'")
            yield Command("open", ("xdg-open", re.sub("^~", HOME, path.strip())))
            return
        for each in super()._step(step):
            if isinstance(each, Copy) and each.target.startswith("/root/"):
                raise Skip(f"needs root, to write {each.target}")
            if isinstance(each, Command) and step["type"] == "launch":
                each = Command(each.name, (*_IN_BACKGROUND, *each.argv))
            yield each


def load_desktop(
    task: ScriptedTask,
    types: Iterable[str],
    steps: DesktopSteps,
    scripts: Mapping[str, str],
    files: Mapping[str, Path],
    *,
    needs_judge: bool,
) -> DesktopTask:
    """`task` has what every bundle has, and only its mock apps. `types` are all that it names."""
    setup, before, reward = tuple(steps.setup()), tuple(steps.before_reward()), steps.reward_file()
    commands = [step for step in setup if isinstance(step, Command)]
    in_setup, in_reward = _uses_of(setup, scripts), Uses()
    for command in before:
        in_reward.add_command(command.argv)
    # A reward may import its neighbours.
    own, unread = {Path(name).parts[0].removesuffix(".py") for name in scripts}, {reward}
    read: set[str] = set()
    while unread - read:
        read.add(name := min(unread - read))
        in_reward.add_script(name, scripts.get(name, ""))
        unread |= {n for n in scripts if Path(n).parts[0].removesuffix(".py") in in_reward.modules}
    in_setup.modules -= own
    in_reward.modules -= own
    opened = [command.argv[1] for command in commands if command.argv[0] == "xdg-open"]
    negatives = (name for name in files if re.fullmatch(r"negatives/[^/_][^/]*\.(py|json)", name))
    common: dict[str, Any] = {each.name: getattr(task, each.name) for each in fields(Task)} | {
        "kind": "desktop",
        "apps": tuple(dict.fromkeys((*types, *task.apps))),
        "golden": _solution("golden_patch.py", files),
        "oracle": _solution("oracle.json", files),
        "negatives": tuple(_solution(name, files) for name in negatives),
    }
    if steps.runs_in_place(setup):
        setup = tuple(map(in_bundle, commands))
    plan = Plan(
        source=task,
        setup=setup,
        before_reward=before,
        reward=python_script(reward),
        needs_judge=needs_judge,
        reads_windows=any(_READS_WINDOWS.search(scripts.get(name, "")) for name in read),
    )
    needs = needs_of(types, opened, in_setup, in_reward, has_apps=bool(task.apps))
    return DesktopTask(**common, plan=plan, needs=needs)


def opens_a_program(setup: Sequence[Copy | Command], scripts: Mapping[str, str]) -> bool:
    """Whether a setup that seemed to be a web task's starts a program of the desktop."""
    if not any(map(_NAMES_A_PROGRAM.search, scripts.values())):
        return False
    return not _uses_of(setup, scripts).commands.isdisjoint(DESKTOP_PROGRAMS)


def _uses_of(setup: Sequence[Copy | Command], scripts: Mapping[str, str]) -> Uses:
    sources = {Path(step.target).name: step.source for step in setup if isinstance(step, Copy)}
    uses = Uses()
    for command in (step for step in setup if isinstance(step, Command)):
        if (name := sources.get(command.name, command.name)) in scripts:
            uses.add_script(name, scripts[name])
        else:
            is_launch = command.argv[: len(_IN_BACKGROUND)] == _IN_BACKGROUND
            uses.add_command(command.argv[is_launch * len(_IN_BACKGROUND) :])
    return uses


def _solution(name: str, files: Mapping[str, Path]) -> Solution | None:
    """A script that writes the files, or a list of actions."""
    if name not in files:
        return None
    if name.endswith(".py"):
        return python_script(name)
    try:
        actions = json.loads(read_text(files[name]))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not valid JSON: {error}") from None
    if not isinstance(actions, list):
        raise BadInput(f"{name} must hold a list of actions")
    return replaying(actions, name)
