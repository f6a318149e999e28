"""The admin token: the operator's, or a generated one that the hubs on one store share."""

import asyncio
import hashlib
import hmac
import secrets
from contextlib import suppress

from hub.errors import HubError
from hub.sessions.notes import Note, read_note
from hub.store.base import Store

_KIND = "secret"
_FIRST = "admin"
_RESTORE_SECONDS = 0.5


class _Token(Note, frozen=True, kw_only=True):
    token: str


class AdminToken:
    """A Redis can lose its data while hubs run. They then put their token back.

    A hub that starts before they do makes another one, and from then on all hubs accept both.
    """

    def __init__(self, store: Store, chosen: str | None, *, shared: bool) -> None:
        self._store = store
        self._is_shared = shared and not chosen
        self.value = chosen or ""

    async def open(self) -> None:
        """Of several hubs that start at once, the first one's token stands."""
        self.value = self.value or await self._offer(_FIRST, secrets.token_hex(24))

    async def accepts(self, sent: bytes) -> bool:
        if hmac.compare_digest(sent, self.value.encode()):
            return True
        if self._is_shared:
            for name in (_FIRST, _name_of(sent)):
                if (stored := await self._read(name)) and hmac.compare_digest(
                    sent, stored.encode()
                ):
                    return True
        return False

    async def keep_stored(self) -> None:
        """Runs for the life of the hub."""
        while self._is_shared:
            await asyncio.sleep(_RESTORE_SECONDS)
            with suppress(HubError):
                if await self._offer(_FIRST, self.value) != self.value:
                    await self._offer(_name_of(self.value.encode()), self.value)

    async def _offer(self, name: str, token: str) -> str:
        """The token of this name, which is `token` if there was none."""
        if stored := await self._read(name):
            return stored
        await self._store.put_note(_KIND, name, _Token(token=token).encode(), replace=False)
        return await self._read(name) or token

    async def _read(self, name: str) -> str | None:
        data = await self._store.get_note(_KIND, name)
        return None if data is None else read_note(data, _Token, "the admin token").token


def _name_of(token: bytes) -> str:
    return hashlib.sha256(token).hexdigest()
