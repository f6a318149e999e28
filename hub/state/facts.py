"""What a state shows about its app: its collections, their fields, and what refers to what.

for collection in Facts(default).collections:
    print(collection.shape, collection.id_field, list(collection.fields))
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from hub.state.places import is_map, names_ids, spelt

_MAX_DEPTH = 32
_PLAIN_IDS = ("id", "_id", "uuid")
#: Demo data has a few references that lead nowhere.
_SHARE_THAT_RESOLVES = 0.9


@dataclass(eq=False)
class Slot:
    """A place that repeats, such as `emails[*].from`, and every value that was found there."""

    shape: str
    #: The last key on the way here, and the first.
    name: str
    top: str
    values: list[Any]
    #: Whether it lies inside a record.
    nested: bool = False
    fields: dict[str, "Slot"] = field(default_factory=dict)
    #: The elements of its arrays, and the values of its objects if their keys are data.
    elements: "Slot | None" = None
    entries: "Slot | None" = None

    is_record: bool = False
    id_field: str | None = None
    ids: set[str] = field(default_factory=set)
    #: The collections whose ids its values are, and those whose ids its keys are.
    targets: list["Slot"] = field(default_factory=list)
    key_targets: list["Slot"] = field(default_factory=list)

    def walk(self) -> Iterator["Slot"]:
        yield self
        for inner in (*self.fields.values(), self.elements, self.entries):
            if inner:
                yield from inner.walk()

    @property
    def keys(self) -> set[str]:
        return {key for value in self.values if type(value) is dict for key in value}


class Facts:
    def __init__(self, state: dict[str, Any]) -> None:
        self.root = Slot("", "", "", [state])
        for key, value in state.items():
            self.root.fields[key] = _slot(Slot(spelt(key).removeprefix("."), key, key, [value]), 1)
        slots = list(self.root.walk())
        self.collections = [slot for slot in slots if slot.is_record]
        self._find_ids(slots)
        self._find_references(slots)

    def _find_ids(self, slots: list[Slot]) -> None:
        """A record's own id is told from the ids that it holds of others by its name."""
        for slot in slots:
            if (records := slot.elements) and records.is_record:
                lists = [value for value in slot.values if type(value) is list]
                unique = [name for name in records.fields if _is_own(name, records, lists)]
                records.id_field = min(unique, key=len, default=None)
                if records.id_field:
                    records.ids = set(map(str, records.fields[records.id_field].values))
            if (records := slot.entries) and records.is_record:
                for name, inner in records.fields.items():
                    if _is_named_for(name, records) and set(map(str, inner.values)) == slot.keys:
                        records.id_field, records.ids = name, slot.keys
                        break

    def _find_references(self, slots: list[Slot]) -> None:
        known = [slot for slot in self.collections if slot.ids]
        # A record's own id is no reference, and nor is a name that repeats it.
        own = {
            inner
            for slot in known
            for inner in slot.fields.values()
            if slot.id_field and _repeats_id(inner.name, slot.id_field, slot)
        }
        for slot in slots:
            if slot.entries and not slot.entries.ids:
                slot.key_targets = _targets(slot.keys, "", known)
            if slot not in own and (values := set(map(str, filter(is_id, slot.values)))):
                slot.targets = _targets(values, slot.name, known)


def is_id(value: Any) -> bool:
    return type(value) is int or (type(value) is str and bool(value))


def _slot(slot: Slot, depth: int) -> Slot:
    if depth > _MAX_DEPTH:
        return slot

    def inner(step: str, name: str, values: list[Any], *, in_collection: bool) -> Slot:
        found = Slot(slot.shape + step, name, slot.top, values, slot.nested or slot.is_record)
        found.is_record = in_collection and all(type(value) is dict for value in values)
        return _slot(found, depth + 1)

    if elements := [each for value in slot.values if type(value) is list for each in value]:
        slot.elements = inner("[*]", slot.name, elements, in_collection=True)
    members = defaultdict(list)
    for value in slot.values:
        for key, each in value.items() if type(value) is dict else ():
            members[key].append(each)
    if is_map({key: found[0] for key, found in members.items()}):
        entries = [each for found in members.values() for each in found]
        slot.entries = inner(".*", slot.name, entries, in_collection=True)
    else:
        for key, found in members.items():
            slot.fields[key] = inner(spelt(key), key, found, in_collection=False)
    return slot


def _is_own(name: str, records: Slot, lists: list[list[Any]]) -> bool:
    if not _is_named_for(name, records):
        return False
    columns = [[record.get(name) for record in each] for each in lists]
    return all(all(map(is_id, ids)) and len(set(map(str, ids))) == len(ids) for ids in columns)


def _is_named_for(name: str, collection: Slot) -> bool:
    return name in _PLAIN_IDS or (names_ids(name) and _mentions(name, collection))


def _repeats_id(name: str, id_field: str, records: Slot) -> bool:
    return all(record.get(name) == record.get(id_field) for record in records.values)


def _mentions(name: str, collection: Slot) -> bool:
    """Whether `parentFolderId` or `reply_ids` says `folders` or `replies`."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    nouns = [word for word in words if word not in ("id", "ids", "key", "keys")]
    return bool(nouns) and re.sub(r"(y|ies|s)$", "", nouns[-1]) in collection.name.lower()


def _targets(values: set[str], name: str, known: list[Slot]) -> list[Slot]:
    named = [slot for slot in known if _mentions(name, slot)]
    if any(value.isdigit() for value in values):
        # Small numbers are ids in every collection, and counts too.
        known = named if names_ids(name) else []
    elif len(values) < 2 and not (names_ids(name) or re.search(r"\d", min(values, default=""))):
        return []
    if name in _PLAIN_IDS or name == "":
        known = [slot for slot in known if not slot.nested]
    found, left = [], set(values)
    for slot in sorted(
        known, key=lambda slot: (-len(values & slot.ids), slot.nested, slot not in named)
    ):
        if left & slot.ids:
            found.append(slot)
            left -= slot.ids
    return found if len(left) <= (1 - _SHARE_THAT_RESOLVES) * len(values) else []
