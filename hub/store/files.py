"""The store for one process: a log file per session, in the state folder."""

import asyncio
import errno
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import IO

from hub.settings import Settings
from hub.state.session import Session
from hub.store import log, logfile
from hub.store.base import MAX_EVENTS, BusyPage, Key, Listing, Outdated, Upload
from hub.store.cache import Cache
from hub.store.folder import StateFolder, entries
from hub.store.listing import SessionIndex, scan_sessions
from hub.store.locks import Locks
from hub.store.names import drop_text, file_name, keep_text, text_of
from hub.store.offload import LARGE, sized_call
from hub.store.page_marks import PageMarks

_NOTE_CACHE_BYTES = 16 * 1024 * 1024
_NOTES_A_TURN = 200
_EVENT_FILE_BYTES = 2 * 1024 * 1024


class FileStore:
    def __init__(self, settings: Settings) -> None:
        self._folder = StateFolder(settings.state_dir, fsync=settings.fsync)
        self._history_bytes = settings.history_bytes
        # The other quarter of the cache holds /go replies.
        self._tails = Cache[Key, logfile.Tail](settings.cache_bytes * 3 // 4)
        self._notes = Cache[tuple[str, str], bytes](_NOTE_CACHE_BYTES)
        self._locks = Locks()
        self._marks = PageMarks()
        self._index = SessionIndex(self._folder)

    async def open(self) -> None:
        self._folder.claim()

    async def close(self) -> None:
        self._folder.release()

    async def check(self) -> None:
        self._folder.check()

    async def load(self, key: Key, *, use: bool = True) -> Session | None:
        tail = self._tails.get(key)
        if tail is None:
            async with self._locks(key):
                tail = await self._tail(key)
        if tail is None:
            return None
        # The file's time is when the session was last used.
        if use and (now := time.monotonic()) - tail.touched > 1:
            try:
                os.utime(self._folder.log(key))
            except FileNotFoundError:
                self._tails.drop(key)
                self._folder.check()
                return None
            except OSError:
                pass  # A read-only disk can still be read.
            tail.touched = now
            self._index.update(key, time.time())
        return tail.session

    def cached(self, key: Key) -> Session | None:
        return tail.session if (tail := self._tails.get(key)) else None

    async def commit(self, key: Key, previous: Session | None, session: Session) -> None:
        async with self._locks(key):
            tail = self._tails.get(key) or await self._tail(key)
            if (tail and tail.session.stamp) != (previous and previous.stamp):
                raise Outdated
            arguments = (self._folder, key, tail, session, self._history_bytes)
            try:
                with self._folder:
                    if self._folder.fsync or session.size > 2 * LARGE:
                        tail = await asyncio.to_thread(logfile.append, *arguments)
                    else:
                        tail = logfile.append(*arguments)
            except BaseException:
                self._tails.drop(key)
                raise
            self._tails.put(key, tail, session.size)
            self._index.update(key, time.time())

    async def _tail(self, key: Key) -> logfile.Tail | None:
        if tail := self._tails.get(key):
            return tail
        with self._folder:
            try:
                size = os.stat(self._folder.log(key)).st_size
            except FileNotFoundError:
                self._folder.check()
                return None
            # A state can be many times the size of its log.
            tail = await sized_call(size * 8, lambda: logfile.read_tail(self._folder, key))
        if tail:
            self._tails.put(key, tail, tail.session.size)
        return tail

    async def history(self, key: Key) -> Iterator[Session]:
        async with self._locks(key):
            with self._folder:
                records, _ = await asyncio.to_thread(logfile.read_records, self._folder, key)
        return log.replay(records, str(key))

    async def delete(self, key: Key) -> None:
        async with self._locks(key):
            self._tails.drop(key)
            self._marks.forget(key)
            with self._folder:
                self._folder.check()
                with suppress(FileNotFoundError):
                    os.unlink(self._folder.log(key))
                    self._folder.sync_entry(self._folder.log(key))
                self._index.update(key, None)
                _remove_tree(self._folder.uploads(key))
                drop_text(self._folder.app(key), key.sid)

    async def sessions(self, episode: str) -> list[Listing]:
        with self._folder:
            self._folder.check()
            if episode:
                return list(starmap(Listing, scan_sessions(self._folder, episode).items()))
            return await self._index.listings()

    async def delete_episode(self, episode: str) -> None:
        if not episode:
            raise ValueError("the hub's own namespace is not an episode")
        for listing in await self.sessions(episode):
            await self.delete(listing.key)
        with self._folder:
            _remove_tree(self._folder.episode(episode))

    async def put_upload(self, key: Key, name: str, content: IO[bytes]) -> None:
        await self.put_uploads(key, {name: content})

    async def put_uploads(self, key: Key, files: Mapping[str, IO[bytes]]) -> None:
        def write() -> None:
            self._folder.make(folder := self._folder.uploads(key))
            writers = {}
            for name, content in files.items():
                keep_text(folder, name)
                writers[f"{folder}/{file_name(name)}"] = partial(shutil.copyfileobj, content)
            self._folder.replace_all(writers)

        async with self._locks(key):
            with self._folder:
                await asyncio.to_thread(write)

    async def get_upload(self, key: Key, name: str) -> Path | None:
        path = Path(self._folder.uploads(key), file_name(name))
        if path.is_file():
            return path
        self._folder.check()
        return None

    async def uploads(self, key: Key) -> list[Upload]:
        folder = self._folder.uploads(key)
        with self._folder:
            files = [(file.name, file.stat()) for file in entries(folder) if "." not in file.name]
            return sorted(Upload(text_of(folder, n), s.st_size, s.st_mtime) for n, s in files)

    async def share_uploads(self, source: Key, target: Key) -> None:
        with self._folder:
            for file in entries(self._folder.uploads(source)):
                if not file.name.startswith("."):
                    self._folder.make(folder := self._folder.uploads(target))
                    with suppress(FileNotFoundError):
                        os.unlink(f"{folder}/{file.name}")
                    os.link(file.path, f"{folder}/{file.name}")
                    self._folder.sync_entry(f"{folder}/{file.name}")

    async def put_note(self, kind: str, name: str, value: bytes, *, replace: bool = True) -> None:
        if not replace and await self.get_note(kind, name) is not None:
            return
        folder = self._folder.notes(kind)
        with self._folder:
            self._folder.make(folder)
            keep_text(folder, name)
            self._folder.replace(f"{folder}/{file_name(name)}", lambda file: file.write(value))
        self._notes.put((kind, name), value, len(value))

    async def get_note(self, kind: str, name: str) -> bytes | None:
        if (value := self._notes.get((kind, name))) is not None:
            return value
        with self._folder:
            try:
                value = Path(self._folder.notes(kind), file_name(name)).read_bytes()
            except FileNotFoundError:
                self._folder.check()
                return None
        self._notes.put((kind, name), value, len(value))
        return value

    async def take_note(self, kind: str, name: str) -> bytes | None:
        if (value := await self.get_note(kind, name)) is not None:
            folder = self._folder.notes(kind)
            self._notes.drop((kind, name))
            with self._folder:
                os.unlink(path := f"{folder}/{file_name(name)}")
                self._folder.sync_entry(path)
                drop_text(folder, name)
        return value

    async def notes(self, kind: str) -> dict[str, bytes]:
        folder = self._folder.notes(kind)

        def names() -> list[str]:
            self._folder.check()
            found = []
            for file in entries(folder):
                if "." not in file.name:
                    with suppress(FileNotFoundError):
                        found.append(text_of(folder, file.name))
            return found

        with self._folder:
            listed = await asyncio.to_thread(names)
        notes = {}
        for count, name in enumerate(listed, 1):
            if (value := await self.get_note(kind, name)) is not None:
                notes[name] = value
            if count % _NOTES_A_TURN == 0:
                await asyncio.sleep(0)
        return notes

    async def add_event(self, episode: str, event: bytes) -> None:
        with self._folder:
            self._folder.make(self._folder.episode(episode))
            with open(self._events_file(episode), "ab") as file:
                # The leading newline ends a line that a crash left unfinished.
                file.write(b"\n%b\x1e\n" % event)
                size = file.tell()
            if size > _EVENT_FILE_BYTES:
                kept = b"".join(b"%b\x1e\n" % event for event in await self.events(episode))
                self._folder.replace(self._events_file(episode), lambda file: file.write(kept))

    async def events(self, episode: str) -> list[bytes]:
        with self._folder:
            try:
                lines = Path(self._events_file(episode)).read_bytes().split(b"\n")
            except FileNotFoundError:
                self._folder.check()
                return []
        return [line[:-1] for line in lines if line.endswith(b"\x1e")][-MAX_EVENTS:]

    def _events_file(self, episode: str) -> str:
        return f"{self._folder.episode(episode)}/hub.events"

    async def mark_page(
        self, key: Key, page: str, turn: int, *, busy: bool, lease: float, epoch: str = ""
    ) -> None:
        self._marks.mark(key, page, turn, busy=busy, lease=lease, epoch=epoch)

    async def busy_pages(self, key: Key) -> list[BusyPage]:
        return self._marks.busy(key)


def _remove_tree(path: str) -> None:
    """A write in another thread can add or rename a file meanwhile."""
    while os.path.lexists(path):
        try:
            shutil.rmtree(path)
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENOTEMPTY):
                raise
