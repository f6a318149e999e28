"""Uploads in Redis: blobs that count their holders, so that a fork copies no bytes.

A blob is in another slot than its sessions. It is held before it is linked and released after it
is unlinked, so a crash in between can waste a blob but never lose one.
"""

import asyncio
import secrets
import time
from collections.abc import Iterable, Mapping
from typing import IO

import msgspec

from hub.errors import Damaged, DiskFull, Unavailable
from hub.store import redis_keys as keys
from hub.store import redis_scripts as scripts
from hub.store.base import Key, Upload
from hub.store.redis_link import Argument, Link

_CHUNK_BYTES = 1024 * 1024
_ABANDONED_SECONDS = 3600


class _Entry(msgspec.Struct):
    blob: str
    chunks: int
    size: int
    time: float


_decode = msgspec.json.Decoder(_Entry).decode


class RedisUploads:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def put(self, key: Key, name: str, content: IO[bytes]) -> None:
        await self.put_all(key, {name: content})

    async def put_all(self, key: Key, files: Mapping[str, IO[bytes]]) -> None:
        entries = {keys.escape(n): _Entry(secrets.token_hex(16), 0, 0, time.time()) for n in files}
        try:
            for entry, content in zip(entries.values(), files.values(), strict=True):
                await self._fill(entry, content)
            if not await self._attach(key, entries):
                raise Unavailable("Redis lost an upload as it arrived: send it again")
        except DiskFull:
            # After any other failure, they may have been linked.
            for entry in entries.values():
                await self._link.call("UNLINK", keys.blob(entry.blob))
            raise

    async def get(self, key: Key, name: str) -> bytes | None:
        lookup = ("HGET", keys.session_keys(key).uploads, keys.escape(name))
        stored = await self._link.call(*lookup)
        while stored is not None:
            entry = _decode(stored)
            blob = keys.blob(entry.blob)
            chunks = [await self._link.call("HGET", blob, at) for at in range(entry.chunks)]
            if None not in chunks:
                return b"".join(chunks)
            # It may have been replaced or deleted while we read.
            read, stored = stored, await self._link.call(*lookup)
            if stored == read:
                raise Damaged(f"Redis lost the upload {name!r} of {key}: upload it again")
        return None

    async def listing(self, key: Key) -> list[Upload]:
        entries = await self._entries(key)
        return sorted(Upload(keys.unescape(n), e.size, e.time) for n, e in entries.items())

    async def share(self, source: Key, target: Key) -> None:
        for name, entry in (await self._entries(source)).items():
            if not await self._attach(target, {name.decode(): entry}):
                raise Unavailable(f"the uploads of {source} changed while they were being shared")

    async def release(self, entries: Iterable[bytes]) -> None:
        for stored in entries:
            await self._link.run(scripts.COUNT_HOLDERS, [keys.blob(_decode(stored).blob)], -1)

    async def _entries(self, key: Key) -> dict[bytes, _Entry]:
        stored = await self._link.call("HGETALL", keys.session_keys(key).uploads)
        return {name: _decode(entry) for name, entry in stored.items()}

    async def _fill(self, entry: _Entry, content: IO[bytes]) -> None:
        blob = [keys.blob(entry.blob)]
        while (chunk := await asyncio.to_thread(content.read, _CHUNK_BYTES)) or not entry.chunks:
            await self._link.run(scripts.ADD_CHUNK, blob, entry.chunks, chunk, _ABANDONED_SECONDS)
            entry.chunks += 1
            entry.size += len(chunk)

    async def _attach(self, key: Key, entries: Mapping[str, _Entry]) -> bool:
        at = keys.session_keys(key)
        arguments: list[Argument] = [at.member]
        for field, entry in entries.items():
            if not await self._link.run(scripts.COUNT_HOLDERS, [keys.blob(entry.blob)], 1):
                return False
            arguments += field, msgspec.json.encode(entry)
        names = [at.uploads, at.uploaders]
        await self.release(await self._link.run(scripts.LINK_UPLOAD, names, *arguments))
        return True
