"""The secrets of the hardened protocol: one-time launch tokens, and the cookies that they buy."""

import hashlib
import secrets
import time
from contextlib import suppress
from typing import Literal

from hub.errors import Damaged
from hub.sessions.notes import Note, read_note
from hub.store.base import Key, Store

Kind = Literal["launch", "cookie"]


class _Ticket(Note, frozen=True, kw_only=True):
    app: str
    sid: str
    created: float

    @property
    def key(self) -> Key:
        return Key("", self.app, self.sid)


class Tickets:
    """Only hashes are stored, so a copy of the store opens nothing."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def issue(self, kind: Kind, key: Key) -> str:
        secret = secrets.token_hex(24)
        ticket = _Ticket(app=key.app, sid=key.sid, created=time.time())
        await self._store.put_note(kind, _hashed(secret), ticket.encode())
        return secret

    async def holder(self, kind: Kind, secret: str) -> Key | None:
        """The session that the secret opens, unless it has been deleted."""
        data = await self._store.get_note(kind, _hashed(secret))
        return None if data is None else await self._session_of(data)

    async def redeem(self, token: str) -> bool:
        """Use up a launch token. Of several callers at once, one succeeds."""
        return await self._store.take_note("launch", _hashed(token)) is not None

    async def drop_orphans(self) -> None:
        for kind in ("launch", "cookie"):
            for name, data in (await self._store.notes(kind)).items():
                with suppress(Damaged):
                    if await self._session_of(data) is None:
                        await self._store.take_note(kind, name)

    async def _session_of(self, data: bytes) -> Key | None:
        key = read_note(data, _Ticket, "a launch").key
        session = await self._store.load(key, use=False)
        return key if session and session.private else None


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
