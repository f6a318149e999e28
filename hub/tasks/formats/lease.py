"""Keeping a run's episodes for as long as it lives, and only minutes longer if it is killed."""

import threading
from contextlib import suppress

from hub.client import Episode
from hub.errors import HubError

#: An episode's time to live, beyond what a setup's script may take before it seeds anything.
GRACE_SECONDS = 60.0
_NO_REVISION = 10**12


class Lease:
    """Uses a session of each episode now and then, which puts off the episode's expiry."""

    def __init__(self, app: str, sid: str) -> None:
        self._app, self._sid = app, sid
        self._episodes: set[Episode] = set()
        self._ended = threading.Event()
        threading.Thread(target=self._renew, name="lease", daemon=True).start()

    def add(self, episode: Episode) -> None:
        self._episodes.add(episode)

    def discard(self, episode: Episode) -> None:
        self._episodes.discard(episode)

    def end(self) -> None:
        self._ended.set()

    def _renew(self) -> None:
        while not self._ended.wait(GRACE_SECONDS / 2):
            for episode in self._episodes.copy():
                try:
                    # The lightest of reads: it sends no state, and does not wait for a page.
                    with suppress(HubError):
                        episode.session(self._app, self._sid).history(after=_NO_REVISION)
                except RuntimeError:
                    return  # The client has been closed.
