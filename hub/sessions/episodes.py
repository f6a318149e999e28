"""Episodes: private namespaces of sessions, each with a harness key and a page key."""

import hmac
import logging
import re
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import msgspec
from msgspec.structs import asdict, replace

from hub.errors import Damaged, DiskFull, NotFound
from hub.sessions.notes import Note, read_note
from hub.settings import Compat, clock_start
from hub.store.base import Store

logger = logging.getLogger("hub")

#: Finds any episode's harness key or page key. All have one length, so each can replace another.
EPISODE_KEY = re.compile(rb"[hp]-[0-9a-f]{16}-[0-9a-f]{32}")

_KIND = "episode"
_KEY = re.compile(r"([hp])-([0-9a-f]{16})-[0-9a-f]{32}")


class EpisodeOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out is the hub's own setting."""

    compat: Compat | None = None
    # Python's parser takes any character between the date and the time.
    clock: Annotated[str, msgspec.Meta(pattern="^[ -~]*$")] | None = None
    timezone: str | None = None
    seed: int | None = None
    ttl: Annotated[float, msgspec.Meta(ge=0)] | None = None


class Episode(Note, frozen=True, kw_only=True):
    id: str
    harness_key: str
    page_key: str
    created: float
    options: EpisodeOptions
    parent: str | None = None
    sealed: bool = False
    #: Being filled or emptied: nobody sees it, and expiry clears up if a crash leaves it so.
    hidden: bool = False

    def summary(self) -> dict[str, object]:
        facts = {"id": self.id, "created": self.created, "parent": self.parent}
        return {**facts, "sealed": self.sealed, **asdict(self.options)}


def new_episode(options: EpisodeOptions, parent: str | None = None) -> Episode:
    clock_start(options.clock, options.timezone)
    name = secrets.token_hex(8)
    return Episode(
        id=name,
        harness_key=f"h-{name}-{secrets.token_hex(16)}",
        page_key=f"p-{name}-{secrets.token_hex(16)}",
        created=time.time(),
        options=options,
        parent=parent,
    )


class Episodes:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def put(self, episode: Episode) -> None:
        await self._store.put_note(_KIND, episode.id, episode.encode())

    async def find(self, name: str) -> Episode | None:
        data = await self._store.get_note(_KIND, name)
        episode = None if data is None else read_note(data, Episode, f"episode {name}")
        return None if episode is None or episode.hidden else episode

    async def get(self, name: str) -> Episode:
        if episode := await self.find(name):
            return episode
        raise NotFound(f"there is no episode {name!r}: it may have been deleted, or have expired")

    async def unlock(self, key: str) -> Episode:
        """The episode that has this harness key or page key."""
        if (match := _KEY.fullmatch(key)) and (episode := await self.find(match[2])):
            expected = episode.harness_key if match[1] == "h" else episode.page_key
            if hmac.compare_digest(key, expected):
                return episode
        raise NotFound("no episode has this URL: it may have been deleted, or have expired")

    async def is_sealed(self, name: str) -> bool:
        return bool(name) and (await self.get(name)).sealed

    async def all(self) -> list[Episode]:
        """Hidden ones too, the newest first. One that cannot be read must not hide the rest."""
        found = []
        for name, data in (await self._store.notes(_KIND)).items():
            try:
                found.append(read_note(data, Episode, f"episode {name}"))
            except Damaged as error:
                logger.error(str(error))
        return sorted(found, key=lambda episode: episode.created, reverse=True)

    async def delete(self, episode: Episode) -> None:
        """It is hidden first, so that nobody reads an episode that is half gone."""
        try:
            await self.put(replace(episode, hidden=True))
        except DiskFull:
            # Removing its record hides it too, and needs no room.
            await self._store.take_note(_KIND, episode.id)
        await self.erase(episode.id)

    @asynccontextmanager
    async def adding_to(self, name: str) -> AsyncIterator[None]:
        """Wraps a write that could bring a deleted episode's files back, and removes them again.

        A deletion hides and then erases, and this writes and then looks: one sees the other.
        """
        try:
            yield
        finally:
            if name and await self.find(name) is None:
                await self._store.delete_episode(name)
                raise NotFound(f"episode {name} was deleted during this request")

    async def erase(self, name: str) -> None:
        """Needs no readable record."""
        await self._store.delete_episode(name)
        await self._store.take_note(_KIND, name)
