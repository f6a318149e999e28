"""Which element of an array became which: three ways to pair them for a diff."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from hub.state.codec import dumps
from hub.state.comparing import ABSENT, Patterns, below

#: A step into a container, the old and new values there, and the volatile paths below it.
Part = tuple[str, Any, Any, Patterns]

_ID_LIKE = re.compile(r"(?i:(.*_)?(id|uu?id|guid)|key)|.*[a-z0-9](Id|ID|Uu?id)")
_MOST_ID_KEYS = 8


class Item(str):
    """A step into an array, already written out: `[3]`, `[id=e7]` or `[roomId=r2]`."""

    __slots__ = ()


class _Ids(list[Any]):
    """An order of ids, which a diff reports whole."""


def by_position(old: list[Any], new: list[Any], patterns: Patterns) -> Iterator[Part]:
    for at, (before, after) in enumerate(zip_longest(old, new, fillvalue=ABSENT)):
        yield (step := Item(f"[{at}]")), before, after, patterns and below(patterns, step)


def by_identity(old: list[Any], new: list[Any], patterns: Patterns) -> Iterator[Part]:
    """By `id`. Another key, which might only refer to something else, is used if elements shift."""
    key = id_field(old, new)
    if key is None or (key != "id" and not _have_shifted(old, new, key)):
        yield from by_position(old, new, patterns)
        return
    before, after = _places(old, key), _places(new, key)
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield Item("[order]"), _Ids(i[key] for i in old), _Ids(i[key] for i in new), []
    for name in before | after:
        step = Item(f"[{key}={name}]")
        was = old[before[name]] if name in before else ABSENT
        now = new[after[name]] if name in after else ABSENT
        yield step, was, now, patterns and below(patterns, step)


def aligned(old: list[Any], new: list[Any], patterns: Patterns) -> Iterator[Part]:
    """In the order and with the indexes of a patch, so that a shifted element costs nothing."""
    before, after = list(map(dumps, old)), list(map(dumps, new))
    end, new_end = len(old), len(new)
    while end and new_end and before[end - 1] == after[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    if patterns:
        anchors = []  # Volatile paths go by position.
    elif key := id_field(old, new):
        anchors = _anchors([i[key] for i in old[:end]], [i[key] for i in new[:new_end]])
    else:
        anchors = _anchors(before[:end], after[:new_end])

    # From each anchor to the next, elements are paired in turn, and the rest removed or added.
    start = new_start = 0
    for stop, new_stop in (*anchors, (end, new_end)):
        paired = min(stop - start, new_stop - new_start)
        for was, at in enumerate(range(new_start, new_start + paired), start):
            if before[was] != after[at]:
                yield str(at), old[was], new[at], below(patterns, at)
        for was in reversed(range(start + paired, stop)):
            yield str(new_start + was - start), old[was], ABSENT, []
        for at in range(new_start + paired, new_stop):
            yield str(at), ABSENT, new[at], []
        start, new_start = stop, new_stop


def id_field(*lists: list[Any]) -> str | None:
    """The key under which every element has a value of its own: `id`, or one like `roomId`.

    Of several, it is the one under which the lists share the most values.
    """
    if all(_is_identity(items, "id") for items in lists):
        return "id"
    if type(first := next(items[0] for items in lists if items)) is not dict:
        return None
    likely = [key for key in first if _ID_LIKE.fullmatch(key[-40:])][:_MOST_ID_KEYS]
    return max(
        (key for key in likely if all(_is_identity(items, key) for items in lists)),
        key=lambda key: len(set.intersection(*(set(_places(items, key)) for items in lists))),
        default=None,
    )


def _is_identity(items: list[Any], key: str) -> bool:
    named = all(type(item) is dict and type(item.get(key)) in (str, int) for item in items)
    return named and len(_places(items, key)) == len(items)


def _places(items: list[Any], key: str) -> dict[str, int]:
    return {str(item[key]): at for at, item in enumerate(items)}


def _have_shifted(old: list[Any], new: list[Any], key: str) -> bool:
    """Not so if two elements only traded values, as tasks do with their `ownerId`."""
    before, after = _places(old, key), _places(new, key)
    moves = [(at, after[name]) for name, at in before.items() if after.get(name, at) != at]
    return bool(moves) and (len(old) != len(new) or any(old[a] == new[b] for a, b in moves))


def _anchors(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Indexes with equal labels, rising on both sides. difflib's can take quadratic time."""
    places = {label: at for at, label in enumerate(_numbered(after))}
    pairs = [(at, places[label]) for at, label in enumerate(_numbered(before)) if label in places]
    # The longest rising run, by patience sorting.
    tops: list[int] = []
    piles = []
    for _, place in pairs:
        piles.append(pile := bisect_left(tops, place))
        tops[pile : pile + 1] = [place]
    anchors: list[tuple[int, int]] = []
    for pair, pile in zip(reversed(pairs), reversed(piles), strict=True):
        if pile == len(tops) - len(anchors) - 1:
            anchors.append(pair)
    in_place = sum(one == other for one, other in zip(before, after, strict=False))
    return anchors[::-1] if len(anchors) > in_place else []


def _numbered(labels: Sequence[Hashable]) -> Iterator[tuple[Hashable, int]]:
    """The second of two equal elements is paired with the second."""
    seen = Counter[Hashable]()
    for label in labels:
        seen[label] = count = seen.get(label, 0) + 1
        yield label, count
