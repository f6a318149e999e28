"""The secrets of the hardened protocol: one-time launch tokens, and the cookies that they buy."""

import hashlib
import secrets
import time
from typing import Literal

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

    async def redeem(self, token: str) -> Key | None:
        return _key(await self._store.take_note("launch", _hashed(token)))

    async def holder(self, cookie: str) -> Key | None:
        return _key(await self._store.get_note("cookie", _hashed(cookie)))

    async def drop_orphans(self) -> None:
        for kind in ("launch", "cookie"):
            for name, data in (await self._store.notes(kind)).items():
                key = _key(data)
                if key is None or await self._store.load(key, use=False) is None:
                    await self._store.take_note(kind, name)


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _key(data: bytes | None) -> Key | None:
    return None if data is None else read_note(data, _Ticket, "a launch").key
