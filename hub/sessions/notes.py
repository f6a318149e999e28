"""Reading the versioned JSON documents that the service keeps in the store's notes."""

from typing import TypeVar

import msgspec

from hub.errors import Damaged

NOTE_VERSION = 1


class Note(msgspec.Struct, frozen=True, kw_only=True):
    version: int = NOTE_VERSION

    def encode(self) -> bytes:
        return msgspec.json.encode(self)


N = TypeVar("N", bound=Note)


def read_note(data: bytes, kind: type[N], what: str) -> N:
    try:
        note = msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError as error:
        raise Damaged(f"the record of {what} is damaged: {error}") from None
    if note.version != NOTE_VERSION:
        raise Damaged(f"the record of {what} is from a newer release: upgrade cua-hub")
    return note
