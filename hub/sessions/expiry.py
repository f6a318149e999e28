"""Removing sessions and episodes that nobody has used for their time to live."""

import asyncio
import logging
import time
from contextlib import suppress

from hub.errors import Damaged, HubError
from hub.sessions.defaults import Defaults
from hub.sessions.episodes import Episode, Episodes
from hub.sessions.service import Sessions
from hub.sessions.tickets import Tickets
from hub.store.base import Key

logger = logging.getLogger("hub")

_LONGEST_PAUSE = 600
_SHORTEST_PAUSE = 0.25
#: An episode that has been hidden for this long was left behind by a crash.
_ABANDONED_SECONDS = 3600


class Expiry:
    def __init__(
        self,
        sessions: Sessions,
        episodes: Episodes,
        tickets: Tickets,
        defaults: Defaults,
        ttl: float,
    ) -> None:
        self._sessions = sessions
        self._store = sessions.store
        self._episodes = episodes
        self._tickets = tickets
        self._defaults = defaults
        self._ttl = ttl
        # Soon after a start, but not during it.
        self._episodes_due = time.time() + min(_pause(ttl), 30)
        self._sessions_due = time.time() + _pause(ttl)

    def expect(self, episode: Episode) -> None:
        """Look again in time for this episode."""
        self._episodes_due = min(self._episodes_due, time.time() + _pause(self._ttl_of(episode)))

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_SHORTEST_PAUSE)
            now = time.time()
            try:
                if now >= self._episodes_due:
                    self._episodes_due = now + _pause(self._ttl)
                    await self._sweep_episodes(now)
                if now >= self._sessions_due:
                    self._sessions_due = now + _pause(self._ttl)
                    await self._sweep_sessions(now)
            except HubError as error:
                logger.error("cannot remove what has expired: %s", error)
            except Exception:
                # Nobody awaits this task, so it would end without a word.
                logger.exception("cannot remove what has expired")

    def _ttl_of(self, episode: Episode) -> float:
        return self._ttl if episode.options.ttl is None else episode.options.ttl

    async def _sweep_episodes(self, now: float) -> None:
        for episode in await self._episodes.all():
            ttl = _ABANDONED_SECONDS if episode.hidden else self._ttl_of(episode)
            if ttl and now - episode.created > ttl:
                listings = await self._store.sessions(episode.id)
                if all(now - listing.used > ttl for listing in listings):
                    await self._episodes.delete(episode)
                    continue
            self.expect(episode)

    async def _sweep_sessions(self, now: float) -> None:
        if self._ttl:
            for key, used in await self._store.sessions(""):
                if now - used > self._ttl:
                    await self._remove(key, now - self._ttl)
                    await asyncio.sleep(0)
        await self._tickets.drop_orphans()
        # Listed first: a default that is captured after this is for an episode that is seen below.
        if dated := await self._defaults.dated():
            episodes = await self._episodes.all()
            await self._defaults.drop_unused(dated, (episode.options for episode in episodes))

    async def _remove(self, key: Key, unused_since: float) -> None:
        async with self._sessions.locks(key):
            with suppress(Damaged):
                session = await self._store.load(key, use=False)
                if session and max(session.time, session.opened or 0) > unused_since:
                    return  # It came back into use after it was listed.
            await self._store.delete(key)


def _pause(ttl: float) -> float:
    return min(max(ttl / 4, _SHORTEST_PAUSE), _LONGEST_PAUSE) if ttl else _LONGEST_PAUSE
