"""Loading OSWorker: OSWorld's configs in one tree, and CUA-Gym's scripts in another."""

import json
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hub.errors import BadInput, HubError, Skip
from hub.tasks.formats.cua_gym.bundle import check_source, imports_judge, with_apps
from hub.tasks.formats.cua_gym.mock_host import main_host, with_placeholders
from hub.tasks.formats.cua_gym.spec import check_keys, read_object, text_at
from hub.tasks.formats.cua_gym.steps import Steps, python_script
from hub.tasks.formats.cua_gym.task import FullScreenTask
from hub.tasks.formats.hosted.scripts import Copy
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.stage import Command, Solver
from hub.tasks.formats.task import Task
from hub.tasks.sources import SCRIPT_SUFFIXES, files_of, is_clutter, read_script
from hub.textfile import read_text

NAME = "osworker"
FORM = "OSWorker's OSWorker/examples/<domain>/<id>.json, with osworker_cache/ in a folder above"

_CACHE = "osworker_cache"
#: It sets up the network of OSWorker's virtual machine.
_BRIDGE = "_cua_gym_vm_bridge.sh"
_KEYS = ("id", "instruction", "difficulty", "config", "evaluator")


@dataclass(frozen=True, kw_only=True)
class OSWorkerTask(FullScreenTask):
    """Its `folder` is the one in the cache."""

    GIVING_UP_SCORES_0 = True

    config: Path
    #: Where its scripts expect the apps.
    host: str = ""

    def files(self, fill: Callable[[str, str], str]) -> Iterator[tuple[str, bytes]]:
        return super().files(lambda text, name: fill(with_placeholders(text, self.host), name))

    def parts(self, judge: Path | None) -> dict[str, str | Path]:
        return {**super().parts(judge), self.config.name: self.config}


@dataclass(frozen=True)
class _Steps(Steps):
    def _step(self, step: dict[str, Any]) -> Iterator[Copy | Command]:
        if step.get("type") == "upload_cache_file":
            match step.get("parameters"):
                case {"files": [*files]} if all(isinstance(each, dict) for each in files):
                    wanted = (each for each in files if each.get("local_path") != _BRIDGE)
                    yield from self._copies([self._as_download(each) for each in wanted])
                case _:
                    raise BadInput(f"{self.what}: an upload needs 'files', a list of objects")
        elif _BRIDGE not in json.dumps(step):
            yield from super()._step(step)

    def _as_download(self, upload: dict[str, Any]) -> dict[str, Any]:
        if not upload.get("local_path"):
            raise BadInput(f"{self.what}: each file of an upload needs a 'local_path'")
        return {"url": upload["local_path"], "path": upload.get("path")}

    def reward(self) -> Command:
        """The step of `postconfig` that prints the score, named for the file that it runs."""
        after = self.spec["evaluator"].get("postconfig")
        steps = list(replace(self, spec={"config": after}).setup()) if after else []
        copies = (step for step in (*self.setup(), *steps) if isinstance(step, Copy))
        sources = {posixpath.basename(copy.target): copy.source for copy in copies}
        match steps:
            case [Command(name, argv)] if name in sources:
                return Command(sources[name], argv)
        raise Skip("its postconfig is not one step that runs an uploaded reward")


def finds(path: Path) -> bool:
    """The cache is taken too, so that its folders do not pass for bundles with no task.json."""
    if path.name == _CACHE:
        return True
    return path.parent.name == "examples" and path.parent.parent.name == "OSWorker"


def load(path: Path, listing: Listing) -> list[Task]:
    if path.name == _CACHE:
        return []
    cache = next((each / _CACHE for each in path.parents if (each / _CACHE).is_dir()), None)
    configs = (file for file in sorted(path.glob("*.json")) if not is_clutter(file.name))
    return [_load(config, cache or path / _CACHE, listing) for config in configs]


def _load(config: Path, cache: Path, listing: Listing) -> Task:
    what, tags = config.name, {"domain": config.parent.name}
    folder = cache / config.stem
    task = OSWorkerTask(id=config.stem, folder=folder, kind=NAME, config=config, tags=tags)
    try:
        spec = read_object(read_text(config), what)
        check_keys(spec, _KEYS, what)
        task = replace(
            task,
            instruction=text_at(spec, "instruction", what),
            difficulty=text_at(spec, "difficulty", what).lower() or None,
        )
        if not task.instruction:
            raise BadInput(f"{what} has no 'instruction'")
        if not isinstance(evaluator := spec.get("evaluator"), dict) or "func" not in evaluator:
            raise BadInput(f"{what} has no 'evaluator' with a 'func'")
        if evaluator["func"] != "cua_gym_reward":
            raise Skip(f"is scored by OSWorld's own code ({evaluator['func']})")
        if not folder.is_dir():
            raise Skip(f"needs {_CACHE}/{task.id}, from OSWorker's separate download")
        return _with_scripts(task, spec, listing)
    except HubError as problem:
        return replace(task, problem=problem)
    except OSError as error:
        return replace(task, problem=BadInput(f"cannot read {error.filename}: {error.strerror}"))


def _with_scripts(task: OSWorkerTask, spec: dict[str, Any], listing: Listing) -> Task:
    files = files_of(task.folder)
    names = [name for name in files if name.endswith(SCRIPT_SUFFIXES) and name != _BRIDGE]
    scripts = {name: read_script(files[name]) for name in names}
    host = main_host("\n".join(scripts.values()))
    scripts = {name: with_placeholders(text, host) for name, text in scripts.items()}
    config = with_placeholders(json.dumps(spec.get("config")), host)
    steps = _Steps(task.config.name, spec | {"config": json.loads(config)}, files)
    setup, reward = tuple(steps.setup()), steps.reward()
    for step in setup:
        if isinstance(step, Copy) and step.source.endswith(".py"):
            check_source(step.source, scripts[step.source])
    task = replace(
        task,
        host=host,
        instruction=with_placeholders(task.instruction, host),
        setup=setup,
        reward=reward,
        needs_judge=imports_judge(scripts.get(reward.name, "")) and "reward_judge.py" not in files,
        golden=python_script("golden_patch.py") if "golden_patch.py" in files else None,
        oracle=Solver("oracle.py", files["oracle.py"]) if "oracle.py" in files else None,
    )
    # `app_type` is no guide: tasks on the web alone have `libreoffice_calc` there.
    return with_apps(task, scripts, config, [], listing)
