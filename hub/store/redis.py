"""The store that any number of hubs share: Redis or Valkey, one server or a cluster."""

import math
from collections.abc import Iterator, Mapping
from typing import IO, Any, NamedTuple

from cachetools import TTLCache

from hub.errors import Damaged
from hub.settings import Settings
from hub.state.session import Session
from hub.store import log
from hub.store import redis_keys as keys
from hub.store import redis_scripts as scripts
from hub.store.base import MAX_EVENTS, BusyPage, Key, Listing, Outdated, Upload
from hub.store.cache import Cache
from hub.store.offload import sized_call
from hub.store.redis_link import Argument, Link
from hub.store.redis_uploads import RedisUploads

#: A hub notices that Redis forgot a write for this long after it last used the session.
_WITNESS_SECONDS = 3600
_WITNESSED_SESSIONS = 50_000


class _Tail(NamedTuple):
    session: Session
    chain: int
    chain_bytes: int


class RedisStore:
    """Every load asks Redis. The cache only spares sending and decoding what has not changed."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._link = Link(settings.store or "")
        self._uploads = RedisUploads(self._link)
        # The other quarter of the cache holds /go replies.
        self._tails = Cache[Key, _Tail](settings.cache_bytes * 3 // 4)
        # The versions that this hub has seen. A Redis that has an older one has lost data.
        self._seen: TTLCache[Key, int] = TTLCache(_WITNESSED_SESSIONS, _WITNESS_SECONDS)

    async def open(self) -> None:
        await self._link.open(fsync=self._settings.fsync)

    async def close(self) -> None:
        await self._link.close()

    async def check(self) -> None:
        await self._link.check()

    async def load(self, key: Key, *, use: bool = True) -> Session | None:
        tail = await self._tail(key, use=use)
        return tail.session if tail else None

    def cached(self, key: Key) -> Session | None:
        return tail.session if (tail := self._tails.get(key)) else None

    async def commit(self, key: Key, previous: Session | None, session: Session) -> None:
        cap = self._settings.history_bytes
        base = None
        if previous is not None:
            tail = self._tails.get(key)
            if tail is None or tail.session.stamp != previous.stamp:
                tail = await self._tail(key)
            if tail is None or tail.session.stamp != previous.stamp:
                raise Outdated
            if tail.chain < log.FULL_EVERY and tail.chain_bytes <= cap // 4:
                base = tail.session
        record = await sized_call(session.size // 2, lambda: log.encode_record(base, session))
        expected = "" if previous is None else _stamp(previous)
        reply = await self._on_log(scripts.COMMIT, key, expected, _stamp(session), record, cap)
        if reply[0] == b"outdated":
            raise Outdated
        self._keep(key, session, *reply[1:])

    async def history(self, key: Key) -> Iterator[Session]:
        _, records = await self._on_log(scripts.HISTORY, key)
        return log.replay(records, str(key))

    async def delete(self, key: Key) -> None:
        at = keys.session_keys(key)
        names = [at.head, at.log, at.used, at.uploads, at.uploaders, at.pages]
        uploads = await self._link.run(scripts.DELETE, names, at.member, _WITNESS_SECONDS + 600)
        self._tails.drop(key)
        await self._uploads.release(uploads)

    async def sessions(self, episode: str) -> list[Listing]:
        found = []
        for shard in keys.shards(episode):
            flat = await self._link.call("ZRANGE", keys.used(shard), 0, -1, "WITHSCORES")
            for member, used in zip(flat[::2], flat[1::2], strict=True):
                found.append(Listing(keys.key_of(episode, member), float(used) / 1000))
        return found

    async def delete_episode(self, episode: str) -> None:
        if not episode:
            raise ValueError("the hub's own namespace is not an episode")
        uploaders = await self._link.call("SMEMBERS", keys.uploaders(keys.shards(episode)[0]))
        doomed = {keys.key_of(episode, member) for member in uploaders}
        for key in doomed.union(listing.key for listing in await self.sessions(episode)):
            await self.delete(key)
        await self._link.call("UNLINK", keys.events(episode))

    async def put_upload(self, key: Key, name: str, content: IO[bytes]) -> None:
        await self._uploads.put(key, name, content)

    async def put_uploads(self, key: Key, files: Mapping[str, IO[bytes]]) -> None:
        await self._uploads.put_all(key, files)

    async def get_upload(self, key: Key, name: str) -> bytes | None:
        return await self._uploads.get(key, name)

    async def uploads(self, key: Key) -> list[Upload]:
        return await self._uploads.listing(key)

    async def share_uploads(self, source: Key, target: Key) -> None:
        await self._uploads.share(source, target)

    async def put_note(self, kind: str, name: str, value: bytes, *, replace: bool = True) -> None:
        await self._link.call("HSET" if replace else "HSETNX", *_note(kind, name), value)

    async def get_note(self, kind: str, name: str) -> bytes | None:
        value: bytes | None = await self._link.call("HGET", *_note(kind, name))
        return value

    async def take_note(self, kind: str, name: str) -> bytes | None:
        notes, field = _note(kind, name)
        value: bytes | None = await self._link.run(scripts.TAKE_NOTE, [notes], field)
        return value

    async def notes(self, kind: str) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        cursor = None
        while cursor != 0:
            scan = ("HSCAN", keys.notes(kind), cursor or 0, "COUNT", 1000)
            cursor, batch = await self._link.call(*scan)
            found.update((keys.unescape(name), value) for name, value in batch.items())
        return found

    async def add_event(self, episode: str, event: bytes) -> None:
        await self._link.run(scripts.ADD_EVENT, [keys.events(episode)], event, MAX_EVENTS)

    async def events(self, episode: str) -> list[bytes]:
        return list(await self._link.call("LRANGE", keys.events(episode), 0, -1))

    async def mark_page(
        self, key: Key, page: str, turn: int, *, busy: bool, lease: float, epoch: str = ""
    ) -> None:
        rank, lasting = 2 * turn + (not busy), epoch if busy else ""
        arguments = (keys.escape(page), rank, math.ceil(1000 * lease), lasting)
        await self._link.run(scripts.MARK_PAGE, [keys.session_keys(key).pages], *arguments)

    async def busy_pages(self, key: Key) -> list[BusyPage]:
        found = await self._link.run(scripts.BUSY_PAGES, [keys.session_keys(key).pages])
        return [
            BusyPage(keys.unescape(page), e.decode(), bool(silent)) for page, e, silent in found
        ]

    async def _tail(self, key: Key, *, use: bool = True) -> _Tail | None:
        cached = self._tails.get(key)
        known = cached.session if cached else None
        reply = await self._on_log(scripts.LOAD, key, _stamp(known) if known else "", int(use))
        if reply[0] == b"unknown":
            self._tails.drop(key)
            return None
        _, version, chain, chain_bytes, records = reply

        def catch_up() -> Session:
            session = known
            for session in log.replay(records, str(key), known):  # noqa: B007
                pass
            assert session is not None
            return session

        # A state can be many times the size of its records.
        work = 8 * sum(map(len, records)) + (known.size * len(records) // 8 if known else 0)
        return self._keep(key, await sized_call(work, catch_up), version, chain, chain_bytes)

    def _keep(self, key: Key, session: Session, version: int, chain: int, size: int) -> _Tail:
        self._seen[key] = max(version, self._seen.get(key, 0))
        self._tails.put(key, tail := _Tail(session, chain, size), session.size)
        return tail

    async def _on_log(self, script: str, key: Key, *arguments: Argument) -> list[Any]:
        at = keys.session_keys(key)
        reply: list[Any] = await self._link.run(
            script, [at.head, at.log, at.used], at.member, self._seen.get(key, 0), *arguments
        )
        if reply[0] == b"lost":
            raise Damaged(
                f"Redis lost writes to {key}, by a restart, failover or eviction: "
                "discard the rollout and delete the session"
            )
        return reply


def _note(kind: str, name: str) -> tuple[str, str]:
    return keys.notes(kind), keys.escape(name)


def _stamp(session: Session) -> str:
    """Never empty: the scripts take that for no session."""
    return f"#{session.stamp}"
