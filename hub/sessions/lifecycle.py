"""What is done to all the sessions of an episode at once: forking and sealing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from msgspec.structs import replace

from hub.errors import Conflict, HubError
from hub.sessions.audit import Audit
from hub.sessions.episodes import Episode, Episodes, new_episode
from hub.sessions.service import QUIET_SECONDS, Sessions
from hub.state.flags import Flag
from hub.state.saves import flagged
from hub.state.session import Session, new_id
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
        restless = await self.restless(episode, "the seal")
        await self._episodes.put(replace(await self._episodes.get(episode.id), sealed=True))
        for key in await self._keys(episode):
            # A new stamp makes a save that is under way look again, and find the seal.
            async def change(session: Session, late: bool = key in restless) -> Session:
                if not session.is_stored:
                    return session
                return replace(flagged(session, Flag.NOT_QUIET) if late else session)

            await self._sessions.update(key, change)
        return not restless

    async def fork(self, parent: Episode, count: int) -> list[Episode]:
        """No fork is seen until all are whole."""
        await self.restless(parent, "a fork")
        first, *others = forks = [new_episode(parent.options, parent.id) for _ in range(count)]
        try:
            async with self._held_still(parent) as snapshot:
                await self._fill(first, snapshot, parent, uploads_of=parent)
            # Deleted meanwhile, the parent may have taken its uploads with it.
            await self._episodes.get(parent.id)
            for fork in others:
                await self._fill(fork, snapshot, parent, uploads_of=first)
                await asyncio.sleep(0)
            for fork in forks:
                await self._episodes.put(fork)
        except HubError:
            with suppress(HubError):
                for fork in forks:
                    await self._episodes.delete(fork)
            raise
        return forks

    async def restless(self, episode: Episode, request: str) -> list[Key]:
        """Wait for the pages to save. Returns, and audits, the sessions whose pages have not."""
        keys = [] if episode.sealed else await self._keys(episode)
        quiet = await asyncio.gather(*map(self._sessions.quiet, keys))
        late = [key for key, is_quiet in zip(keys, quiet, strict=True) if not is_quiet]
        for key in late:
            detail = f"a page was still busy {QUIET_SECONDS} s after {request} was asked for"
            await self._audit.record(key, Flag.NOT_QUIET, detail)
        return late

    async def _keys(self, episode: Episode) -> list[Key]:
        return sorted(listing.key for listing in await self._store.sessions(episode.id))

    @asynccontextmanager
    async def _held_still(self, episode: Episode) -> AsyncIterator[dict[Key, Session]]:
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
                    yield snapshot
                    return
        raise Conflict(f"episode {episode.id} keeps changing: fork it once its writers pause")

    async def _fill(
        self, fork: Episode, snapshot: dict[Key, Session], parent: Episode, *, uploads_of: Episode
    ) -> None:
        await self._episodes.put(replace(fork, hidden=True))
        for key, session in snapshot.items():
            copy = key._replace(episode=fork.id)
            await self._store.commit(copy, None, _inherited(session, parent, fork))
            await self._store.share_uploads(key._replace(episode=uploads_of.id), copy)


def _inherited(session: Session, parent: Episode, fork: Episode) -> Session:
    def moved(state: bytes | None) -> bytes | None:
        """A seed may embed the parent's URLs, and a link must not lead out of the fork."""
        if state is None:
            return None
        state = state.replace(parent.harness_key.encode(), fork.harness_key.encode())
        return state.replace(parent.page_key.encode(), fork.page_key.encode())

    return replace(
        session,
        baseline=moved(session.baseline),
        current=moved(session.current),
        stamp=new_id(),
        epoch=new_id(),
        writer="",
        saves=(),
        # Before any work, a fixed clock starts afresh: a late rollout sees what an early one did.
        opened=None if session.settling else session.opened,
        flags=session.without(Flag.SEALED_WRITE),
    )
