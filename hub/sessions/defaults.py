"""The state that an app has when nobody has seeded it."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from hub.sessions.episodes import EpisodeOptions
from hub.sessions.notes import Note, read_note
from hub.settings import Settings, hour_start
from hub.state import codec
from hub.store.base import Store
from hub.textfile import read_text

_KIND = "default"
_DATED_KIND = "dated-default"


class _Header(Note, frozen=True, kw_only=True):
    #: A capture gives way to one for the page's own clock. A default that a user set does not.
    captured: bool = False


class Defaults:
    """A default is kept by its `build`, the app's name and its bundle's hash.

    Demo data is dated from the page's clock, so captures are also kept by the clock's hour.
    """

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings

    async def get(self, build: str, options: EpisodeOptions, *, exact: bool) -> bytes | None:
        """Unless `exact`, the latest capture does for an hour that has none."""
        if (data := await self._store.get_note(_KIND, build)) is None:
            return None
        header, state = _split(data, build)
        if not (header.captured and (hour := self._hour(options))):
            return state
        if dated := await self._store.get_note(_DATED_KIND, f"{hour} {build}"):
            return _split(dated, build)[1]
        return None if exact else state

    async def put(self, build: str, state: bytes, captured_under: EpisodeOptions | None) -> None:
        header = Note() if captured_under is None else _Header(captured=True)
        data = header.encode() + b"\n" + state
        if captured_under is not None and captured_under.clock:
            await self._store.put_note(_DATED_KIND, f"{self._hour(captured_under)} {build}", data)
        await self._store.put_note(_KIND, build, data)

    async def dated(self) -> list[str]:
        return list(await self._store.notes(_DATED_KIND))

    async def drop_unused(self, dated: list[str], in_use: Iterable[EpisodeOptions]) -> None:
        """Of `dated`, those for an hour that neither the hub nor one of its episodes is in."""
        hours = {self._hour(options) for options in (EpisodeOptions(), *in_use)}
        for name in dated:
            if name.partition(" ")[0] not in hours:
                await self._store.take_note(_DATED_KIND, name)

    def _hour(self, options: EpisodeOptions) -> str:
        """Empty with no fixed clock."""
        clock = options.clock or self._settings.clock
        timezone = options.timezone or self._settings.timezone or "UTC"
        return f"{hour_start(clock, timezone)}-{timezone}" if clock else ""


def _split(data: bytes, build: str) -> tuple[_Header, bytes]:
    header, _, state = data.partition(b"\n")
    return read_note(header, _Header, f"the default of {build.rpartition('-')[0]}"), state


@lru_cache(maxsize=256)
def read_shipped(path: Path) -> bytes:
    return codec.dumps(codec.loads(codec.read_state(read_text(path).encode(), str(path))))
