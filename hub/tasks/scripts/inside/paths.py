"""Without a sandbox, sends /tmp and the home folders to a rollout's own.

Python's paths are changed where they are used, not in the source: there, the same text may be
data in a seed, or the answer that a reward expects. Uses nothing but the standard library.
"""

from __future__ import annotations

import builtins
import io
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module, machinery

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ONE_PATH = ("open", "stat", "lstat", "access", "listdir", "scandir", "mkdir", "rmdir", "remove",
             "unlink", "chdir", "chmod", "chown", "utime", "readlink", "truncate", "statvfs",
             "listxattr", "getxattr", "setxattr")  # fmt: skip
_TWO_PATHS = ("rename", "replace", "link", "symlink")
_KEYWORDS = ("file", "path", "src", "dst", "database")

_folders: dict[str, str] = {}
_kept: list[str] = []


def _under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")


def _moved(path: str, folders: Mapping[str, str], kept: Sequence[str]) -> str:
    if not any(_under(path, folder) for folder in kept):
        for folder, private in folders.items():
            if _under(path, folder):
                return private + path[len(folder) :]
    return path


def moved(path: Any) -> Any:
    if not isinstance(path, str | bytes | os.PathLike):
        return path
    text = os.fsdecode(path)
    new = _moved(text, _folders, _kept)
    return path if new == text else os.fsencode(new) if isinstance(path, bytes) else new


def in_command(text: str, config: Mapping[str, Any]) -> str:
    """A command or a shell script, using the private folders and the shims."""
    programs = "|".join(map(re.escape, config["programs"]))
    text = re.sub(
        rf"(?<![\w./-])/(?:usr/(?:local/)?|snap/)?bin/({programs})(?![\w.-])", r"\1", text
    )
    return re.sub(
        r"(?<![\w./~}$:-])/[\w./+@-]+",
        lambda match: _moved(match[0], config["paths"], config["keep"]),
        text,
    )


def redirect(folders: Mapping[str, str], kept: Sequence[str]) -> None:
    """`kept` are real folders that may lie under a redirected one, such as Python's own."""
    _folders.update(folders)
    _kept.extend(kept)
    for name in (*_ONE_PATH, *_TWO_PATHS):
        if original := getattr(os, name, None):
            wrapper = _redirected(original, slice(2 if name in _TWO_PATHS else 1))
            setattr(os, name, wrapper)
            for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
                if original in able:
                    able.add(wrapper)
    targets: list[tuple[Any, str]] = [(builtins, "open"), (io, "open"), (io, "open_code")]
    with suppress(ImportError):
        targets.append((import_module("_sqlite3"), "connect"))
    for module, name in targets:
        setattr(module, name, _redirected(getattr(module, name), slice(1)))

    # The import system goes to the operating system directly.
    loader: Any = machinery.SourceFileLoader
    for name in ("get_data", "path_stats"):
        setattr(loader, name, _redirected(getattr(loader, name), slice(1, 2)))
    sys.path_hooks[:] = [_redirected(hook, slice(1)) for hook in sys.path_hooks]


def _redirected(original: Callable[..., Any], which: slice) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        changed = list(args)
        changed[which] = map(moved, args[which])
        named = {key: moved(value) if key in _KEYWORDS else value for key, value in kwargs.items()}
        return original(*changed, **named)

    return call
