"""The record of refusals, flags and offences: in the log, the metrics and the store."""

import logging
import time
from collections.abc import Callable
from typing import Any

from hub.errors import Damaged, HubError
from hub.state import codec
from hub.store.base import Key, Store
from hub.store.cache import Cache

logger = logging.getLogger("hub")

#: Attempts by a page to read a grade or forge a save.
OFFENCES = ("graded_read", "forged_write")

EVENT_VERSION = 1
_REPEAT_SECONDS = 60
_LONGEST_DETAIL = 500


class Audit:
    def __init__(self, store: Store, count: Callable[[str], None]) -> None:
        self._store = store
        self._count = count
        self._recent = Cache[tuple[Key, str, str], float](4 * 1024 * 1024)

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
        await self._store.add_event(key.episode, codec.dumps(event | {"version": EVENT_VERSION}))
        if cause is not None:
            self._recent.put((key, kind, cause), now, 0)

    async def events(self, episode: str) -> list[dict[str, Any]]:
        """An event that cannot be read is an error: it may have been an offence."""
        return [_read(text) for text in await self._store.events(episode)]


def _read(text: bytes) -> dict[str, Any]:
    try:
        event = dict(codec.loads(text))
        version = event.pop("version")
    except (ValueError, TypeError, KeyError, HubError) as error:
        raise Damaged(f"the audit record is damaged: {error}") from None
    if version != EVENT_VERSION:
        raise Damaged("the audit record is from a newer release: upgrade cua-hub")
    return event
