"""A session's past revisions."""

import asyncio
from collections.abc import Iterable, Iterator
from typing import Any

from hub.errors import NotFound
from hub.state.codec import EMPTY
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


async def revisions(store: Store, key: Key, after: int) -> list[dict[str, Any]]:
    """Each patch leads from the revision before; the oldest that is kept, from `{}`."""
    versions = await store.history(key)

    def describe() -> Iterator[dict[str, Any]]:
        before = EMPTY
        for version in _revisions(versions):
            state = version.state or EMPTY
            if version.rev > after:
                yield {
                    "rev": version.rev,
                    "time": version.time,
                    "source": version.source,
                    "action": version.action,
                    "patch": patch_diff(*changed_members(before, state)),
                }
            before = state

    return await asyncio.to_thread(lambda: list(describe()))


def _revisions(versions: Iterable[Session]) -> Iterator[Session]:
    """Page loads and flags add versions too, but no revision."""
    rev = 0
    for version in versions:
        if version.rev != rev:
            rev = version.rev
            yield version
