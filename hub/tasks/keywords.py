"""Reading the flags of `tasks run`, which are also the keywords of `Engine`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from hub.reports.exclusions import read_exclusions
from hub.sandbox.program import Limits
from hub.tasks.formats.selection import Selection
from hub.tasks.options import RunOptions, read_viewport

#: The keywords that choose tasks, and those that settle the private hub.
CHOOSING = ("app", "id", "difficulty", "split", "exclude", "shard")
HOSTING = ("apps", "catalog", "stand_in")
_LIMITS = {"script_timeout": "seconds", "script_memory": "memory", "script_output": "output"}


def selection_of(keywords: dict[str, Any]) -> Selection:
    def words(name: str) -> tuple[str, ...]:
        return tuple(word for each in several(keywords.get(name)) for word in each.split(","))

    exclude = keywords.get("exclude")
    return Selection(
        apps=words("app"),
        ids=several(keywords.get("id")),
        difficulties=words("difficulty"),
        splits=several(keywords.get("split")),
        excluded=read_exclusions(Path(exclude)) if exclude else frozenset(),
        shard=keywords.get("shard") or (1, 1),
    )


def options_of(**keywords: Any) -> RunOptions:
    """Those that are not named here are fields of `RunOptions`."""
    hosting = {name: several(keywords.pop(name, None)) for name in HOSTING}
    flags = [f"--{name.replace('_', '-')}={each}" for name in HOSTING for each in hosting[name]]
    limits = {field: keywords.pop(name) for name, field in _LIMITS.items() if name in keywords}
    viewport = keywords.get("viewport")
    keywords |= {
        name: Path(keywords[name]) for name in ("judge", "state_dir") if keywords.get(name)
    }
    keywords |= {
        "hub_flags": (*keywords.get("hub_flags", ()), *flags),
        "catalog": tuple(map(Path, hosting["catalog"])),
        "limits": replace(keywords.get("limits") or Limits(), **limits),
        "pass_env": several(keywords.get("pass_env")),
        "viewport": RunOptions.viewport if viewport is None else read_viewport(viewport),
        "viewport_is_given": viewport is not None,
    }
    return RunOptions(**keywords)


def several(value: Any) -> tuple[str, ...]:
    """What a flag that may be repeated stands for: nothing, one value or a list."""
    values = [value] if isinstance(value, str | os.PathLike) else value or ()
    return tuple(os.fspath(each) for each in values)
