"""Keeping the agent's code from ending a verifier that has imported it, with exit code 0."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hub.sandbox import Mount
from hub.tasks.formats.cua_swe.project import REPO, Project

_GUARDS = Mount(Path(__file__).with_name("inside") / "guard", "/cua/guard")


def guard_verifiers(project: Project, repo: Path) -> tuple[list[Mount], dict[str, str]]:
    """The mounts and variables for the verifiers of a patched copy, in which nothing has run."""
    path_of, unchanged = project.sandbox.path_of, list(_unchanged(project.original, repo))
    commands = [*(command for _, command in project.spec.verifiers), *project.scripts().values()]
    named = " ".join(map(str, commands))
    known = {
        "repo": path_of(Mount(repo, REPO)),
        "unchanged": unchanged,
        # Verifiers that the task keeps among the repo's own files.
        "checks": [name for name in unchanged if name in named],
    }
    facts = Mount(file := repo.with_name("guard.json"), "/cua/guard.json")
    file.write_text(json.dumps(known))
    return [_GUARDS, facts], {
        "CUA_SWE_GUARD": path_of(facts),
        "NODE_OPTIONS": f'--require "{path_of(_GUARDS)}/guard.cjs"',
        "PYTHONPATH": path_of(_GUARDS),
    }


def _unchanged(original: Path, copy: Path) -> Iterator[str]:
    """A copy keeps each file's time, until a patch replaces the file."""
    for folder, below, names in os.walk(original):
        below[:] = set(below) - {".git", "node_modules"}
        for name in (os.path.relpath(f"{folder}/{each}", original) for each in names):
            with suppress(OSError):
                if (original / name).lstat().st_mtime_ns == (copy / name).lstat().st_mtime_ns:
                    yield name
