"""Paths that name places in a state, such as `emails[id=e7].starred` or `channels.*.unread`."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hub.client.replies import Snapshot
from hub.errors import BadInput
from hub.state.arrays import Item
from hub.state.comparing import ABSENT
from hub.state.diff import Steps, item_steps
from hub.state.places import ORDER, Hop, Place

_KEY = r"\*|[^.\[\]*\s](?:[^.\[\]*]*[^.\[\]*\s])?"
_VALUE = r"""[^\[\]\s"'=*](?:[^\[\]]*[^\[\]\s])?"""
_STEP = re.compile(
    rf"""\.(?:{_KEY})(?=[.\[]|\Z)|\[(?:\*|order|0|[1-9][0-9]*|"(?:[^"\\]|\\.)*"|[\w$-]+={_VALUE})\]"""
)
_FIELD = re.compile(r"\[([\w$-]+)=")


class Paths:
    """Some paths, each of which covers everything under it."""

    def __init__(self, paths: Iterable[str], within: Place | None = None) -> None:
        """Raises for a malformed path, unless it does name a place `within`: keys can be odd."""
        self._patterns = [_pattern(path, within) for path in paths]

    def cover(self, trail: Sequence[Hop]) -> bool:
        return any(_covers(pattern, trail) for pattern in self._patterns)

    def select(self, root: Place) -> list[Place]:
        """The places that the paths themselves name."""
        return [place for pattern in self._patterns for place in _select(pattern, root)]


def outside(snapshot: Snapshot, allowed: Iterable[str]) -> dict[str, Any]:
    """The entries of an `items` diff that are not at or under an allowed path."""
    before, after = snapshot.initial_state, snapshot.current_state
    paths = Paths([allowed] if isinstance(allowed, str) else allowed, Place(before, after))
    # Names alone would take the key `report.pdf` for something inside the key `report`.
    steps, indexes = item_steps(before, after), _Indexes()

    def is_allowed(name: str, change: dict[str, Any]) -> bool:
        trail = list(indexes.follow(steps.get(name, ()), before, after))
        return paths.cover(trail) or _allows_moves(paths, trail, change)

    diff = snapshot.state_diff
    return {name: change for name, change in diff.items() if not is_allowed(name, change)}


def _allows_moves(paths: Paths, trail: list[Hop], change: dict[str, Any]) -> bool:
    """Elements with no `id` may change places if each place that changed is allowed."""
    if len(trail) < 2 or trail[-1].step != ORDER or type(elements := trail[-2].element) is not list:
        return False
    if all("id" in element for element in elements):
        return False
    moved = (at for at, ids in enumerate(zip(*change.values(), strict=False)) if ids[0] != ids[1])
    return all(paths.cover([*trail[:-1], Hop(Item(f"[{at}]"), at)]) for at in moved)


class _Indexes:
    """Finds the elements that a diff's steps stand for, reading each array once."""

    def __init__(self) -> None:
        self._known: dict[int, dict[str, int]] = {}

    def follow(self, steps: Steps, *sides: Any) -> Iterator[Hop]:
        for step in steps:
            found = [self._child(side, step) for side in sides]
            sides = tuple(value for _, value in found)
            at, element = next((pair for pair in found if pair[1] is not ABSENT), (None, None))
            yield Hop(step, at, element)

    def _child(self, holder: Any, step: str) -> tuple[int | None, Any]:
        if type(holder) is not list or step == ORDER:
            return None, holder.get(step, ABSENT) if type(holder) is dict else ABSENT
        field, keyed, value = step[1:-1].partition("=")
        if keyed and id(holder) not in self._known:
            self._known[id(holder)] = {str(item[field]): at for at, item in enumerate(holder)}
        at = self._known[id(holder)].get(value, len(holder)) if keyed else int(field)
        return (at, holder[at]) if at < len(holder) else (None, ABSENT)


def _pattern(path: str, within: Place | None) -> str:
    if isinstance(path, str) and path:
        pattern, end = path if path.startswith("[") else f".{path}", 0
        while step := _STEP.match(pattern, end):
            end = step.end()
        if end == len(pattern) or (within and any(_select(pattern, within))):
            return pattern
        fault = f", which cannot be read from {pattern[end:].removeprefix('.') or '.'!r} on"
    else:
        fault = ""
    raise BadInput(f"the allowed path is {path!r}{fault}: write it like emails[id=e7].starred")


def _covers(pattern: str, trail: Sequence[Hop]) -> bool:
    if not pattern:
        return True
    return bool(trail) and any(_covers(rest, trail[1:]) for rest in _after(pattern, trail[0]))


def _select(pattern: str, place: Place) -> Iterator[Place]:
    if not pattern:
        yield place
        return
    for child in place.children:
        for rest in _after(pattern, child.trail[-1]):
            yield from _select(rest, child)


def _after(pattern: str, hop: Hop) -> set[str]:
    """What is left of the pattern, for each way in which it starts with this step."""
    step, position, element = hop
    if not isinstance(step, Item):
        spellings = [f".{step}", f"[{json.dumps(step, ensure_ascii=False)}]", ".*"]
    elif step == ORDER:
        spellings = [step]
    else:
        spellings = [step, "[*]", f"[{position}]"]
        if (field := _FIELD.match(pattern)) and type(element) is dict and field[1] in element:
            value = element[field[1]]
            text = value if type(value) is str else json.dumps(value)
            spellings.append(f"[{field[1]}={text}]")
    return {pattern[len(spelling) :] for spelling in spellings if pattern.startswith(spelling)}
