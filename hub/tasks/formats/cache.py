"""What an earlier listing found, kept in the user's cache folder so that the next one is quick.

Nothing here is stored data: an entry is used only by the very code that wrote it, for files that
have not changed, and any of it may be deleted.
"""

import fcntl
import hashlib
import os
import pickle
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from hub.cache import cache_folder

#: An entry that is not used for this long is removed.
_KEPT_SECONDS = 30 * 24 * 3600
_INDEX = ".index"

#: A file or a folder as it stands: it differs once anything in it has been written.
Stamp = tuple[object, ...]


def stamp_of(path: str | Path) -> Stamp:
    try:
        with os.scandir(path) as entries:
            return tuple(
                (
                    each.name,
                    stamp_of(each.path) if each.is_dir(follow_symlinks=False) else _stat(each),
                )
                for each in entries
            )
    except NotADirectoryError:
        return _stat(Path(path))
    except OSError:
        return (object(),)  # Equal to no other.


def _stat(file: os.DirEntry[str] | Path) -> Stamp:
    found = file.stat()
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns


class Entry:
    """The cache of one path. Its `folder` lasts as long as it is open, and longer after `keep`."""

    #: What was given to `keep`. If it is None, the folder is new and empty.
    found: Any = None
    folder: Path

    def __init__(self, home: Path, name: str, key: object, stack: ExitStack) -> None:
        self._home, self._name, self._key, self._stack = home, name, key, stack
        for self.folder in home.glob(f"{name}-*"):
            with suppress(Exception), ExitStack() as trial:
                trial.enter_context(_locked(self.folder, fcntl.LOCK_SH))
                with (self.folder / _INDEX).open("rb") as file:
                    if pickle.load(file) == key:
                        os.utime(self.folder)
                        self.found = pickle.load(file)
                        stack.push(trial.pop_all())
                        return
        self.start_afresh()

    def start_afresh(self) -> None:
        """Other runs may be using the old folder, so it is only marked for removal."""
        for old in self._home.iterdir():
            with suppress(OSError):
                if old.name.startswith(f"{self._name}-"):
                    (old / _INDEX).unlink(missing_ok=True)
                    _remove_if_unused(old)
                elif time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                    _remove_if_unused(old)
        self.found = None
        self.folder = Path(tempfile.mkdtemp(prefix=f"{self._name}-", dir=self._home))
        self._stack.callback(_remove_unless_kept, self.folder)
        self._stack.enter_context(_locked(self.folder, fcntl.LOCK_SH))

    def keep(self, found: object) -> None:
        with suppress(OSError):
            with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as draft:
                pickle.dump(self._key, draft)
                pickle.dump(found, draft)
            os.replace(draft.name, self.folder / _INDEX)


@contextmanager
def open_entry(path: Path, catalog: object, stack: ExitStack) -> Iterator[Entry]:
    """Other runs wait for this context, and then find what it kept. `stack` holds the folder."""
    name = hashlib.sha256(os.fsencode(path.absolute())).hexdigest()[:20]
    key = (_code_stamp(), catalog, None if path.is_dir() else stamp_of(path))
    with ExitStack() as turn:
        try:
            home = _cache_folder()
            (lock := home / name).mkdir(exist_ok=True)
            turn.enter_context(_locked(lock, fcntl.LOCK_EX))
            entry = Entry(home, name, key, stack)
        except (OSError, RuntimeError):
            # There is no home to write to, as in many containers. Listing is then only slower.
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="cua-tasks-"))
            entry = Entry(Path(scratch), name, key, stack)
        yield entry
        if not (entry.folder / _INDEX).exists():
            with suppress(OSError):
                (entry.folder.parent / name).rmdir()


def _cache_folder() -> Path:
    home = cache_folder() / "tasks"
    home.mkdir(0o700, parents=True, exist_ok=True)
    # An index is a pickle, which is as good as code.
    if (found := home.stat()).st_uid != os.getuid() or found.st_mode & 0o022:
        raise PermissionError(f"others can write to {home}")
    return home


@cache
def _code_stamp() -> Stamp:
    package = Path(__file__).parents[2]
    files = (
        *package.glob("tasks/formats/**/*.py"),
        *package.glob("tasks/*.py"),
        *package.glob("sandbox/*.py"),
    )
    return sys.version, *(_stat(file)[:2] for file in sorted(files))


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


def _remove_if_unused(folder: Path) -> None:
    with suppress(OSError), _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
        shutil.rmtree(folder, ignore_errors=True)


def _remove_unless_kept(folder: Path) -> None:
    if not (folder / _INDEX).exists():
        _remove_if_unused(folder)
