"""Saying what must have changed in a state, and that nothing else did.

changes = session.changes()
filed = changes.added("issues", summary="Fix the login", priority="High")
reward = float(bool(filed) and not changes.others("issues[*].updatedAt"))
"""

from collections.abc import Iterable, Iterator
from typing import Any

from hub.client.paths import Paths
from hub.client.replies import Snapshot, State
from hub.errors import BadInput
from hub.state.comparing import ABSENT, same
from hub.state.diff import item_steps, sides
from hub.state.places import Place

# What a test of a value raises when it meets one of another type.
_WRONG_TYPE = (AttributeError, LookupError, TypeError, ValueError)


class Changes:
    """What differs between two states. Each question accounts for the change that it asks about."""

    def __init__(self, initial_state: State, current_state: State) -> None:
        self.initial_state, self.current_state = initial_state, current_state
        self._root = Place(initial_state, current_state)
        self._expected: set[Place] = set()
        self._volatile: list[str] = []

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Changes":
        """From a snapshot with an `items` diff. What that leaves out is volatile."""
        changes = cls(snapshot.initial_state, snapshot.current_state)
        names = item_steps(snapshot.initial_state, snapshot.current_state)
        changes._volatile = [name for name in names if name not in snapshot.state_diff]
        return changes

    def added(self, collection: str, /, **fields: Any) -> dict[str, Any] | None:
        """The new record with these fields, whatever its id. None unless there is exactly one."""
        found = [
            place
            for holder in self._select(collection)
            for place in holder.children
            if place.old is ABSENT and _matches(place.new, fields)
        ]
        if len(found) != 1:
            return None
        self._expected.add(found[0])
        record: dict[str, Any] = found[0].new
        return record

    def edited(self, path: str, /, to: Any) -> bool:
        """Whether the value there changed, and now matches `to`.

        With a `*` in the path, each value must match, and one must have changed.
        """
        places = [place for place in self._select(path) if not _in_new_record(place)]
        for place in places:
            self._expected.update(_asked_about(place, to))
        return any(place.changed for place in places) and all(_matches(p.new, to) for p in places)

    def removed(self, path: str, /) -> bool:
        """Whether what the seed had there is gone."""
        places = [place for place in self._select(path) if place.old is not ABSENT]
        if not places:
            raise BadInput(f"the seed has nothing at {path}, so nothing can be removed there")
        self._expected.update(place for place in places if place.new is ABSENT)
        return all(place.new is ABSENT for place in places)

    def others(self, *allowed: str) -> dict[str, Any]:
        """The changes that no question asked about and no allowed path covers, as a diff.

        Call it after the questions.
        """
        paths = Paths([*allowed, *self._volatile], self._root)
        found: dict[str, Any] = {}
        for place in self._unexpected(self._root.edits()):
            if not paths.cover(place.trail):
                found.setdefault(place.path, {}).update(sides(place.old, place.new))
        return found

    def _select(self, path: str) -> list[Place]:
        return Paths([path], self._root).select(self._root)

    def _unexpected(self, edits: Iterable[Place]) -> Iterator[Place]:
        around = {outer for place in self._expected for outer in place.lineage[:-1]}
        for place in edits:
            if not self._expected.isdisjoint(place.lineage):
                continue
            # An app may make a collection only for its first record.
            if place in around and (place.old is ABSENT or place.old is None):
                yield from self._unexpected(place.children)
            else:
                yield place


def _in_new_record(place: Place) -> bool:
    return any(outer.old is ABSENT and outer.id_field for outer in place.lineage)


def _asked_about(place: Place, wanted: Any) -> Iterator[Place]:
    """A dict asks about the fields that it names, and no others."""
    if type(wanted) is dict and wanted and type(place.old) is type(place.new) is dict:
        for child in place.children:
            if child.step in wanted:
                yield from _asked_about(child, wanted[child.step])
    else:
        yield place


def _matches(value: Any, wanted: Any) -> bool:
    if value is ABSENT:
        return False
    if callable(wanted):
        try:
            return bool(wanted(value))
        except _WRONG_TYPE:
            return False
    if isinstance(wanted, dict):
        fields = wanted.items()
        return type(value) is dict and all(_matches(value.get(k, ABSENT), v) for k, v in fields)
    if isinstance(wanted, list | tuple):
        return (
            type(value) is list and len(value) == len(wanted) and all(map(_matches, value, wanted))
        )
    return same(value, wanted)
