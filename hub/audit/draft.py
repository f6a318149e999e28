"""A copy of a solved state to make a mutant in, and the ways to change it."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from hub.state.arrays import Item
from hub.state.comparing import ABSENT, same
from hub.state.places import Place

State = dict[str, Any]


class Draft:
    """Its methods take places of the solution, and change their counterparts in `states`."""

    def __init__(self, states: Mapping[str, State]) -> None:
        # By the id of each object and array, its copy. Positions shift as a mutant is made.
        self._copies: dict[int, Any] = {}
        self.states = deepcopy(dict(states), self._copies)

    def copy_of(self, value: Any) -> Any:
        return self._copies.get(id(value), value) if isinstance(value, dict | list) else value

    def delete(self, records: Iterable[Place]) -> None:
        gone: dict[int, tuple[list[Any], set[int]]] = {}
        for record in records:
            if isinstance(holder := self._holder(record), dict):
                holder.pop(record.step, None)
            else:
                gone.setdefault(id(holder), (holder, set()))[1].add(id(self.copy_of(record.new)))
        for holder, ids in gone.values():
            holder[:] = [element for element in holder if id(element) not in ids]

    def put(self, place: Place, value: Any) -> None:
        """Give the place another value, or with `ABSENT` none."""
        holder, value = self._holder(place), _fresh(value)
        if isinstance(holder, dict):
            _set(holder, place.step, value)
            return
        before, after = place.positions
        if after is None:
            holder.insert(before or 0, value)
            return
        own = self.copy_of(place.new)
        found = (
            at for at in (after, *range(len(holder))) if at < len(holder) and holder[at] is own
        )
        if (at := next(found, None)) is not None:
            holder[at : at + 1] = [] if value is ABSENT else [value]

    def undo(self, edits: Iterable[Place]) -> None:
        for edit in edits:
            self.put(edit, edit.old)

    def add(self, collection: Place, key: str, record: Any) -> None:
        if isinstance(holder := self.copy_of(collection.new), dict):
            holder[key] = _fresh(record)
        else:
            holder.append(_fresh(record))

    def repeat(self, edit: Place, sibling: Place) -> None:
        """Make an edit of one record to another."""
        if (holder := counterpart(edit, sibling)) is None:
            return
        if isinstance(holder := self.copy_of(holder), dict):
            _set(holder, edit.step, _fresh(edit.new))
            return
        holder[:] = [element for element in holder if not _equal(element, edit.old)]
        if edit.new is not ABSENT and not any(_equal(element, edit.new) for element in holder):
            holder.append(_fresh(edit.new))

    def _holder(self, place: Place) -> Any:
        assert place.parent
        return self.copy_of(place.parent.new)


def counterpart(edit: Place, sibling: Place) -> Any:
    """The object or array of the sibling that the edit would change. None if it would not."""
    assert edit.owner
    assert edit.parent
    holder = sibling.new
    for place in edit.lineage[len(edit.owner.lineage) : -1]:
        is_key = isinstance(holder, dict) and not isinstance(place.step, Item)
        holder = holder.get(place.step) if is_key else None
    if type(holder) is not type(edit.parent.new):
        return None
    if isinstance(holder, dict):
        return None if _equal(holder.get(edit.step, ABSENT), edit.new) else holder
    has_old, has_new = (any(_equal(e, side) for e in holder) for side in (edit.old, edit.new))
    return holder if has_old or not (edit.new is ABSENT or has_new) else None


def _set(holder: dict[str, Any], key: str, value: Any) -> None:
    if value is ABSENT:
        holder.pop(key, None)
    else:
        holder[key] = value


def _equal(one: Any, other: Any) -> bool:
    return one is other or same(one, other)


def _fresh(value: Any) -> Any:
    return value if value is ABSENT else deepcopy(value)
