"""JSON text in and out, without changing a value.

msgspec does the work. The standard library takes over for what msgspec refuses although
browsers send it: half of a surrogate pair, left by slicing an emoji.
"""

import json
import math
import re
import sys
from collections.abc import Mapping
from typing import Any

import msgspec

from hub.errors import BadInput
from hub.textfile import decode_text

EMPTY = b"{}"

_values = msgspec.json.Decoder()
_members = msgspec.json.Decoder(dict[str, msgspec.Raw])
_elements = msgspec.json.Decoder(list[msgspec.Raw])
_encoder = msgspec.json.Encoder()

_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'{}[]"'))
_ESCAPES = re.compile(rb'\\[\\"]')
_SLICE_BYTES = 1024 * 1024
_KINDS = {b"[": "an array", b'"': "a string", b"t": "true", b"f": "false", b"n": "null"}


def loads(data: bytes) -> Any:
    """Parse text that is known to be JSON."""
    try:
        return _values.decode(data)
    except msgspec.DecodeError:
        return json.loads(data, parse_float=_finite, parse_constant=_refuse)


def dumps(value: Any) -> bytes:
    try:
        return _encoder.encode(value)
    except UnicodeEncodeError:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_unwrap)
        return text.encode("utf-8", "backslashreplace")


def members(data: bytes) -> dict[str, bytes]:
    """Split a JSON object into its members' text, which checks it but builds no values."""
    try:
        return {key: bytes(raw) for key, raw in _members.decode(data).items()}
    except msgspec.DecodeError:
        return {key: dumps(value) for key, value in loads(data).items()}


def elements(data: bytes) -> list[bytes]:
    """Like `members`, for an array."""
    try:
        return list(map(bytes, _elements.decode(data)))
    except msgspec.DecodeError:
        return list(map(dumps, loads(data)))


def join(parts: Mapping[str, bytes]) -> bytes:
    """The inverse of `members`."""
    return b"{%b}" % b",".join([b"%b:%b" % (dumps(key), text) for key, text in parts.items()])


def read_members(data: bytes, what: str, *, max_depth: int = 200) -> dict[str, bytes]:
    """Check a JSON object that came from outside, and split it like `members`."""
    if not data.isascii():
        text = decode_text(data, what)
        if data[:1] != b"{":
            data = text.encode()
    data = data.strip()
    if not data:
        raise BadInput(f"{what} is empty: send a JSON object")
    if _nests_deeper(data, max_depth):
        raise BadInput(f"{what} is nested too deeply: flatten it, or raise --max-depth")
    try:
        if data[:1] == b"{":
            return members(data)
        loads(data)
    except ValueError as error:
        raise BadInput(f"{what} is not valid JSON: {error}") from None
    except RecursionError:
        raise BadInput(f"{what} is nested too deeply: flatten it") from None
    raise BadInput(f"{what} is {kind_of(data)}: it must be a JSON object")


def read_state(data: bytes, what: str, *, max_depth: int = 200) -> bytes:
    """A checked JSON object, as UTF-8 with no byte order mark."""
    return join(read_members(data, what, max_depth=max_depth))


def require_object(text: bytes | None, what: str) -> bytes:
    if text is None:
        raise BadInput(f"{what} is missing: it must be a JSON object")
    if text[:1] != b"{":
        raise BadInput(f"{what} is {kind_of(text)}: it must be a JSON object")
    return text


def kind_of(text: bytes) -> str:
    return _KINDS.get(text[:1], "a number")


def _nests_deeper(data: bytes, limit: int) -> bool:
    """Measured on the text, because parsers recurse. Every step runs at C speed."""
    marks = _structure(data)
    if len(marks) <= limit:
        return False
    if b'"' in marks:
        marks = b"".join(marks.split(b'"')[::2])
    if b"[" * (limit + 1) in marks:
        return True
    for stripped in range(1, limit + 1):
        # Each round strips the innermost level.
        outer = marks.replace(b"[]", b"")
        if len(outer) == len(marks) or stripped + outer.count(b"[") <= limit:
            return False
        marks = outer
    return b"[]" in marks


def _structure(data: bytes) -> bytes:
    """The brackets, and the quotes of the strings that hold any."""
    if b"\\" in data:
        data = _ESCAPES.sub(b"", data)
    if len(data) > _SLICE_BYTES:
        # One call on a huge body would keep the interpreter from every other session.
        starts = range(0, len(data), _SLICE_BYTES)
        data = b"".join([_marks(data[at : at + _SLICE_BYTES]) for at in starts])
    return _marks(data)


def _marks(text: bytes) -> bytes:
    return text.translate(_BRACKETS, _NOT_STRUCTURE).replace(b'""', b"")


def _unwrap(text: msgspec.Raw) -> Any:
    return loads(bytes(text))


def _finite(text: str) -> float:
    """1e400 is valid JSON, but infinity could not be written back."""
    number = float(text)
    return number if math.isfinite(number) else math.copysign(sys.float_info.max, number)


def _refuse(word: str) -> None:
    raise ValueError(f"{word} is not a JSON value; use null or a string")
