"""A goal from two plays of the same actions, under different clocks and random seeds.

What both plays changed alike is wanted. What differs between them is a time or a new id.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hub.mining.incidental import log_of, readable
from hub.mining.names import Names, folded, short, words_of
from hub.mining.view import Rejected, Step
from hub.state.comparing import ABSENT, same
from hub.state.places import Place
from hub.tasks.goal import ANY, Edit, Goal, Want, plain

#: Fields whose values follow from what else was made before, or from chance.
_OF_ORDER = {"order", "position", "index", "rank", "next", "counter", "counters", "seq", "number"}
_OF_SUMS = {"count", "total"}
_OF_LOOKS = {"color", "colour", "avatar", "icon", "gradient", "emoji", "thumbnail", "image"}
_OF_STAMPS = {"updated", "modified", "edited", "last", "changed"}
_UNCHECKED: Any = object()


def goal_from(first: list[Edit], second: list[Edit], steps: Sequence[Step], names: Names) -> Goal:
    """`first` and `second` are each play's work."""
    typed = [step.text for step in steps if is_typed(step)]
    given = _Given([*typed, *(t for s in steps if s.kind == "choose" for t in (s.text, s.value))])
    logs = _logs(first + second, typed)
    pairs, stamps = _pairs(
        *([e for e in each if log_of(e) not in logs] for each in (first, second))
    )
    wanted: list[Want] = []
    # What the app keeps up along with the work. It is wanted only if there is nothing else.
    along: list[tuple[Want, str]] = []
    allowed = [*logs, *stamps]
    steady = [a.place.owner for a, b in pairs if a.place.owner and same(a.value, b.value)]
    for one, other in pairs:
        place, words = one.place, set(words_of(one.place.step))
        value = _template(one.value, other.value, given, names)
        if one.sort == "remove":
            wanted.append(Want("remove", one.path, one.value))
        elif one.sort == "add":
            wanted.append(Want("add", one.path, ANY if value is _UNCHECKED else value))
        elif type(one.value) is dict:
            wanted.append(Want("set", one.path, value))
        elif not same(one.value, other.value):
            is_first = place.old in (ABSENT, None, "") and not words & _OF_STAMPS
            # A time such as `archivedAt` is the work itself, if its record has no other change.
            if is_first and place.owner not in steady:
                wanted.append(Want("set", one.path, ANY))
            else:
                allowed.append(place.shape if _is_time(one.value) else place.path)
        elif not given.is_in(one.value) and _goes_along(one):
            along.append((Want("set", one.path, one.value), place.path))
        else:
            wanted.append(Want("set", one.path, one.value))
    if wanted:
        allowed += (path for _, path in along)
    if not (wanted := wanted or [want for want, _ in along]):
        raise Rejected("it changes nothing but times")
    if lost := untraced(steps, [want.value for want in wanted]):
        raise Rejected(f"what is typed in “{lost[0].label}” is not kept as it was typed")
    _check_target(first, steps, names)
    return Goal(wanted=wanted, allowed=readable(allowed))


def is_typed(step: Step) -> bool:
    return step.kind in ("type", "accept") and bool(step.text)


def untraced(steps: Iterable[Step], values: list[Any]) -> list[Step]:
    """The steps whose typed text is in none of these values."""
    return [step for step in steps if is_typed(step) and not _Given([step.text]).is_in(values)]


class _Given:
    """The values that an instruction gives."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = [text for text in texts if text]

    def is_in(self, value: Any) -> bool:
        return any(self._is_one(leaf, text) for leaf in _leaves(value) for text in self._texts)

    @staticmethod
    def _is_one(leaf: Any, text: str) -> bool:
        if not text.isdecimal():
            return type(leaf) is str and (text in plain(leaf) or folded(text) == folded(leaf) != "")
        if type(leaf) in (int, float):
            # An amount may be kept in cents, and a charge as less than nothing.
            return abs(leaf) in (int(text), 100 * int(text))
        return type(leaf) is str and re.sub(r"\.0+$|\D", "", leaf) == text


def _logs(work: list[Edit], typed: list[str]) -> list[str]:
    """A log is the work itself if nothing else changed, or if only it has what was typed."""
    elsewhere = [edit.value for edit in work if not log_of(edit)]
    own = _Given(text for text in typed if not _Given([text]).is_in(elsewhere))
    kept = {log_of(edit) for edit in work if own.is_in(edit.value) or not elsewhere}
    return list(dict.fromkeys(log for e in work if (log := log_of(e)) and log not in kept))


def _pairs(first: list[Edit], second: list[Edit]) -> tuple[list[tuple[Edit, Edit]], list[str]]:
    """Also the shapes of dates that only one play changed: the other's day was there already."""
    left: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for edit in second:
        left[edit.sort, edit.path].append(edit)
    pairs, lone = [], []
    for edit in first:
        if others := left[edit.sort, edit.path]:
            pairs.append((edit, others.pop(0)))
        else:
            lone.append(edit)
    lone += (edit for edits in left.values() for edit in edits)
    if not all(edit.sort == "set" and _is_time(edit.value) for edit in lone):
        raise Rejected("under another clock and seed, its actions change something else")
    return pairs, [edit.place.shape for edit in lone]


def _template(one: Any, other: Any, given: _Given, names: Names, key: str = "") -> Any:
    """What counts of a new value."""
    words = set(words_of(key))
    if type(one) is type(other) is dict:
        fields = ((k, _template(v, other.get(k), given, names, k)) for k, v in one.items())
        return {k: v for k, v in fields if v is not _UNCHECKED and v != {} and k != "id"}
    if type(one) is type(other) is list and one and len(one) == len(other):
        inner = [_template(*pair, given, names, key) for pair in zip(one, other, strict=True)]
        return _UNCHECKED if any(each is _UNCHECKED for each in inner) else inner
    if not same(one, other) or one in (None, "", [], {}):
        return _UNCHECKED
    if given.is_in(one):
        return one
    is_made_up = type(one) is str and re.search(r"\d", one) and one not in names.texts
    return _UNCHECKED if is_made_up or words & (_OF_ORDER | _OF_LOOKS) else one


def _goes_along(edit: Edit) -> bool:
    """A sum, a position, or a field that a form fills in or respells when it is saved."""
    place = edit.place
    holder = words_of(place.parent.step) if place.parent and place.parent.is_map else []
    is_kept_up = {*words_of(place.step), *holder} & (_OF_ORDER | _OF_SUMS | _OF_STAMPS)
    is_filled_in = place.old is ABSENT and type(edit.value) in (int, float)
    is_number = type(edit.value) in (int, float) or _OF_STAMPS.intersection(words_of(place.step))
    return bool(is_kept_up and is_number) or is_filled_in or str(place.old) == str(edit.value)


def bears_on(work: list[Edit], step: Step, names: Names) -> bool:
    """Whether the step names a record that the work changes or refers to, or a value it writes."""
    leaves = [leaf for edit in work for leaf in _leaves(edit.value)]
    written = {folded(short(leaf)) for leaf in leaves if type(leaf) is str}
    ids = {str(each) for each in (*leaves, *(p.step for e in work for p in e.place.lineage))}
    paths = {place.path for place in _touched(work)}
    return any(
        record.path in paths or (record.id is not None and str(record.id) in ids)
        for text in (step.label, step.anchor)
        for record in names.records(text)
    ) or bool(names.fields(step.label) and folded(step.label) in written)


def _touched(work: list[Edit]) -> list[Place]:
    return [p for e in work for p in e.place.lineage if p.is_record and p.old is not ABSENT]


def _check_target(work: list[Edit], steps: Sequence[Step], names: Names) -> None:
    """The records that the words name must be those that changed, and not their neighbours."""
    named = {r.shape for step in steps for t in (step.label, step.anchor) for r in names.records(t)}
    has_rivals = named & {place.shape for place in _touched(work)}
    if has_rivals and not any(bears_on(work, step, names) for step in steps):
        raise Rejected("it changes another record than its words name")


def _is_time(value: Any) -> bool:
    if type(value) in (int, float):
        return bool(value > 10**9)
    return type(value) is str and bool(re.search(r"\d{4}|\d:\d\d|\d/\d", value)) and len(value) < 70


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    else:
        yield value
