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
from functools import cache
from importlib import import_module, machinery

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ONE_PATH = ("open", "stat", "lstat", "access", "listdir", "mkdir", "rmdir", "remove",
             "unlink", "chdir", "chmod", "chown", "utime", "readlink", "truncate", "statvfs",
             "listxattr", "getxattr", "setxattr")  # fmt: skip
_TWO_PATHS = ("rename", "replace", "link", "symlink")
_KEYWORDS = ("file", "path", "src", "dst", "database")
_PROGRAM = r"(?<![\w./-])/(?:usr/(?:local/)?|snap/)?bin/([\w.-]+)"
_PATH = r"(?<![\w./~}$:-])/[\w./+@-]+"
PATTERNS = (_PROGRAM, _PATH)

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


def _as_seen(path: Any) -> Any:
    """The reverse of `moved`: a script must get back the paths that it would in a sandbox."""
    text = os.fsdecode(path)
    seen = _moved(text, {private: folder for folder, private in _folders.items()}, ())
    return os.fsencode(seen) if isinstance(path, bytes) else seen


class _Entry:
    """An `os.DirEntry` whose path starts as the script wrote it."""

    def __init__(self, entry: os.DirEntry[Any]) -> None:
        self._entry, self.path = entry, _as_seen(entry.path)

    def __fspath__(self) -> Any:
        return self.path

    def __getattr__(self, name: str) -> Any:
        return getattr(self._entry, name)


class _Entries:
    def __init__(self, entries: Any) -> None:
        self._entries, self.close = entries, entries.close

    def __iter__(self) -> _Entries:
        return self

    def __next__(self) -> _Entry:
        return _Entry(next(self._entries))

    def __enter__(self) -> _Entries:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def in_command(text: str, config: Mapping[str, Any]) -> str:
    """A command or a shell script, using the private folders and the shims."""
    text = re.sub(
        _PROGRAM, lambda path: path[1] if path[1] in config["programs"] else path[0], text
    )
    return re.sub(_PATH, lambda path: _moved(path[0], config["paths"], config["keep"]), text)


def redirect(folders: Mapping[str, str], kept: Sequence[str]) -> None:
    """`kept` are real folders that may lie under a redirected one, such as Python's own."""
    _folders.update(folders)
    _kept.extend(kept)
    install()
    if home := os.environ.get("HOME"):
        os.environ["HOME"] = _as_seen(home)
        # Other programs are not redirected, so they inherit the real one.
        os.putenv("HOME", home)


@cache
def install() -> None:
    """It changes no path until `redirect` is called."""
    for name in (*_ONE_PATH, *_TWO_PATHS):
        if original := getattr(os, name, None):
            wrapper = _redirected(original, slice(2 if name in _TWO_PATHS else 1))
            setattr(os, name, wrapper)
            for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
                if original in able:
                    able.add(wrapper)
    _hide_private_folders()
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


def _hide_private_folders() -> None:
    scandir = os.scandir

    def scan(path: Any = None) -> Any:
        real = moved(path)
        return scandir(path) if real is path else _Entries(scandir(real))

    def reporting(original: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args, **kwargs: _as_seen(original(*args, **kwargs))

    wrappers = {name: reporting(getattr(os, name)) for name in ("getcwd", "getcwdb", "readlink")}
    vars(os).update(wrappers, scandir=scan)
    os.supports_fd.add(scan)


def _redirected(original: Callable[..., Any], which: slice) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        changed = list(args)
        changed[which] = map(moved, args[which])
        named = {key: moved(value) if key in _KEYWORDS else value for key, value in kwargs.items()}
        return original(*changed, **named)

    return call
