"""One session's log on disk."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, field

from hub.state.session import Session
from hub.store import log
from hub.store.base import Key
from hub.store.folder import StateFolder
from hub.store.names import keep_text


@dataclass(slots=True)
class Tail:
    """What is needed to append to a log without reading it."""

    session: Session
    #: Where the last whole record ends, and whether part of another follows it.
    end: int
    torn: bool
    #: The records since the last full one, and their size without it.
    chain: int
    chain_bytes: int
    touched: float = field(default_factory=time.monotonic)


def read_records(folder: StateFolder, key: Key) -> tuple[list[bytes], int]:
    """The log's whole records, and the size of its file."""
    try:
        with open(folder.log(key), "rb") as file:
            data = file.read()
    except FileNotFoundError:
        folder.check()
        return [], 0
    return log.split_log(data, str(key)), len(data)


def read_tail(folder: StateFolder, key: Key) -> Tail | None:
    records, size = read_records(folder, key)
    session, chain = log.newest(records, str(key))
    if session is None:
        return None
    end = len(log.HEADER) + sum(map(len, records))
    chain_bytes = sum(map(len, records[len(records) - chain + 1 :]))
    return Tail(session, end, end < size, chain, chain_bytes, touched=0)


def append(folder: StateFolder, key: Key, tail: Tail | None, session: Session, cap: int) -> Tail:
    """Add a version. If this raises, the log reads as it did before."""
    if tail is None:
        folder.make(folder.app(key))
        keep_text(folder.app(key), key.sid)
        data = log.HEADER + log.encode_record(None, session)
        _write_at(folder, folder.log(key), os.O_CREAT | os.O_TRUNC, data, 0)
        folder.sync_entry(folder.log(key))
        return Tail(session, len(data), False, 1, 0)

    full = tail.chain >= log.FULL_EVERY or tail.chain_bytes > cap // 4
    record = log.encode_record(None if full else tail.session, session)
    if full and tail.end + len(record) > cap:
        data = b"".join([log.HEADER, *_newest_chains(folder, key, cap // 2), record])
        folder.replace(folder.log(key), lambda file: file.write(data))
        return Tail(session, len(data), False, 1, 0)
    if tail.torn:
        os.truncate(folder.log(key), tail.end)
    _write_at(folder, folder.log(key), 0, record, tail.end)
    chain = (1, 0) if full else (tail.chain + 1, tail.chain_bytes + len(record))
    return Tail(session, tail.end + len(record), False, *chain)


def _newest_chains(folder: StateFolder, key: Key, limit: int) -> list[bytes]:
    records, _ = read_records(folder, key)
    start, size = len(records), 0
    for at in reversed(range(len(records))):
        size += len(records[at])
        if size > limit:
            break
        if log.is_full(records[at]):
            start = at
    return records[start:]


def _write_at(folder: StateFolder, path: str, flags: int, data: bytes, start: int) -> None:
    descriptor = os.open(path, os.O_WRONLY | flags, 0o666)
    try:
        written = 0
        while written < len(data):
            written += os.pwrite(descriptor, data[written:], start + written)
        folder.sync(descriptor)
    except OSError:
        with suppress(OSError):
            os.ftruncate(descriptor, start)
            if not start:
                os.unlink(path)  # An empty log would be listed as a session.
        raise
    finally:
        os.close(descriptor)
