"""The hub's side of the page runtime: a page opens, signals input, and saves."""

import time
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from hub.errors import DiskFull, Unavailable
from hub.sessions.audit import UNPROMPTED_CHANGE, Audit
from hub.sessions.episodes import Episodes
from hub.sessions.service import SessionRef, Sessions
from hub.settings import Settings
from hub.state import saves
from hub.state.codec import EMPTY
from hub.state.flags import Flag
from hub.state.report import changed_keys
from hub.state.saves import Page, Save
from hub.state.session import Session
from hub.store.base import BusyPage, Key
from hub.store.offload import sized_call

#: A busy page renews its signal. One that lets it lapse is frozen, or was killed.
LEASE_SECONDS = 5
#: How long a quiet signal is remembered, in case it has overtaken a busy one.
_QUIET_LEASE_SECONDS = 60
_NEXT_PAGE = "(next)"

REASONS = {
    Flag.STALE_WRITE: "refused a page that was opened before the harness last wrote",
    Flag.SEALED_WRITE: "refused a page's write, because the episode is sealed",
    Flag.SEED_DESTROYED: "refused a save that would have replaced the seed as the page loaded",
    Flag.LOST_WRITE: "a page could not deliver a save",
}


class PageAnswer(NamedTuple):
    session: Session
    #: The flag that says why the request was refused.
    refusal: Flag | None = None


class Pages:
    def __init__(
        self, sessions: Sessions, episodes: Episodes, audit: Audit, settings: Settings
    ) -> None:
        self._sessions = sessions
        self._episodes = episodes
        self._audit = audit
        self._saved = partial(
            saves.saved,
            settle=settings.baseline == "settled",
            max_depth=settings.max_depth,
            max_size=settings.max_body,
        )

    async def open(self, key: Key, page: Page, url: str, *, visit: bool) -> Session:
        # The page that this one replaces may still be delivering its last save.
        await self._sessions.quiet(key, _is_delivering)

        async def change(session: Session) -> Session:
            return saves.loaded(session, url, visit=visit, now=time.time())

        session = await self._sessions.update(key, change)
        if not session.settling:
            # Loading a page can now be work in itself, such as opening a message.
            await self._sessions.store.mark_page(key, page.id, 0, busy=True, lease=LEASE_SECONDS)
        await self._expect_page(key, expected=False)
        return session

    async def close(self, key: Key, page: Page, turn: int, *, has_successor: bool) -> None:
        if has_successor:
            await self._expect_page(key, expected=True)
        await self.mark_quiet(key, page, turn)

    async def _expect_page(self, key: Key, *, expected: bool) -> None:
        """Bridges the time between a page that follows a link and the page that it leads to."""
        store, turn = self._sessions.store, int(time.time() * 1000)
        await store.mark_page(key, _NEXT_PAGE, turn, busy=expected, lease=LEASE_SECONDS)

    async def mark_busy(self, key: Key, page: Page, turn: int, session: Session) -> None:
        """It counts as busy until it says otherwise, unless it is out of date and cannot save."""
        epoch = page.epoch if page.epoch == session.epoch else ""
        store = self._sessions.store
        await store.mark_page(key, page.id, turn, busy=True, lease=LEASE_SECONDS, epoch=epoch)

    async def mark_quiet(self, key: Key, page: Page, turn: int) -> None:
        store = self._sessions.store
        await store.mark_page(key, page.id, turn, busy=False, lease=_QUIET_LEASE_SECONDS)

    async def touch(self, key: Key, page: Page) -> PageAnswer:
        """The page has input, which ends settling."""

        async def change(session: Session) -> Session:
            ends = session.settling and session.epoch == page.epoch
            return replace(session, settling=False, landings=()) if ends else session

        session = await self._sessions.update(key, change)
        if session.epoch != page.epoch:
            return await self.refuse(key, Flag.STALE_WRITE)
        return PageAnswer(session)

    async def save(self, target: SessionRef, page: Page, save: Save, size: int) -> PageAnswer:
        key = target.key
        if save.resent and not await self._can_take_late(key, page, save):
            return PageAnswer(await self._sessions.store.load(key) or Session())
        try:
            before, answer = await self._apply(target, page, save, size)
        except (DiskFull, Unavailable):
            if save.touched:
                self._sessions.owed.add(key, page, save.number)
            raise
        if answer.refusal:
            return await self.refuse(key, answer.refusal)
        if save.unprompted and not answer.session.settling:
            await self._note_unprompted(target, before, answer.session)
        return answer

    async def _apply(
        self, target: SessionRef, page: Page, save: Save, size: int
    ) -> tuple[Session, PageAnswer]:
        """Returns the session as it was, too."""
        before, refusal = Session(), None

        async def change(session: Session) -> Session:
            nonlocal before, refusal
            before = session
            # Asked after the session is loaded: sealing then changes each session's stamp.
            if await self._episodes.is_sealed(target.key.episode):
                refusal = Flag.SEALED_WRITE
                return session
            if session.epoch != page.epoch:
                refusal = Flag.STALE_WRITE
                return session
            compares = session.settling or session.baseline is None
            default = await target.default() if compares else None
            after, taken = await sized_call(
                size + len(session.current or b""),
                lambda: self._saved(session, page, save, default=default),
            )
            refusal = None if taken else Flag.SEED_DESTROYED
            if not taken or after.current == session.state:
                return after
            action = "settle" if after.settling else "set_current"
            return replace(
                after, rev=session.rev + 1, time=time.time(), source="page", action=action
            )

        session = await self._sessions.update(target.key, change)
        return before, PageAnswer(session, refusal)

    async def _can_take_late(self, key: Key, page: Page, save: Save) -> bool:
        """Whether to apply a save that an earlier load left behind. Most arrived long ago."""
        if save.change is None:
            # The closing page's own request may still be on its way.
            await self._sessions.quiet(key, _is_delivering)
        session = await self._sessions.store.load(key) or Session()
        if session.epoch != page.epoch or saves.last_save(session, page) >= save.number:
            return False
        if save.change is None or saves.may_be_forgotten(session, page):
            await self.lost(key, page, save.number)
            return False
        return True

    async def _note_unprompted(self, target: SessionRef, before: Session, after: Session) -> None:
        old, new = before.state or EMPTY, after.state or EMPTY
        keys = await sized_call(len(old) + len(new), lambda: changed_keys(old, new, target.app))
        if keys:
            detail = f"the page changed {', '.join(keys)} with no input"
            await self._audit.record(target.key, UNPROMPTED_CHANGE, detail, cause=after.epoch)

    async def lost(self, key: Key, page: Page, number: int) -> None:
        """The page has given up on its save of that number, which may have arrived after all."""
        session = await self._sessions.store.load(key)
        missing = (
            session and session.epoch == page.epoch and saves.last_save(session, page) < number
        )
        if missing and not await self._episodes.is_sealed(key.episode):
            await self.refuse(key, Flag.LOST_WRITE)
            self._sessions.owed.write_off(key, page)

    async def refuse(self, key: Key, flag: Flag) -> PageAnswer:
        async def change(session: Session) -> Session:
            return saves.flagged(session, flag) if session.is_stored else session

        session = await self._sessions.update(key, change)
        await self._audit.record(key, flag, REASONS[flag], cause=session.epoch)
        return PageAnswer(session, flag)


def _is_delivering(busy: BusyPage) -> bool:
    """Whether a page that is loading should wait for this one."""
    return busy.page != _NEXT_PAGE and not busy.is_silent
