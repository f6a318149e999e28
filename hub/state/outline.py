"""Finding where two states differ without parsing them, for diffs that report values whole."""

from typing import Any

from msgspec import Raw

from hub.state.codec import elements, loads, members
from hub.state.diff import same

#: Text that is shorter than this is parsed faster than it is split.
_WORTH_SPLITTING = 1000


def outlines(
    old: bytes, new: bytes, *, open_objects: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Both objects, less their equal members. A large value that differs stays text, as `Raw`."""
    before, after = members(old), members(new)
    left: dict[str, Any] = {}
    right: dict[str, Any] = {}
    for key in before | after:
        one, other = before.get(key, b""), after.get(key, b"")
        if one == other:
            continue
        if open_objects and one[:1] == other[:1] == b"{":
            is_large = max(len(one), len(other)) >= _WORTH_SPLITTING
            pair = (
                outlines(one, other, open_objects=True) if is_large else (loads(one), loads(other))
            )
            left[key], right[key] = pair
        elif not (one and other and _same_text(one, other)):
            for side, text in ((left, one), (right, other)):
                if text:
                    side[key] = Raw(text) if _is_large_container(text) else loads(text)
    return left, right


def _is_large_container(text: bytes) -> bool:
    return len(text) >= _WORTH_SPLITTING and text[:1] in (b"{", b"[")


def _same_text(one: bytes, other: bytes) -> bool:
    if one == other:
        return True
    if one[:1] != other[:1] or not _is_large_container(one):
        return same(loads(one), loads(other))
    if one[:1] == b"[":
        first, second = elements(one), elements(other)
        return len(first) == len(second) and all(map(_same_text, first, second))
    before, after = members(one), members(other)
    return before.keys() == after.keys() and all(
        _same_text(text, after[key]) for key, text in before.items()
    )
