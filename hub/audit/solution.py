"""What a solution did to one session: its changes, and the records that it left alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from hub.client.paths import Paths
from hub.state.arrays import Item
from hub.state.comparing import ABSENT
from hub.state.places import ORDER, Place, names_ids, spelt

_TITLES = ("title", "name", "summary", "subject", "displayName", "content", "text", "body")


@dataclass(eq=False)
class Change:
    """Edits of one sort, such as each `starred` that was set, or each new issue."""

    session: "SolvedSession"
    sort: Literal["added", "removed", "edited"]
    shape: str
    incidental: bool
    edits: list[Place] = field(default_factory=list)

    def __str__(self) -> str:
        return self.edits[0].path if len(self.edits) == 1 else f"{self.shape} ({len(self.edits)})"

    @property
    def records(self) -> list[Place]:
        """Those that it adds, removes or edits. A setting is in none."""
        if self.sort != "edited":
            return self.edits
        return list(dict.fromkeys(edit.owner for edit in self.edits if edit.owner))


class SolvedSession:
    def __init__(self, name: str, initial: Any, current: Any, incidental: Iterable[str]) -> None:
        self.name, self.root = name, Place(initial, current)
        self.incidental = Paths(incidental, self.root)
        self.changes = self._find_changes()
        meant = [change for change in self.changes if not change.incidental] or self.changes
        self.touched = {place for c in meant for edit in c.edits for place in edit.lineage}

        #: By shape, the seeded records that are still there, and what holds any records.
        self.seeded: dict[str, list[Place]] = defaultdict(list)
        self.holders: dict[str, list[Place]] = defaultdict(list)
        for place in self.root.walk():
            if type(place.old) is type(place.new) and type(place.new) in (dict, list):
                self.holders[place.shape].append(place)
                if place.is_record:
                    self.seeded[place.shape].append(place)

    def siblings(self, record: Place) -> list[Place]:
        """The untouched records of its collection."""
        return [other for other in self.seeded[record.shape] if other not in self.touched]

    def bystanders(self) -> dict[str, list[Place]]:
        """By collection, the seeded records that the solution neither touches nor refers to."""
        edits = [edit for change in self.changes for edit in change.edits if edit in self.touched]
        values = [side for edit in edits for side in (edit.old, edit.new)]
        # Not a touched record's lists: a board's would spare every card.
        for owner in filter(None, (edit.owner for edit in edits)):
            values.append({k: v for k, v in owner.value.items() if not isinstance(v, list)})
        named = {str(name) for value in values for name in _references(value)}
        found: dict[str, list[Place]] = defaultdict(list)
        for shape, records in self.seeded.items():
            for record in records:
                # A record inside another goes with it, unless that one has to stay.
                outer = record.owner
                if outer and not (record.id_field and outer in self.touched):
                    continue
                spared = record in self.touched or str(record.id) in named
                if not spared and not self.incidental.cover(record.trail):
                    found[shape].append(record)
        return found

    def _find_changes(self) -> list[Change]:
        changes: dict[tuple[str, str], Change] = {}
        for edit in filter(lambda edit: edit.step != ORDER, _edits(self.root.edits())):
            whole = edit.is_record and ABSENT in (edit.old, edit.new)
            # A cell under a free key is a part of its record, and no record of its own.
            if whole and (edit.id_field or isinstance(edit.step, Item) or not edit.owner):
                sort, shape = "added" if edit.old is ABSENT else "removed", edit.shape
            else:
                sort, shape = "edited", _field_shape(edit)
            incidental = self.incidental.cover(edit.trail)
            change = Change(self, sort, shape, incidental)  # type: ignore[arg-type]
            changes.setdefault((sort, shape), change).edits.append(edit)
        return list(changes.values())


def title_field(records: Iterable[Any]) -> str | None:
    """The text that a person would know these records by."""
    texts: dict[str, list[str]] = defaultdict(list)
    for record in records:
        for name, value in record.items():
            if type(value) is str and value and value != record.get("id") and not names_ids(name):
                texts[name].append(value)
    worded = {name: sum(" " in text for text in set(found)) for name, found in texts.items()}
    usual = next((name for name in _TITLES if name in texts), None)
    return usual or max(filter(worded.get, worded), key=worded.__getitem__, default=None)


def _edits(edits: Iterable[Place]) -> Iterator[Place]:
    """A collection that was made for its first records counts as those records."""
    for edit in edits:
        first = edit.old is ABSENT and not edit.is_record and edit.children
        if first and all(child.id_field for child in edit.children):
            yield from edit.children
        else:
            yield edit


def _field_shape(edit: Place) -> str:
    if not edit.owner:
        return edit.shape
    steps = (place.step for place in edit.lineage[len(edit.owner.lineage) :])
    return edit.owner.shape + "".join("[*]" if isinstance(s, Item) else spelt(s) for s in steps)


def _references(value: Any, name: str = "") -> Iterator[str | int]:
    """Any text may be an id, and a number if its field says so."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _references(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from _references(inner, name)
    elif type(value) is str or (type(value) is int and names_ids(name) and name != "id"):
        yield value
