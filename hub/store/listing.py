"""Listing a state folder's sessions."""

import asyncio
from contextlib import suppress

from hub.store.base import Key, Listing
from hub.store.folder import StateFolder, entries
from hub.store.names import text_of

_INDEX_SECONDS = 60


def scan_sessions(folder: StateFolder, episode: str) -> dict[Key, float]:
    """Each session, and when it was last used: the time of its log."""
    found = {}
    for app in entries(folder.episode(episode)):
        if app.name.startswith(("_", ".")) or not app.is_dir():
            continue
        name = text_of(folder.episode(episode), app.name)
        for file in entries(app.path):
            if file.name.endswith(".log"):
                with suppress(FileNotFoundError):
                    key = Key(episode, name, text_of(app.path, file.name[:-4]))
                    found[key] = file.stat().st_mtime
    return found


class SessionIndex:
    """The sessions outside episodes, of which there can be very many.

    One scan is kept up to date for a minute, so a dashboard that polls does not touch the disk,
    and a hub that nobody lists spends no memory on it.
    """

    def __init__(self, folder: StateFolder) -> None:
        self._folder = folder
        self._scanning = asyncio.Lock()
        #: None for one that was deleted, which a scan under way may still have seen.
        self._sessions: dict[Key, Listing | None] | None = None

    def update(self, key: Key, used: float | None) -> None:
        """`used` is None for a session that is gone."""
        if self._sessions is not None and not key.episode:
            self._sessions[key] = None if used is None else Listing(key, used)

    async def listings(self) -> list[Listing]:
        async with self._scanning:
            if self._sessions is None:
                meanwhile: dict[Key, Listing | None] = {}
                self._sessions = meanwhile
                try:
                    self._sessions = await asyncio.to_thread(self._scan) | meanwhile
                except BaseException:
                    self._forget()
                    raise
                asyncio.get_running_loop().call_later(_INDEX_SECONDS, self._forget)
            return list(filter(None, self._sessions.values()))

    def _scan(self) -> dict[Key, Listing | None]:
        return {key: Listing(key, used) for key, used in scan_sessions(self._folder, "").items()}

    def _forget(self) -> None:
        self._sessions = None
