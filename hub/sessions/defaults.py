"""The state that an app has when nobody has seeded it."""

from functools import lru_cache
from pathlib import Path

from hub.sessions.notes import Note, read_note
from hub.state import codec
from hub.store.base import Store
from hub.textfile import read_text

_KIND = "default"


class Defaults:
    """A captured default is kept by its bundle's hash, so a rebuilt app does not inherit one."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def get(self, name: str, bundle_hash: str, shipped: Path | None) -> bytes | None:
        if shipped is not None:
            return _read_shipped(shipped)
        data = await self._store.get_note(_KIND, f"{name}-{bundle_hash}")
        if data is None:
            return None
        header, _, state = data.partition(b"\n")
        read_note(header, Note, f"the default of {name}")
        return state

    async def put(self, name: str, bundle_hash: str, state: bytes) -> None:
        await self._store.put_note(_KIND, f"{name}-{bundle_hash}", Note().encode() + b"\n" + state)


@lru_cache(maxsize=256)
def _read_shipped(path: Path) -> bytes:
    return codec.dumps(codec.loads(codec.read_state(read_text(path).encode(), str(path))))
