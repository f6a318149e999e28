"""What a program in the sandbox is given, besides the system's own programs and Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hub.sandbox.doors import Door

#: Where a task's script finds its home, its own files, and the runner's helpers and log.
HOME = "/home/user"
BUNDLE = "/cua/bundle"
TOOLS = "/cua/tools"
LOG = "/cua/log"


class Mount(NamedTuple):
    #: None is an empty folder, which lasts as long as the program.
    source: Path | None
    seen: str
    writable: bool = False


@dataclass(frozen=True)
class View:
    mounts: Sequence[Mount]
    #: The source of one of the mounts.
    cwd: Path
    #: Its /tmp, and its home unless `env` names another.
    tmp: Path
    env: Mapping[str, str] = field(default_factory=dict)
    #: Files and folders to cover, should they lie among the system's or Python's.
    hidden: Sequence[Path] = ()
    #: All that it can reach from its own network.
    doors: Sequence[Door] = ()
    #: With the machine's network instead.
    online: bool = False
    #: Whether it may write outside its mounts. What it writes there ends with it.
    writable_root: bool = False
    #: The number that its user and group seem to have. With None, the runner's.
    uid: int | None = None
