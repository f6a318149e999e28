"""The session of an app with logic on the server: its current state is a world that input moves."""

import time
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from hub.errors import NotFound
from hub.sessions.episodes import Episodes
from hub.sessions.service import SessionRef, Sessions
from hub.state import codec
from hub.state.flags import Flag
from hub.state.saves import Page, last_save
from hub.state.session import Session

_PAGES_REMEMBERED = 8


class Input(msgspec.Struct, frozen=True):
    #: Counts from 1 in each page load, so that an input that is sent again applies once.
    number: int
    input: Any


async def world_of(session: Session, target: SessionRef) -> bytes:
    if world := session.state or await target.default():
        return world
    raise NotFound("this session has no world yet: set its state first")


async def apply_input(
    sessions: Sessions,
    episodes: Episodes,
    target: SessionRef,
    page: Page,
    sent: Input,
    act: Callable[[bytes, bytes], Awaitable[bytes]],
) -> tuple[Session, Flag | None]:
    """The session after the input, and the flag that says why if it was refused."""
    refusal = None

    async def change(session: Session) -> Session:
        nonlocal refusal
        if sent.number <= last_save(session, page):
            return session
        # Asked after the session is loaded: sealing then changes each session's stamp.
        if await episodes.is_sealed(target.key.episode):
            refusal = Flag.SEALED_WRITE
            return session
        if session.epoch != page.epoch:
            refusal = Flag.STALE_WRITE
            return session
        world = await world_of(session, target)
        others = [entry for entry in session.saves if entry[0] != page.id]
        return replace(
            session,
            baseline=session.baseline or world,
            current=await act(world, codec.dumps(sent.input)),
            # Even if nothing changed: a page sees the number, and must learn nothing from it.
            rev=session.rev + 1,
            time=time.time(),
            source="page",
            action="act",
            settling=False,
            landings=(),
            saves=(*others[-_PAGES_REMEMBERED:], (page.id, sent.number)),
        )

    return await sessions.update(target.key, change), refusal
