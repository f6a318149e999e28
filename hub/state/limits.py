"""The limits on a state: its depth, its size and its number of values.

They are measured on its text, so that they can be held before anything is built from it.
"""

from typing import NamedTuple

from hub.errors import TooDeep, TooLarge
from hub.settings import Settings
from hub.state.overlap import shared_ends

#: A parsed value takes up to 200 bytes, however short its text. Ordinary states have far fewer.
MAX_VALUES = 4 * 1024 * 1024

_SQUARE = bytes.maketrans(b"{}", b"[]")
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b'"{}[]'))
_ALL_BUT_VALUE_STARTS = bytes(set(range(256)) - set(b'"{[,'))
_SLICE_BYTES = 1024 * 1024
#: Text that has too many values because it has this is refused for its depth.
_ENDLESS_NESTING = b"[" * 1000


class Measured(NamedTuple):
    """Valid JSON, and a depth that it does not exceed."""

    text: bytes
    depth: int


def check_depth(text: bytes, limit: int, what: str, like: Measured | None = None) -> Measured:
    """Refuse valid JSON that nests deeper than `limit`.

    A state mostly differs from the one before it in one place. Given that one as `like`, only the
    place is read.
    """
    if like is not None:
        head, tail = shared_ends(like.text, text)
        end = len(text) - tail
        if end - head < len(text) // 2:
            start = max(head - 1, 0)
            depth = like.depth + _most_added(
                like.text[start : len(like.text) - tail], text[start:end]
            )
            if depth <= limit:
                return Measured(text, depth)
    if (depth := _depth(text, limit)) > limit:
        raise too_deep(what)
    return Measured(text, depth)


def too_deep(what: str) -> TooDeep:
    return TooDeep(f"{what} is nested too deeply: flatten it, or raise --max-depth")


def check_values(text: bytes, max_size: int, what: str) -> None:
    """Raising the limit on size past its default raises this one in proportion."""
    limit = MAX_VALUES * max(max_size, Settings.max_body) // Settings.max_body
    if len(text) > limit and len(_marks(text, _ALL_BUT_VALUE_STARTS)) > limit:
        if _ENDLESS_NESTING in _marks(text, _ALL_BUT_BRACKETS):
            raise too_deep(what)
        raise TooLarge(f"{what} has over {limit} values: keep it smaller, or raise --max-body")


def check_growth(before: bytes, after: bytes, max_size: int) -> bytes:
    """A state that is over a limit already, which may have been lowered, can still shrink."""
    if len(after) > len(before):
        if len(after) > max_size:
            raise TooLarge(
                f"the state would grow past the limit of {max_size} bytes: "
                "keep it smaller, or raise --max-body"
            )
        check_values(after, max_size, "the new state")
    return after


def _most_added(old: bytes, new: bytes) -> int:
    """How many levels `new` can add in place of `old`. Each starts with the byte before it."""
    marks = new.translate(_SQUARE, _ALL_BUT_BRACKETS)
    has_escapes = b"\\" in old or b"\\" in new
    if not has_escapes and marks == old.translate(_SQUARE, _ALL_BUT_BRACKETS):
        return 0
    return marks.count(b"[")


def _depth(text: bytes, limit: int) -> int:
    """Exact up to `limit + 1`."""
    marks, depth = _marks(text, _ALL_BUT_BRACKETS), 0
    while marks and depth <= limit:
        # Each round strips the innermost level.
        marks, depth = marks.replace(b"[]", b""), depth + 1
    return depth


def _marks(text: bytes, dropped: bytes) -> bytes:
    """What is outside strings and not `dropped`, with all brackets square. It runs at C speed."""
    found, in_string, start = [], False, 0
    # In slices: one call on a huge body would keep the interpreter from every other session.
    while piece := text[start : start + _SLICE_BYTES]:
        start += len(piece)
        if b"\\" in piece:
            piece = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
            # The character that a last backslash escapes is no mark.
            start += piece.endswith(b"\\")
        runs = piece.translate(_SQUARE, dropped).replace(b'""', b"").split(b'"')
        found.append(b"".join(runs[in_string::2]))
        in_string ^= len(runs) % 2 == 0
    return b"".join(found)
