"""All that a score depends on besides the agent's actions, so that two runs can be told apart."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from hub.errors import BadInput
from hub.reports.fingerprints import APP, ASIDE, Fingerprint
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions
from hub.tasks.sources import entries_of, is_aside, own_entries


def settings_of(options: RunOptions) -> dict[str, Any]:
    """By flag. Time limits of scripts and pages are left out: raising one is a way to resume."""
    return {
        "timezone": options.timezone,
        "clock": options.clock,
        "seed": options.seed,
        "viewport": "x".join(map(str, options.viewport)),
        "time": options.time,
        "tick": options.tick if options.time == "stepped" else None,
        "max-steps": options.max_steps,
        "condition": options.condition,
        "agent-timeout": options.agent_timeout,
        "catalog": " ".join(map(_digest_of_path, options.catalog)) or None,
    }


def fingerprints_of(
    tasks: Iterable[Task], builds: Mapping[str, str], judge: Path | None
) -> dict[str, Fingerprint]:
    """By id, for the tasks that can run. `builds` says which build of each app is served."""
    # A module's variants share their files.
    digest_of_path, digest_of_aside = cache(_digest_of_path), cache(_digest_of_aside)
    found = {}
    for task in (each for each in tasks if not each.problem):
        sources = {"its instruction": task.instruction, **task.parts(judge)}
        parts = {
            name: digest_of_path(part) if isinstance(part, Path) else _digest(part)
            for name, part in sources.items()
        }
        if any(part == task.folder / name for name, part in sources.items()):
            parts[ASIDE] = digest_of_aside(task.folder)
        found[task.id] = parts | {APP + app: builds[app] for app in task.apps if app in builds}
    return found


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def _digest_of_aside(folder: Path) -> str:
    """Of the files that `entries_of` passes over, at any depth."""

    def below(folder: Path, aside: bool) -> Iterator[Path]:
        for path in own_entries(folder):
            if path.is_dir() and not path.is_symlink():
                yield from below(path, aside or is_aside(path.name))
            elif aside or is_aside(path.name):
                yield path

    try:
        paths = list(below(folder, False))
    except OSError as error:
        raise BadInput(f"cannot read {error.filename}: {error.strerror}") from None
    return _digest(repr([(str(path.relative_to(folder)), _digest_of_path(path)) for path in paths]))


def _digest_of_path(path: Path) -> str:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
        if path.is_symlink() or not path.is_dir():
            return _digest(os.readlink(path) if path.is_symlink() else "")
        return _digest(repr([(each.name, _digest_of_path(each)) for each in entries_of(path)]))
    except OSError as error:
        raise BadInput(f"cannot read {error.filename}: {error.strerror}") from None
