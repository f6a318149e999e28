"""The record of refusals, flags and offences: in the log, the metrics and the store."""

import logging
import time
from collections.abc import Callable
from contextlib import nullcontext
from operator import itemgetter
from typing import Any

from hub.errors import Damaged, DiskFull, HubError, Unavailable
from hub.sessions.episodes import Episodes
from hub.state import codec
from hub.state.flags import Flag
from hub.store.base import MAX_EVENTS, Key, Store
from hub.store.cache import Cache

logger = logging.getLogger("hub")

#: Attempts by a page to read a grade or forge a save.
OFFENCES = ("graded_read", "forged_write")

#: A page's timer changed the state, so the reward may depend on how long the agent took.
UNPROMPTED_CHANGE = "unprompted_change"

EVENT_KINDS = (
    *OFFENCES,
    *(flag.value for flag in Flag if flag is not Flag.DAMAGED),
    *("link_blocked", "unknown_sid", "harness_error", UNPROMPTED_CHANGE),
)

EVENT_VERSION = 1
_CACHE_BYTES = 4 * 1024 * 1024
_REPEAT_SECONDS = 60
_LONGEST_DETAIL = 500


class Audit:
    def __init__(
        self, store: Store, count: Callable[[str], None], episodes: Episodes | None = None
    ) -> None:
        self._store = store
        self._count = count
        self._recent = Cache[tuple[Key, str, str], float](_CACHE_BYTES)
        self._adding_to = episodes.adding_to if episodes else nullcontext
        #: By episode, the events that the store had no room for, or would not take.
        self._unstored = Cache[str, list[bytes]](_CACHE_BYTES)

    async def record(self, key: Key, kind: str, detail: str, *, cause: str | None = None) -> None:
        """Events with one `cause` are recorded once a minute, so that a loop cannot bury others."""
        self._count(kind)
        now = time.time()
        if (
            cause is not None
            and now - (self._recent.get((key, kind, cause)) or 0) < _REPEAT_SECONDS
        ):
            return
        fields = {"kind": kind, "app": key.app, "sid": key.sid}
        detail = detail[:_LONGEST_DETAIL]
        logger.warning(detail, extra={"fields": fields | {"episode": key.episode or None}})
        event = {"time": now, **fields, "detail": detail, "offence": kind in OFFENCES}
        await self._add(key.episode, codec.dumps(event | {"version": EVENT_VERSION}))
        if cause is not None:
            self._recent.put((key, kind, cause), now, 0)

    async def events(self, episode: str) -> list[dict[str, Any]]:
        """An event that cannot be read is an error: it may have been an offence."""
        events = list(map(_read, await self._store.events(episode)))
        if unstored := self._unstored.get(episode):
            events = sorted([*events, *map(_read, unstored)], key=itemgetter("time"))
        return events[-MAX_EVENTS:]

    async def _add(self, episode: str, event: bytes) -> None:
        """A read can cause an event, and must not fail because the store takes no writes."""
        try:
            async with self._adding_to(episode):
                await self._store.add_event(episode, event)
        except (DiskFull, Unavailable):
            kept = [*(self._unstored.get(episode) or ()), event][-MAX_EVENTS:]
            self._unstored.put(episode, kept, sum(map(len, kept)))


def _read(text: bytes) -> dict[str, Any]:
    try:
        event = dict(codec.loads(text))
        version = event.pop("version")
    except (ValueError, TypeError, KeyError, HubError) as error:
        raise Damaged(f"the audit record is damaged: {error}") from None
    if version != EVENT_VERSION:
        raise Damaged("the audit record is from a newer release: upgrade cua-hub")
    return event
