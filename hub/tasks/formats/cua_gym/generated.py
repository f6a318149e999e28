"""Loading what CUA-Gym's generator writes, and the community's sets: a bundle with config.json."""

import re
from dataclasses import replace
from pathlib import Path

from hub.errors import BadInput
from hub.tasks.formats.cua_gym.bundle import load_bundle
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.task import Task
from hub.textfile import read_text

NAME = "generated"
FORM = "a folder with CUA-Gym's config.json"


def finds(path: Path) -> bool:
    """Other programs have a config.json too, and a set of tasks may lie under one."""
    if not (path / "config.json").is_file() or (path / "task.json").exists():
        return False
    if any((path / name).exists() for name in ("reward.py", "initial_setup.py")):
        return True
    try:
        text = read_text(path / "config.json")
    except BadInput:
        return False
    return all(re.search(rf'"(task_)?{key}"\s*:', text) for key in ("instruction", "evaluator"))


def load(path: Path, listing: Listing) -> list[Task]:
    return [replace(load_bundle(path, listing, "config.json"), kind=NAME)]
