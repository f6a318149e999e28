"""The state folder: who owns it, what goes where, and how a file is written safely."""

import errno
import fcntl
import os
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import IO

from filelock import FileLock, Timeout

from hub.errors import NO_SPACE, Conflict, Damaged, DiskFull, Unavailable
from hub.store.base import Key
from hub.store.names import file_name

FORMAT = b"cua-hub state folder 1\n"

Writer = Callable[[IO[bytes]], object]

# Network file systems have no full sync.
_UNSUPPORTED = (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL)


class StateFolder:
    """As a context manager, turns a failure of the disk into an error that names the cause."""

    def __init__(self, path: Path, *, fsync: bool) -> None:
        self.root = os.path.abspath(path)
        self.fsync = fsync
        self._lock = FileLock(f"{self.root}/hub.lock", thread_local=False)
        self._format = f"{self.root}/hub.format"
        self._identity: tuple[int, int] | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if not isinstance(error, OSError):
            return
        if error.errno in NO_SPACE:
            raise DiskFull("the disk of the state folder is full: free some space") from error
        if self._identity is not None:
            self.check()
        raise Unavailable(f"cannot use the state folder {self.root}: {error.strerror}") from error

    def claim(self) -> None:
        with self:
            os.makedirs(self.root, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                raise Conflict(
                    f"another hub is using {self.root}: stop it, or choose another --state-dir"
                ) from None
            if not os.path.exists(self._format):
                self.replace(self._format, lambda file: file.write(FORMAT))
            if Path(self._format).read_bytes() != FORMAT:
                self._lock.release()
                raise Damaged(f"{self.root} was made by a newer release: upgrade cua-hub")
            self._identity = self._identify()

    def release(self) -> None:
        self._lock.release()

    def check(self) -> None:
        """A missing file means "unknown" only while the folder itself is still ours."""
        if self._identify() != self._identity:
            raise Unavailable(f"the state folder {self.root} was removed: restart the hub")

    def _identify(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self._format)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def episode(self, episode: str) -> str:
        return f"{self.root}/_episodes/{file_name(episode)}" if episode else self.root

    def app(self, key: Key) -> str:
        return f"{self.episode(key.episode)}/{file_name(key.app)}"

    def log(self, key: Key) -> str:
        return f"{self.app(key)}/{file_name(key.sid)}.log"

    def uploads(self, key: Key) -> str:
        return f"{self.app(key)}/{file_name(key.sid)}.files"

    def notes(self, kind: str) -> str:
        return f"{self.root}/_notes/{file_name(kind)}"

    def make(self, folder: str) -> None:
        self.check()
        if not os.path.isdir(folder):
            self.make(os.path.dirname(folder))
            os.makedirs(folder, exist_ok=True)
            self.sync_entry(folder)

    def replace(self, path: str, write: Writer) -> None:
        """Write a whole file: a reader sees the old one or the new one."""
        self.replace_all({path: write})

    def replace_all(self, files: Mapping[str, Writer]) -> None:
        """No file takes its place until the disk has had room for all."""
        drafts = {path: f"{os.path.dirname(path)}/.{secrets.token_hex(8)}.tmp" for path in files}
        try:
            for path, write in files.items():
                with open(drafts[path], "wb") as file:
                    write(file)
                    file.flush()
                    self.sync(file.fileno())
            for path, draft in drafts.items():
                os.replace(draft, path)
        except BaseException:
            for draft in drafts.values():
                with suppress(OSError):
                    os.unlink(draft)
            raise
        for path in files:
            self.sync_entry(path)

    def sync(self, descriptor: int) -> None:
        """With --fsync, wait until the file would survive a power cut."""
        if not self.fsync:
            return
        # On macOS, fsync leaves the data in the drive's own cache.
        if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
            try:
                fcntl.fcntl(descriptor, full_sync)
                return
            except OSError as error:
                if error.errno not in _UNSUPPORTED:
                    raise
        os.fsync(descriptor)

    def sync_entry(self, path: str) -> None:
        """A new or removed name lasts only once its folder is synced too."""
        if self.fsync:
            descriptor = os.open(os.path.dirname(path), os.O_RDONLY)
            try:
                self.sync(descriptor)
            finally:
                os.close(descriptor)


def entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return list(found)
    except FileNotFoundError:
        return []
