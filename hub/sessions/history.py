"""A session's past revisions."""

import asyncio
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Raw

from hub.errors import NotFound
from hub.state.codec import EMPTY, dumps, loads
from hub.state.diff import patch_diff
from hub.state.report import changed_members
from hub.state.session import Session
from hub.store.base import Key, Store


async def revision(store: Store, key: Key, rev: int) -> Session:
    versions = _revisions(await store.history(key))
    found = await asyncio.to_thread(lambda: next((v for v in versions if v.rev == rev), None))
    if found is None:
        raise NotFound(f"{key} has no revision {rev}: /history lists those that are kept")
    return found


async def described(
    store: Store, key: Key, after: int, limit: int | None = None
) -> Iterator[bytes]:
    """The revisions as JSON, each worked out when it is asked for: do that in a thread.

    Each patch leads from the revision before; the oldest that is kept, from `{}`.
    """
    return islice(_describe(_revisions(await store.history(key)), after), limit)


async def revisions(store: Store, key: Key, after: int) -> list[dict[str, Any]]:
    """All that `described` gives, parsed and in memory at once."""
    return await asyncio.to_thread(list, map(loads, await described(store, key, after)))


def _describe(versions: Iterable[Session], after: int) -> Iterator[bytes]:
    before = EMPTY
    for version in versions:
        state = version.state or EMPTY
        if version.rev > after:
            facts = {name: getattr(version, name) for name in ("rev", "time", "source", "action")}
            yield dumps(facts | {"patch": Raw(_patch(before, state))})
        before = state


def _patch(before: bytes, after: bytes) -> bytes:
    try:
        return dumps(patch_diff(*changed_members(before, after)))
    except RecursionError:
        # --max-depth can be set higher than Python goes, and a stream cannot turn into an error.
        return dumps([{"op": "replace", "path": "", "value": Raw(after)}])


def _revisions(versions: Iterable[Session]) -> Iterator[Session]:
    """Page loads and flags add versions too, but no revision."""
    rev = 0
    for version in versions:
        if version.rev != rev:
            rev = version.rev
            yield version
