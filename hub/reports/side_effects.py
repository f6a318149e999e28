"""The seeded records that a rollout removed or edited, and that no known solution does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, Protocol

from hub.catalog import App
from hub.client.paths import Paths
from hub.incidental import incidental_paths
from hub.state.comparing import ABSENT
from hub.state.places import ORDER, Place

Harm = Literal["removed", "edited"]
#: With `app`, `path`, and a `Harm` as `change`.
SideEffect = dict[str, str]


class Session(Protocol):
    """As a rollout left it. One that was deleted has no current state."""

    app: str
    initial: dict[str, Any] | None
    current: dict[str, Any] | None


class _Licence(NamedTuple):
    """What one solution did to one session's records."""

    #: The path of every record of its seed.
    seeded: frozenset[str]
    by_path: dict[str, Harm]
    by_position: dict[str, Harm]

    def allows(self, record: Place, harm: Harm) -> bool:
        # A setup may draw new ids each time, and then a record is known by its position.
        if record.path in self.seeded:
            return self.by_path.get(record.path) in (harm, "removed")
        return self.by_position.get(_position(record)) in (harm, "removed")


class KnownSolutions:
    def __init__(self, catalog: Mapping[str, App]) -> None:
        self.catalog = catalog
        self._licences: dict[str, dict[str, list[_Licence]]] = {}

    def __contains__(self, task: str) -> bool:
        return task in self._licences

    def add(self, task: str, solved: Iterable[Session]) -> None:
        licences = self._licences.setdefault(task, defaultdict(list))
        for app, root in _roots(solved):
            harms = self._harms(app, root)
            licences[app].append(
                _Licence(
                    frozenset(p.path for p in root.walk() if p.is_record and p.old is not ABSENT),
                    {record.path: harm for record, harm in harms.items()},
                    {_position(record): harm for record, harm in harms.items()},
                )
            )

    def side_effects(self, task: str, end: Iterable[Session]) -> list[SideEffect]:
        """None are found for a task with no known solution: they cannot be told from its work."""
        found = []
        for app, root in _roots(end) if task in self else ():
            licences = self._licences[task][app]
            for record, harm in self._harms(app, root).items():
                if not any(licence.allows(record, harm) for licence in licences):
                    found.append({"app": app, "path": record.path, "change": harm})
        return found

    def _harms(self, app: str, root: Place) -> dict[Place, Harm]:
        incidental = Paths(incidental_paths(app, self.catalog), root)
        harms = (found for edit in root.edits() for found in _harmed(edit, incidental))
        return dict(harms)


def _roots(sessions: Iterable[Session]) -> list[tuple[str, Place]]:
    return [(s.app, Place(s.initial or {}, s.current)) for s in sessions if s.current is not None]


def _harmed(edit: Place, incidental: Paths) -> Iterator[tuple[Place, Harm]]:
    if edit.step == ORDER or incidental.cover(edit.trail):
        return
    # An app may fill in an empty field, as when a star is set and taken off again.
    if edit.old in (ABSENT, None) and not edit.new:
        return
    if edit.is_record and (edit.id_field or not edit.owner):
        if edit.old is not ABSENT:
            yield edit, "removed"
    elif edit.owner:
        yield edit.owner, "edited"
    else:
        # A whole collection is gone, or is something else now.
        for child in edit.children:
            if child.old is not ABSENT and child.changed:
                yield from _harmed(child, incidental)


def _position(record: Place) -> str:
    """Its path, with each record's position among its siblings in place of its id."""
    steps = []
    for place in record.lineage:
        assert place.parent
        at = place.positions[0]
        if at is None and place.parent.is_map:
            at = list(place.parent.old).index(place.step)
        steps.append(place.step if at is None else str(at))
    return "/".join(steps)
