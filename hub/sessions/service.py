"""Reading and writing sessions: one change at a time, each a revision."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from functools import partial
from typing import IO, NamedTuple

from msgspec.structs import replace

from hub.catalog import App
from hub.errors import NotFound
from hub.sessions.episodes import Episodes
from hub.sessions.history import revision
from hub.sessions.owed import OwedSaves
from hub.settings import Settings
from hub.state.actions import HarnessWrite, apply_command, needs_default, new_epoch, read_command
from hub.state.limits import Measured, check_values
from hub.state.session import Session, new_id
from hub.store.base import BusyPage, Key, Outdated, Store
from hub.store.locks import Locks
from hub.store.offload import sized_call

#: How long a read waits for a page that has had input to finish saving.
QUIET_SECONDS = 2
_POLL_SECONDS = 0.01

_NEW = Session()


class SessionRef(NamedTuple):
    """A session, and the rules that hold for it."""

    key: Key
    app: App
    legacy: bool
    default: Callable[[], Awaitable[bytes | None]]


class Sessions:
    def __init__(self, store: Store, settings: Settings, episodes: Episodes | None = None) -> None:
        self.store = store
        self.locks = Locks()
        self.owed = OwedSaves(store)
        self._settings = settings
        self._adding_to = episodes.adding_to if episodes else nullcontext

    async def update(self, key: Key, change: Callable[[Session], Awaitable[Session]]) -> Session:
        """Store what `change` makes of the session, or nothing if it returns its argument.

        It is called again if another hub wrote meanwhile. An unknown sid is given as `Session()`.
        """
        async with self.locks(key):
            while True:
                stored = await self.store.load(key)
                before = stored or _NEW
                after = await change(before)
                if after is before:
                    return before
                after = replace(after, stamp=new_id(), epoch=after.epoch or new_id())
                try:
                    if stored is None:
                        async with self._adding_to(key.episode):
                            await self.store.commit(key, None, after)
                    else:
                        await self.store.commit(key, stored, after)
                except Outdated:
                    continue
                return after

    async def read_write(self, key: Key, body: bytes) -> HarnessWrite:
        """Parse and check the body of a harness's write to this session."""
        settings, like = self._settings, None
        if (last := self.store.cached(key)) and last.depth and last.source == "harness":
            like = Measured(last.current or b"", last.depth)

        def read() -> HarnessWrite:
            check_values(body, settings.max_body, "the body")
            return read_command(body, settings.max_depth, like)

        return await sized_call(len(body), read)

    async def write(
        self,
        target: SessionRef,
        command: HarnessWrite,
        *,
        admit: Callable[[Session], object] | None = None,
        private: bool = False,
    ) -> Session:
        """A harness's write. `admit` sees the stored session first, and raises to refuse."""
        if command.action == "delete":
            await self.delete(target.key)
            return _NEW
        if command.merge or command.action in ("patch", "set_initial"):
            # These keep the current state, so it has to have the last click in it.
            await self.quiet(target.key)

        async def change(session: Session) -> Session:
            if admit:
                admit(session)
            if command.action == "reset" and session.baseline is None:
                return session
            after = await self._apply(target, session, command)
            return replace(
                after,
                rev=session.rev + 1,
                time=time.time(),
                action=command.action,
                epoch=new_id(),
                depth=command.depth if after.current is command.state else 0,
                private=session.private or private,
            )

        return await self.update(target.key, change)

    async def _apply(self, target: SessionRef, session: Session, command: HarnessWrite) -> Session:
        if command.action == "restore":
            if not session.is_stored:
                raise NotFound(f"there is no {target.key}, so it has no revisions")
            past = await revision(self.store, target.key, command.rev)
            return new_epoch(session, past.baseline, past.current)
        default = await target.default() if needs_default(session, command) else None
        apply = partial(
            apply_command,
            session,
            command,
            default=default,
            legacy=target.app.legacy if target.legacy else None,
            max_depth=self._settings.max_depth,
            max_size=self._settings.max_body,
        )
        if command.action == "patch":
            # However small it is, it can copy a lot.
            return await asyncio.to_thread(apply)
        size = len(session.state or default or b"") + len(command.state)
        return await sized_call(size, apply) if command.merge else apply()

    async def upload(self, key: Key, files: Mapping[str, IO[bytes]]) -> None:
        """Store all of the files, or none."""
        await self.ensure(key)
        async with self._adding_to(key.episode):
            await self.store.put_uploads(key, files)

    async def ensure(self, key: Key) -> None:
        """Uploads need a session, so that they are listed, forked and expired with it."""

        async def change(session: Session) -> Session:
            return session if session.is_stored else Session(time=time.time())

        await self.update(key, change)

    async def delete(self, key: Key) -> None:
        async with self.locks(key):
            await self.store.delete(key)

    async def quiet(self, key: Key, counts: Callable[[BusyPage], bool] = lambda _: True) -> bool:
        """Wait for the session's pages to save. False if one is still busy after the limit."""
        deadline = time.monotonic() + QUIET_SECONDS
        while await self._is_busy(key, counts) or await self.owed.any(key):
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(_POLL_SECONDS)
        return True

    async def _is_busy(self, key: Key, counts: Callable[[BusyPage], bool]) -> bool:
        """A page that fell silent may hold unsaved work, until a harness's write outdates that."""
        if not (pages := list(filter(counts, await self.store.busy_pages(key)))):
            return False
        if not all(page.is_silent for page in pages):
            return True
        session = await self.store.load(key, use=False) or _NEW
        return any(page.epoch == session.epoch for page in pages)
