"""Finding where two states differ without parsing them, for diffs that report values whole."""

from itertools import repeat
from typing import Any

from msgspec import Raw

from hub.state.codec import elements, loads, members
from hub.state.comparing import same

#: Text that is shorter than this is parsed faster than it is split.
_WORTH_SPLITTING = 1000
#: Each level reads and copies all the text below it, so deeper ones are parsed.
_LEVELS_SPLIT = 4


def outlines(
    old: bytes, new: bytes, *, open_objects: bool, levels: int = _LEVELS_SPLIT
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
            if levels and max(len(one), len(other)) >= _WORTH_SPLITTING:
                left[key], right[key] = outlines(one, other, open_objects=True, levels=levels - 1)
            else:
                left[key], right[key] = loads(one), loads(other)
        elif not (one and other and _same_text(one, other, levels)):
            for side, text in ((left, one), (right, other)):
                if text:
                    side[key] = Raw(text) if _is_large_container(text) else loads(text)
    return left, right


def _is_large_container(text: bytes) -> bool:
    return len(text) >= _WORTH_SPLITTING and text[:1] in (b"{", b"[")


def _same_text(one: bytes, other: bytes, levels: int) -> bool:
    if one == other:
        return True
    if not levels or one[:1] != other[:1] or not _is_large_container(one):
        return same(loads(one), loads(other))
    if one[:1] == b"[":
        first, second = elements(one), elements(other)
        return len(first) == len(second) and all(map(_same_text, first, second, repeat(levels - 1)))
    before, after = members(one), members(other)
    return before.keys() == after.keys() and all(
        _same_text(text, after[key], levels - 1) for key, text in before.items()
    )
