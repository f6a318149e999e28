"""The end states that a bad policy would leave, made from a solution's diff alone.

    mutator = Mutator(sessions, instruction, random.Random(0))
    costs = {change: solved - reward(mutator.without(change)) for change in mutator.changes(8)}
    for mutant in mutator.mutants(costs, margin=0.2): ...

Leaving each change out comes first. It tells the changes that the task is about from those that
the app makes along with them, which a reward may rightly ignore.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, Literal

from hub.audit.draft import Draft, State, counterpart
from hub.audit.solution import Change, SolvedSession, title_field
from hub.state.arrays import Item
from hub.state.comparing import ABSENT, same
from hub.state.places import Place, names_ids

Kind = Literal["vandal", "spray", "wrong_target", "partial", "wrong_value"]
#: If a mutant of one of these kinds survives, the task fails.
FAILING: tuple[Kind, ...] = ("vandal", "spray", "wrong_target")

_COPIES = 4
_SCRAWL = "lorem ipsum"
_SHORTEST_NAME = 4


@dataclass(frozen=True)
class Mutant:
    kind: Kind
    summary: str
    #: The current state of every session, by its name.
    states: dict[str, State]


class Mutator:
    def __init__(
        self, sessions: Sequence[SolvedSession], instruction: str, chance: random.Random
    ) -> None:
        self._sessions, self._instruction, self._chance = sessions, instruction.lower(), chance
        self._solved = {session.name: session.root.new for session in sessions}

    def changes(self, limit: int) -> list[Change]:
        """Those to try leaving out: changes to records first, and sessions in turn."""
        turns = _in_turn(session.changes for session in self._sessions)
        changes = sorted(turns, key=lambda change: (change.incidental, not change.records))
        # A task may be to read a message, and then that is not incidental.
        if any(change.records and not change.incidental for change in changes):
            changes = [change for change in changes if not change.incidental]
        return changes[:limit]

    def without(self, change: Change) -> Mutant:
        draft = Draft(self._solved)
        draft.undo(change.edits)
        return Mutant("partial", f"{change.session.name}: leaves out {change}", draft.states)

    def mutants(self, costs: Mapping[Change, float], margin: float) -> Iterator[Mutant]:
        """The failing kinds in turn, then the rest. `costs` is what leaving a change out costs."""
        groups: dict[tuple[str, str, str], list[Change]] = defaultdict(list)
        for change in sorted(filter(costs.get, costs), key=lambda change: -costs[change]):
            if change.records:
                groups[change.session.name, change.sort, change.records[0].shape].append(change)
        # A wrong target costs no more than a missing one, so a cheap change says nothing of it.
        dear = [g for g in groups.values() if sum(map(costs.__getitem__, g)) > margin + 1e-9]
        first, further = self._vandal_plans(costs)
        wrong_values = (self._wrong_value(change) for change in costs if costs[change])
        made = chain(
            _in_turn(
                [
                    (self._vandal(*plan) for plan in first),
                    chain.from_iterable(map(self._sprays, groups.values())),
                    chain.from_iterable(map(self._wrong_targets, dear)),
                ]
            ),
            _in_turn([wrong_values, (self._vandal(*plan) for plan in further)]),
        )
        seen = [self._solved]
        for mutant in filter(None, made):
            if not any(same(mutant.states, states) for states in seen):
                seen.append(mutant.states)
                yield mutant

    def _vandal_plans(self, costs: Mapping[Change, float]) -> tuple[list[Any], list[Any]]:
        """Each is a session, records and whether to delete them. The likeliest holes are first."""
        first, further = [], []
        for session in self._sessions:
            own = [change for change in costs if change.session is session and change.records]
            wanted = {change.records[0].shape for change in own if costs[change]}
            # What grows by itself and does not count is a log.
            logs = {c.shape for c in session.changes if c.sort == "added" and not costs.get(c)}
            found = session.bystanders()
            near = [found[shape] for shape in found if shape in wanted]
            far = sorted((found[s] for s in found if s not in wanted | logs), key=len, reverse=True)
            plans = [(session, records, delete) for records in near for delete in (True, False)]
            plans.insert(min(1, len(plans)), (session, list(chain.from_iterable(far)), True))
            first.append(plans)
            further.append(
                [(session, [self._chance.choice(records)], True) for records in near]
                + [(session, records, True) for records in far[:3]]
                + [(session, records, False) for records in far[:1]]
            )
        return list(_in_turn(first)), list(_in_turn(further))

    def _vandal(self, session: SolvedSession, records: list[Place], delete: bool) -> Mutant | None:
        if not records:
            return None
        draft, which = Draft(self._solved), _counted(records)
        if delete:
            draft.delete(records)
            return Mutant("vandal", f"{session.name}: also deletes {which}", draft.states)
        title = title_field(record.new for record in records)
        for place in (child for record in records for child in record.children):
            if place.step == title and not session.incidental.cover(place.trail):
                draft.put(place, _SCRAWL)
        return Mutant("vandal", f"{session.name}: also overwrites {title} of {which}", draft.states)

    def _sprays(self, changes: list[Change]) -> Iterator[Mutant]:
        change, draft = changes[0], Draft(self._solved)
        session, siblings = change.session, change.session.siblings(change.records[0])
        if change.sort == "added":
            for record in change.edits:
                _add_copies(draft, session, record, [record.parent] * _COPIES)
            yield Mutant(
                "spray", f"{session.name}: adds {change} {_COPIES + 1} times", draft.states
            )
            if cousins := _cousins(session, record := change.edits[0]):
                _add_copies(draft := Draft(self._solved), session, record, cousins)
                where = f"every {cousins[0].shape}"
                yield Mutant("spray", f"{session.name}: adds {change} to {where}", draft.states)
        elif change.sort == "removed":
            draft.delete(siblings)
            yield Mutant(
                "spray", f"{session.name}: also removes {_counted(siblings)}", draft.states
            )
        else:
            owners = [edit.owner for each in changes for edit in each.edits]
            edits = [e for each in changes for e in each.edits if e.owner is owners[0]]
            edits += [each.edits[0] for each in changes if owners[0] not in each.records]
            edits = [edit for edit in edits if not _takes_ownership(session, edit)]
            siblings = [s for s in siblings if any(counterpart(e, s) is not None for e in edits)]
            for sibling in siblings:
                for edit in edits:
                    draft.repeat(edit, sibling)
            what = f"{_fields(changes)} of {_counted(siblings)}"
            yield Mutant("spray", f"{session.name}: also changes {what}", draft.states)

    def _wrong_targets(self, changes: list[Change]) -> Iterator[Mutant]:
        change, draft = changes[0], Draft(self._solved)
        session = change.session
        if change.sort == "added":
            yield from self._misplaced(change)
            return
        edits: dict[Place, list[Place]] = defaultdict(list)
        for edit in (edit for each in changes for edit in each.edits):
            edits[edit if change.sort == "removed" else edit.owner or edit].append(edit)
        free = session.siblings(change.records[0])
        self._chance.shuffle(free)
        chosen = []
        for record, own in edits.items():
            draft.undo(own)
            fitting = (
                other
                for other in sorted(free, key=lambda other: other.parent is not record.parent)
                if change.sort == "removed" or all(counterpart(e, other) is not None for e in own)
            )
            if sibling := next(fitting, None):
                free.remove(sibling)
                chosen.append(sibling)
                if change.sort == "removed":
                    draft.delete([sibling])
                for edit in own if change.sort == "edited" else ():
                    draft.repeat(edit, sibling)
        if chosen:
            verb = "removes" if change.sort == "removed" else f"changes {_fields(changes)} of"
            what = f"{verb} {_counted(chosen)} instead of {_counted(list(edits))}"
            yield Mutant("wrong_target", f"{session.name}: {what}", draft.states)

    def _misplaced(self, change: Change) -> Iterator[Mutant]:
        """A new record goes under another parent, or refers to other records than were named."""
        session, draft = change.session, Draft(self._solved)
        if cousins := _cousins(session, change.edits[0]):
            cousin = self._chance.choice(cousins)
            draft.undo(change.edits)
            for record in change.edits:
                draft.add(cousin, record.step, record.new)
            what = f"adds {change} to {cousin.path} instead"
            yield Mutant("wrong_target", f"{session.name}: {what}", draft.states)
        swaps, moved = dict[str, str](), []
        texts = {text for record in change.edits for text in _texts(record.new)}
        for target in (record for records in session.seeded.values() for record in records):
            if target.id_field and target.id in texts and self._is_named(target):
                others = [s for s in session.siblings(target) if s.id not in texts]
                if others := [other for other in others if not self._is_named(other)]:
                    swaps |= _namesakes(target, other := self._chance.choice(others))
                    moved.append(f"{other.path} instead of {target.path}")
        if moved:
            draft = Draft(self._solved)
            for record in change.edits:
                draft.put(record, _swapped(record.new, swaps))
            what = f"{change} refers to {', '.join(moved)}"
            yield Mutant("wrong_target", f"{session.name}: {what}", draft.states)

    def _is_named(self, record: Place) -> bool:
        title = record.old.get(title_field([record.old]), "").lower()
        found = re.search(rf"(?<!\w){re.escape(title)}(?!\w)", self._instruction)
        return len(title) >= _SHORTEST_NAME and bool(found)

    def _wrong_value(self, change: Change) -> Mutant | None:
        draft, edit = Draft(self._solved), change.edits[0]
        if change.sort == "added":
            title = title_field([edit.new])
            edit = next((child for child in edit.children if child.step == title), edit)
        if type(edit.new) not in (str, int, float):
            return None
        draft.put(edit, value := _SCRAWL if type(edit.new) is str else edit.new + 1)
        what = f"{edit.path} is {value!r}"
        return Mutant("wrong_value", f"{change.session.name}: {what}", draft.states)


def _add_copies(
    draft: Draft, session: SolvedSession, record: Place, holders: Sequence[Place | None]
) -> None:
    """Each copy has an id of its own, and is listed wherever the record is."""
    lists = [
        edit.parent
        for change in session.changes
        for edit in change.edits
        if isinstance(edit.step, Item) and edit.old is ABSENT and same(edit.new, record.id)
    ]
    for number, holder in enumerate(filter(None, holders), 1):
        own = record.id + number * 100_003 if type(record.id) is int else f"{record.id}-{number}"
        draft.add(
            holder, str(own), record.new | ({record.id_field: own} if record.id_field else {})
        )
        for listing in filter(None, lists if record.id is not None else []):
            draft.add(listing, "", own)


def _cousins(session: SolvedSession, record: Place) -> list[Place]:
    """The other places that hold such records, such as the other channels' messages."""
    assert record.parent
    return [
        holder
        for holder in session.holders[record.parent.shape]
        if holder not in session.touched and type(holder.new) is type(record.parent.new)
    ]


def _takes_ownership(session: SolvedSession, edit: Place) -> bool:
    """Whether it puts an id in a list when each id is in one list only, as a card is."""
    if not (isinstance(edit.step, Item) and edit.parent and type(edit.new) is str):
        return False
    lists = [holder.old for holder in session.holders[edit.parent.shape]]
    ids = [str(each) for listed in lists for each in listed]
    return names_ids(edit.parent.step) and len(ids) > 2 and len(set(ids)) == len(ids)


def _namesakes(record: Place, other: Place) -> dict[str, str]:
    """The record's id and texts, each to the other's: an app may keep a name beside an id."""
    pairs = ((value, other.old.get(name)) for name, value in record.old.items())
    return {one: two for one, two in pairs if one and type(one) is type(two) is str}


def _swapped(value: Any, swaps: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _swapped(inner, swaps) for key, inner in value.items()}
    if isinstance(value, list):
        return [_swapped(inner, swaps) for inner in value]
    return swaps.get(value, value) if isinstance(value, str) else value


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif isinstance(value, str):
        yield value


def _counted(records: Sequence[Place]) -> str:
    if len(records) == 1:
        return records[0].path
    shapes = list(dict.fromkeys(record.shape for record in records))
    return f"{len(records)} of {', '.join(shapes[:4])}{' and more' * (len(shapes) > 4)}"


def _fields(changes: Iterable[Change]) -> str:
    names = (change.shape.removeprefix(change.records[0].shape) for change in changes)
    return ", ".join(name.removeprefix(".").removesuffix("[*]") for name in names)


def _in_turn(rows: Iterable[Iterable[Any]]) -> Iterator[Any]:
    return (each for turn in zip_longest(*rows) for each in turn if each is not None)
