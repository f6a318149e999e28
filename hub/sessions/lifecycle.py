"""What is done to all the sessions of an episode at once: forking and sealing."""

import asyncio
import secrets
from contextlib import AsyncExitStack, suppress

from msgspec.structs import replace

from hub.errors import Conflict, HubError
from hub.sessions.audit import Audit
from hub.sessions.episodes import Episode, Episodes, new_episode
from hub.sessions.service import QUIET_SECONDS, Sessions
from hub.state.saves import flagged
from hub.state.session import Session
from hub.store.base import Key

_SNAPSHOT_TRIES = 50


class Lifecycle:
    def __init__(self, sessions: Sessions, episodes: Episodes, audit: Audit) -> None:
        self._sessions = sessions
        self._store = sessions.store
        self._episodes = episodes
        self._audit = audit

    async def seal(self, episode: Episode) -> bool:
        """Returns whether the pages had finished saving."""
        restless = [] if episode.sealed else await self._restless(episode)
        await self._episodes.put(replace(await self._episodes.get(episode.id), sealed=True))
        for key in await self._keys(episode):
            # A new stamp makes a save that is under way look again, and find the seal.
            async def change(session: Session, late: bool = key in restless) -> Session:
                return replace(flagged(session, "not_quiet") if late else session)

            await self._sessions.update(key, change)
        for key in restless:
            detail = f"a page was still busy {QUIET_SECONDS} s after the seal was asked for"
            await self._audit.record(key, "not_quiet", detail)
        return not restless

    async def fork(self, parent: Episode, count: int) -> list[Episode]:
        """No fork is seen until all are whole."""
        await self._restless(parent)
        snapshot = await self._snapshot(parent)
        forks = [new_episode(parent.options, parent.id) for _ in range(count)]
        try:
            for fork in forks:
                await self._episodes.put(replace(fork, hidden=True))
                for key, session in snapshot.items():
                    copy = key._replace(episode=fork.id)
                    await self._store.commit(copy, None, _inherited(session, parent, fork))
                    await self._store.share_uploads(key, copy)
                await asyncio.sleep(0)
            # Deleted meanwhile, the parent may have taken its uploads with it.
            await self._episodes.get(parent.id)
            for fork in forks:
                await self._episodes.put(fork)
        except HubError:
            with suppress(HubError):
                for fork in forks:
                    await self._episodes.delete(fork)
            raise
        return forks

    async def _keys(self, episode: Episode) -> list[Key]:
        return sorted(listing.key for listing in await self._store.sessions(episode.id))

    async def _restless(self, episode: Episode) -> list[Key]:
        keys = await self._keys(episode)
        quiet = await asyncio.gather(*map(self._sessions.quiet, keys))
        return [key for key, is_quiet in zip(keys, quiet, strict=True) if not is_quiet]

    async def _snapshot(self, episode: Episode) -> dict[Key, Session]:
        """The locks hold off this hub's writes. Two equal readings rule out another hub's."""
        async with AsyncExitStack() as locks:
            for key in await self._keys(episode):
                await locks.enter_async_context(self._sessions.locks(key))
            stamps = None
            for _ in range(_SNAPSHOT_TRIES):
                found = {key: await self._store.load(key) for key in await self._keys(episode)}
                snapshot = {key: session for key, session in found.items() if session}
                earlier, stamps = stamps, [session.stamp for session in snapshot.values()]
                if earlier == stamps:
                    return snapshot
        raise Conflict(f"episode {episode.id} keeps changing: fork it once its writers pause")


def _inherited(session: Session, parent: Episode, fork: Episode) -> Session:
    """A seed may embed the parent's URL, and a fork must not depend on its parent."""
    old, new = parent.harness_key.encode(), fork.harness_key.encode()
    return replace(
        session,
        baseline=session.baseline and session.baseline.replace(old, new),
        current=session.current and session.current.replace(old, new),
        stamp=secrets.token_hex(8),
        epoch=secrets.token_hex(8),
        writer="",
        saves=(),
        flags=tuple(flag for flag in session.flags if flag != "sealed_write"),
    )
