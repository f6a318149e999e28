"""The records of a session's log.

A log is `HEADER`, then records. A record is

    length, CRC of the body, CRC of those two     3 x uint32, little-endian
    body: whether it is full (1 byte), then for the metadata and each state a length and a part

A state's part says how to make it: `-` (it is None), `=` (as in the record before), `b` (the
same as the baseline), or `z`, the lengths of the start and end that it shares with the previous
current state, and the rest in zstd. A full record uses nothing from those before it.
"""

import struct
import threading
from collections.abc import Iterable, Iterator
from zlib import crc32

import msgspec
import zstandard

from hub.errors import Damaged
from hub.state.overlap import shared_ends
from hub.state.session import Session

VERSION = 1
_MAGIC = b"cua-hub log "
HEADER = b"%b%d\n" % (_MAGIC, VERSION)

#: A reader replays at most this many records to reach the newest.
FULL_EVERY = 64

_FRAME = struct.Struct("<III")
_SIZES = struct.Struct("<?III")
_SHARED = struct.Struct("<II")
_SMALL = 256

_meta_encoder = msgspec.msgpack.Encoder()
_meta_decoder = msgspec.msgpack.Decoder(Session)
_per_thread = threading.local()


def encode_record(previous: Session | None, session: Session) -> bytes:
    """The record for `session`: against `previous`, or a full one."""
    before = previous or Session()
    facts = msgspec.structs.replace(session, baseline=None, current=None, depth=0)
    meta = _meta_encoder.encode(facts)
    reference = before.current or b""
    baseline = _encode_part(session.baseline, before.baseline, reference)
    if session.current is not None and session.current == session.baseline:
        current = b"b"
    else:
        reference = reference or session.baseline or b""
        current = _encode_part(session.current, before.current, reference)
    sizes = _SIZES.pack(previous is None, len(meta), len(baseline), len(current))
    body = b"".join((sizes, meta, baseline, current))
    start = struct.pack("<II", len(body), crc32(body))
    return b"".join((start, struct.pack("<I", crc32(start)), body))


def is_full(record: bytes) -> bool:
    return record[_FRAME.size] == 1


def split_log(data: bytes, what: str) -> list[bytes]:
    """A log's whole records. A torn tail is left out; any other damage is an error."""
    if not data.startswith(HEADER):
        if HEADER.startswith(data.rstrip(b"\0")):
            return []
        if data.startswith(_MAGIC):
            raise Damaged(f"{what} was stored by a newer release: upgrade cua-hub")
        raise Damaged(f"{what} is damaged: its log has no header; delete the session")
    records = []
    at = len(HEADER)
    # After a power cut, a file can end in zeros where its last blocks were never written.
    written = len(data.rstrip(b"\0"))
    while at + _FRAME.size <= len(data):
        length, body_crc, frame_crc = _FRAME.unpack_from(data, at)
        end = at + _FRAME.size + length
        if crc32(data[at : at + 8]) != frame_crc:
            if written < at + _FRAME.size:
                break
            raise _damage(what, at)
        if end > len(data):
            break
        if crc32(memoryview(data)[at + _FRAME.size : end]) != body_crc:
            # One zero at the very end could as well be damage to a record that was whole.
            if written < min(end, len(data) - 1):
                break
            raise _damage(what, at)
        records.append(data[at:end])
        at = end
    return records


def replay(
    records: Iterable[bytes], what: str, session: Session | None = None
) -> Iterator[Session]:
    """Each version in turn. The first record must be a full one, or follow `session`."""
    for record in records:
        try:
            session = _decode_record(session, record)
        except (ValueError, struct.error, zstandard.ZstdError, msgspec.DecodeError) as error:
            raise Damaged(f"{what} is damaged: {error}; delete the session") from None
        yield session


def newest(records: list[bytes], what: str) -> tuple[Session | None, int]:
    """The last version, and how many records it took to make it."""
    start = next((at for at in reversed(range(len(records))) if is_full(records[at])), 0)
    session = None
    for session in replay(records[start:], what):  # noqa: B007
        pass
    return session, len(records) - start


def _damage(what: str, at: int) -> Damaged:
    return Damaged(f"{what} is damaged at byte {at} of its log: restore it, or delete the session")


def _decode_record(previous: Session | None, record: bytes) -> Session:
    body = record[_FRAME.size :]
    if _FRAME.unpack_from(record)[:2] != (len(body), crc32(body)):
        raise ValueError("a record fails its checksum")
    full, meta_size, baseline_size, _ = _SIZES.unpack_from(body)
    if previous is None and not full:
        raise ValueError("its first record is missing")
    before = Session() if full or previous is None else previous
    meta_end = _SIZES.size + meta_size
    reference = before.current or b""
    baseline = _decode_part(body[meta_end : meta_end + baseline_size], before.baseline, reference)
    part = body[meta_end + baseline_size :]
    reference = reference or baseline or b""
    current = baseline if part == b"b" else _decode_part(part, before.current, reference)
    meta = _meta_decoder.decode(body[_SIZES.size : meta_end])
    return msgspec.structs.replace(meta, baseline=baseline, current=current)


def _encode_part(state: bytes | None, before: bytes | None, reference: bytes) -> bytes:
    if state is None:
        return b"-"
    if state == before:
        return b"="
    head, tail = shared_ends(reference, state)
    middle = memoryview(state)[head : len(state) - tail]
    replaced = reference[head : len(reference) - tail]
    if len(replaced) > _SMALL:
        compressor = zstandard.ZstdCompressor(level=1, dict_data=_dictionary(replaced))
    else:
        if not hasattr(_per_thread, "compressor"):
            _per_thread.compressor = zstandard.ZstdCompressor(level=1)
        compressor = _per_thread.compressor
    # The closing mark keeps a whole record from ending in zeros, like a torn one.
    return b"z%b%b." % (_SHARED.pack(head, tail), compressor.compress(middle))


def _decode_part(part: bytes, before: bytes | None, reference: bytes) -> bytes | None:
    if part == b"-":
        return None
    if part == b"=":
        return before
    head, tail = _SHARED.unpack_from(part, 1)
    replaced = reference[head : len(reference) - tail]
    dictionary = _dictionary(replaced) if len(replaced) > _SMALL else None
    frame = part[1 + _SHARED.size : -1]
    if zstandard.frame_content_size(frame) >= 2**32:
        raise ValueError("a record claims an impossible size")
    middle = zstandard.ZstdDecompressor(dictionary).decompress(frame)
    return b"".join((reference[:head], middle, reference[len(reference) - tail :]))


def _dictionary(text: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(text, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
