"""What a store keeps, and the protocol that the file and Redis stores share."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from hub.state.session import Session

#: How many audit events an episode keeps; the oldest go first.
MAX_EVENTS = 1000


class Key(NamedTuple):
    """Names a session. An empty episode is the hub's own; an empty sid, the shared session."""

    episode: str
    app: str
    sid: str

    def __str__(self) -> str:
        session = f"session {self.sid!r}" if self.sid else "the shared session"
        return f"{session} of {self.app}" + (f" in episode {self.episode}" if self.episode else "")


class Listing(NamedTuple):
    key: Key
    used: float


class Upload(NamedTuple):
    name: str
    size: int
    time: float


class BusyPage(NamedTuple):
    page: str
    epoch: str
    #: Its lease has ended, so it is frozen or was killed.
    is_silent: bool


class Outdated(Exception):
    """Someone else changed the session since it was loaded: load it again and retry."""


class Store(Protocol):
    """Every method raises a `HubError` when the storage fails, and then has changed nothing."""

    async def open(self) -> None: ...

    async def close(self) -> None: ...

    async def check(self) -> None:
        """Raise unless the storage can be reached and, room allowing, written."""

    async def load(self, key: Key, *, use: bool = True) -> Session | None:
        """The newest version, never a stale one. A `use` puts off the session's expiry."""

    def cached(self, key: Key) -> Session | None:
        """A version that is in memory, which may be stale."""

    async def commit(self, key: Key, previous: Session | None, session: Session) -> None:
        """Append `session` if the newest version still has `previous.stamp`; else `Outdated`."""

    async def history(self, key: Key) -> Iterator[Session]:
        """The versions still kept, oldest first, decoded as they are read."""

    async def delete(self, key: Key) -> None:
        """Remove the session and its uploads."""

    async def sessions(self, episode: str) -> list[Listing]: ...

    async def delete_episode(self, episode: str) -> None:
        """Remove the episode's sessions, uploads and events."""

    async def put_upload(self, key: Key, name: str, content: IO[bytes]) -> None: ...

    async def put_uploads(self, key: Key, files: Mapping[str, IO[bytes]]) -> None:
        """Store all of the files, or none."""

    async def get_upload(self, key: Key, name: str) -> Path | bytes | None: ...

    async def uploads(self, key: Key) -> list[Upload]: ...

    async def share_uploads(self, source: Key, target: Key) -> None:
        """Give `target` the same uploads without copying bytes; they outlive `source`."""

    async def put_note(self, kind: str, name: str, value: bytes, *, replace: bool = True) -> None:
        """Notes are small named documents: episodes, tokens and captured defaults."""

    async def get_note(self, kind: str, name: str) -> bytes | None: ...

    async def take_note(self, kind: str, name: str) -> bytes | None:
        """Remove a note. Of several callers at once, only one gets its value."""

    async def notes(self, kind: str) -> dict[str, bytes]: ...

    async def add_event(self, episode: str, event: bytes) -> None: ...

    async def events(self, episode: str) -> list[bytes]:
        """The newest `MAX_EVENTS`, oldest first."""

    async def mark_page(
        self, key: Key, page: str, turn: int, *, busy: bool, lease: float, epoch: str = ""
    ) -> None:
        """Record for `lease` seconds that a page is busy or quiet.

        Signals can overtake each other: the highest `turn` wins, and quiet wins a tie. A busy
        mark with an `epoch` outlasts its lease, until it is replaced or the session is deleted.
        """

    async def busy_pages(self, key: Key) -> list[BusyPage]: ...
