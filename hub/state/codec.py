"""JSON text in and out, without changing a value.

msgspec does the work. The standard library takes over for what msgspec refuses although it is
JSON: half of a surrogate pair, left by slicing an emoji, and numbers of any size.
"""

import json
import math
import sys
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import msgspec

from hub.errors import BadInput
from hub.state.limits import check_depth, too_deep
from hub.textfile import decode_text

EMPTY = b"{}"

_values = msgspec.json.Decoder()
_members = msgspec.json.Decoder(dict[str, msgspec.Raw])
_elements = msgspec.json.Decoder(list[msgspec.Raw])
_encoder = msgspec.json.Encoder(decimal_format="number")

_LONGEST_INT = sys.int_info.default_max_str_digits
_KINDS = {b"[": "an array", b'"': "a string", b"t": "true", b"f": "false", b"n": "null"}


def loads(data: bytes) -> Any:
    """Parse text that is known to be JSON."""
    try:
        return _values.decode(data)
    except msgspec.DecodeError:
        return json.loads(data, parse_int=_integer, parse_float=_finite, parse_constant=_refuse)


def dumps(value: Any) -> bytes:
    try:
        return _encoder.encode(value)
    except UnicodeEncodeError:
        return _dumps_in_parts(value)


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


def is_object(value: Any) -> bool:
    return type(value) is dict or (type(value) is msgspec.Raw and _first(value) == b"{")


def opened(value: Any) -> Any:
    """A `Raw` object or array as a dict or list, with no text copied; anything else as it is."""
    if type(value) is not msgspec.Raw or _first(value) not in b"{[":
        return value
    try:
        return _members.decode(value) if is_object(value) else _elements.decode(value)
    except msgspec.DecodeError:
        return loads(bytes(value))


def read_members(data: bytes, what: str, *, max_depth: int = 200) -> dict[str, bytes]:
    """Check a JSON object that came from outside, and split it like `members`."""
    parts = split_object(data, what)
    for text in parts.values():
        # A level takes two brackets.
        if len(text) >= 2 * max_depth:
            check_depth(text, max_depth - 1, what)
    return parts


def split_object(data: bytes, what: str) -> dict[str, bytes]:
    """As `read_members`, for a caller that checks the members' depth itself."""
    if not data.isascii():
        text = decode_text(data, what)
        if data[:1] != b"{":
            data = text.encode()
    data = data.strip()
    if not data:
        raise BadInput(f"{what} is empty: send a JSON object")
    try:
        if data[:1] == b"{":
            return members(data)
        loads(data)
    except ValueError as error:
        raise BadInput(f"{what} is not valid JSON: {error}") from None
    except RecursionError:
        raise too_deep(what) from None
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


def _first(text: msgspec.Raw) -> bytes:
    return bytes(memoryview(text)[:1])


def _dumps_in_parts(value: Any) -> bytes:
    if type(value) is dict:
        return join(dict(zip(value, map(_dumps_in_parts, value.values()), strict=True)))
    if isinstance(value, list | tuple):
        return b"[%b]" % b",".join(map(_dumps_in_parts, value))
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace")
    return _encoder.encode(value)


def _integer(text: str) -> int | Decimal:
    """Python refuses to convert thousands of digits, which takes quadratic time."""
    return int(text) if len(text) <= _LONGEST_INT else Decimal(text)


def _finite(text: str) -> float:
    """1e400 is valid JSON, but infinity could not be written back."""
    number = float(text)
    return number if math.isfinite(number) else math.copysign(sys.float_info.max, number)


def _refuse(word: str) -> None:
    raise ValueError(f"{word} is not a JSON value; use null or a string")
