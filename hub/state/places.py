"""Two states side by side, as a tree of places: which hold records, and which changed.

    [place.path for place in Place(before, after).edits()]  # ["emails[id=e7].starred"]

Unlike a diff, it also follows the elements of an array that have no ids, when others come or go.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from hub.state.arrays import Item, id_field
from hub.state.codec import dumps
from hub.state.comparing import ABSENT, same

ORDER = Item("[order]")

_FIELD_NAME = re.compile(r"[A-Za-z_$]+[0-9]?")
_ID_NAME = re.compile(r"(^|_)(id|ID|key|uuid)s?$|[a-z0-9](Id|ID|Key)s?$")


class Hop(NamedTuple):
    """One step of a path, with what else an array's element can be named by."""

    step: str
    position: int | None = None
    element: Any = None


@dataclass(frozen=True, eq=False)
class Place:
    """One value in two states. `ABSENT` stands for the side that lacks it."""

    old: Any
    new: Any = ABSENT
    parent: "Place | None" = None
    #: A key, or an `Item`.
    step: str = ""
    #: In an array, its index on each side.
    positions: tuple[int | None, int | None] = (None, None)

    @property
    def value(self) -> Any:
        """As it was or, if it is new, as it is."""
        return self.new if self.old is ABSENT else self.old

    @cached_property
    def lineage(self) -> "tuple[Place, ...]":
        """From the top-level key down to this place."""
        return (*self.parent.lineage, self) if self.parent else ()

    @cached_property
    def trail(self) -> tuple[Hop, ...]:
        if not self.parent:
            return ()
        before, after = self.positions
        return (*self.parent.trail, Hop(self.step, after if before is None else before, self.value))

    @property
    def path(self) -> str:
        return "".join(spelt(place.step) for place in self.lineage).removeprefix(".")

    @cached_property
    def shape(self) -> str:
        """Its path with `*` for each id, which its siblings and cousins share."""
        if not self.parent:
            return ""
        wild = "[*]" if isinstance(self.step, Item) else ".*" if self.parent.is_map else None
        return (self.parent.shape + (wild or spelt(self.step))).removeprefix(".")

    @cached_property
    def is_map(self) -> bool:
        members = {**_as(dict, self.new), **_as(dict, self.old)}
        return bool(self.parent) and is_map(members)

    @property
    def is_record(self) -> bool:
        in_collection = isinstance(self.step, Item) or bool(self.parent and self.parent.is_map)
        return in_collection and type(self.value) is dict

    @cached_property
    def id_field(self) -> str | None:
        """The field in which a record has its own id, if it has one."""
        if not self.is_record:
            return None
        if isinstance(self.step, Item):
            return self.step[1:].partition("=")[0] if "=" in self.step else None
        return _field_with_key(self.step, self.value)

    @property
    def id(self) -> Any:
        """A record's id or key. None for one that has only a position."""
        if self.id_field:
            return self.value[self.id_field]
        return None if isinstance(self.step, Item) else self.step

    @property
    def owner(self) -> "Place | None":
        """The record that this is a part of: the nearest with an id, else the outermost."""
        records = [place for place in self.lineage[:-1] if place.is_record]
        return next((r for r in reversed(records) if r.id_field), records[0] if records else None)

    @cached_property
    def children(self) -> "list[Place]":
        if list in (type(self.old), type(self.new)) and type(self.old) is not dict:
            return list(self._elements(_as(list, self.old), _as(list, self.new)))
        old, new = _as(dict, self.old), _as(dict, self.new)
        return [Place(old.get(key, ABSENT), new.get(key, ABSENT), self, key) for key in old | new]

    @cached_property
    def changed(self) -> bool:
        return self.old is not self.new and not same(self.old, self.new)

    def walk(self) -> "Iterator[Place]":
        """Every place below this one."""
        for child in self.children:
            yield child
            yield from child.walk()

    def edits(self) -> "Iterator[Place]":
        """The deepest places that changed. A new order of an array is the place `[order]`."""
        if not self.changed:
            return
        if type(self.old) is not type(self.new) or type(self.old) not in (dict, list):
            yield self
            return
        kept = [child for child in self.children if None not in child.positions]
        if kept != (moved := sorted(kept, key=lambda child: child.positions[1] or 0)):
            before, after = ([c.id if c.id_field else c.old for c in row] for row in (kept, moved))
            yield Place(before, after, self, ORDER)
        for child in self.children:
            yield from child.edits()

    def _elements(self, old: list[Any], new: list[Any]) -> "Iterator[Place]":
        if field := _identity(old, new):
            places = {str(item[field]): at for at, item in enumerate(new)}
            found = ((at, places.get(str(item[field]))) for at, item in enumerate(old))
            pairs = {before: after for before, after in found if after is not None}
        else:
            pairs = _pairs(old, new)
        added = sorted(set(range(len(new))) - set(pairs.values()))
        positions: list[tuple[int | None, int | None]]
        positions = [*((at, pairs.get(at)) for at in range(len(old))), *((None, a) for a in added)]
        for before, after in positions:
            one = ABSENT if before is None else old[before]
            other = ABSENT if after is None else new[after]
            item, at = (other, after) if before is None else (one, before)
            step = Item(f"[{field}={item[field]}]" if field else f"[{at}]")
            yield Place(one, other, self, step, (before, after))


def spelt(step: str) -> str:
    """A step as a path has it."""
    if isinstance(step, Item):
        return step
    return f".{step}" if re.fullmatch(r"[^.\[\]*]+", step) else f"[{dumps(step).decode()}]"


def names_ids(field: str) -> bool:
    """Whether a field's name says that it holds ids: `id`, `ownerId`, `label_ids`."""
    return bool(_ID_NAME.search(field))


def is_map(members: Mapping[str, Any]) -> bool:
    """Whether an object's keys are data, such as ids or dates, and not the names of fields."""
    if sum(_is_data(key, value) for key, value in members.items()) * 2 > len(members):
        return True
    shapes = [shape for value in members.values() if (shape := _fields(value))]
    if len(shapes) < 2 or not all(isinstance(value, dict | list) for value in members.values()):
        return False
    return len(set.intersection(*shapes)) * 4 >= max(map(len, shapes)) * 3


def _is_data(key: str, value: Any) -> bool:
    named = isinstance(value, dict) and (key == value.get("name") or _field_with_key(key, value))
    return bool(named) or not _FIELD_NAME.fullmatch(key) or key[-1].isdigit()


def _field_with_key(key: str, record: dict[str, Any]) -> str | None:
    fields = (name for name, value in record.items() if type(value) in (str, int))
    found = [name for name in fields if str(record[name]) == key and names_ids(name)]
    return min(found, key=len, default=None)


def _fields(value: Any) -> set[str]:
    """The keys of a record, or of the first in a list of them."""
    record = value[0] if isinstance(value, list) and value else value
    return set(record) if isinstance(record, dict) else set()


def _as(kind: type, value: Any) -> Any:
    return value if type(value) is kind else kind()


def _identity(old: list[Any], new: list[Any]) -> str | None:
    """A field such as `ownerId` is no identity if an element changed in that alone."""
    field = id_field(old, new)
    if field and field != "id" and len(old) == len(new):
        for one, other in zip(old, new, strict=True):
            if one != other and one | {field: other[field]} == other:
                return None
    return field


def _pairs(old: list[Any], new: list[Any]) -> dict[int, int]:
    """Old positions to new ones, for elements with no ids: the equal ones, then the edited."""
    if not old or not new:
        return {}
    before, after = list(map(dumps, old)), list(map(dumps, new))
    in_place = len(old) == len(new)
    pairs = {at: at for at in range(len(old)) if in_place and before[at] == after[at]}
    free: dict[bytes, deque[int]] = defaultdict(deque)
    for at, text in enumerate(after):
        if at not in pairs:
            free[text].append(at)
    for at, text in enumerate(before):
        if at not in pairs and free[text]:
            pairs[at] = free[text].popleft()
    gone = [at for at in range(len(old)) if at not in pairs]
    come = sorted(at for places in free.values() for at in places)
    if len(gone) == len(come):
        edited = zip(gone, come, strict=True)
        pairs.update((a, b) for a, b in edited if a == b or isinstance(old[a], dict | list))
    return pairs
