"""A check that nothing changed but what a solution changes, as lines to paste into its reward.

It requires none of those changes, so the reward still decides what they earn.
"""

import json
import keyword
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hub.audit.draft import State
from hub.audit.solution import SolvedSession, title_field
from hub.client import Changes
from hub.errors import BadInput
from hub.state.arrays import Item
from hub.state.comparing import ABSENT
from hub.state.places import ORDER, Place, names_ids


@dataclass(frozen=True)
class Guard:
    """For one session."""

    name: str
    initial: State
    #: Each new record's collection, and the fields that say where it belongs. Its id may differ.
    added: list[tuple[str, dict[str, Any]]]
    #: The paths of the solution's other changes, and those that the app writes by itself.
    own: list[str]
    incidental: list[str]

    @classmethod
    def of(cls, session: SolvedSession, incidental: Iterable[str]) -> "Guard":
        root = session.root
        changes = [change for change in session.changes if not change.incidental]
        new = [edit for change in changes if change.sort == "added" for edit in change.edits]
        edits = [edit for change in changes if change.sort != "added" for edit in change.edits]
        edits += [
            edit
            for edit in root.edits()
            if edit.step == ORDER and not session.incidental.cover(edit.trail)
        ]
        seeded = {record.id for records in session.seeded.values() for record in records}
        new_ids = {str(record.id) for record in new}
        keys = {*root.old, *root.new, "*", ""}
        return cls(
            session.name,
            root.old,
            [(_holder(record), _telling_fields(record, new, seeded - {None})) for record in new],
            list(dict.fromkeys(_lasting_path(edit, new_ids) for edit in edits)),
            [path for path in incidental if re.split(r"[.\[]", path)[0] in keys],
        )

    def trips(self, current: State) -> bool:
        """What its lines would find."""
        changes = Changes(self.initial, current)
        for collection, fields in self.added:
            changes.added(collection, **fields)
        return bool(changes.others(*self.own, *self.incidental))

    def lines(self, changes: str, refusal: Sequence[str]) -> Iterator[str]:
        """`changes` is code that makes the `Changes`, and `refusal` code that scores 0."""
        yield f"changes = {changes}"
        yield from ["# What the solution itself adds"] if self.added else []
        for collection, fields in self.added:
            yield f"changes.added({', '.join([_code(collection), *_keywords(fields)])})"
        yield "if changes.others("
        for about, paths in (
            ("What the solution itself changes", self.own),
            ("What looking around changes, and what the app keeps by itself", self.incidental),
        ):
            yield from [f"    # {about}"] if paths else []
            yield from (f"    {_code(path)}," for path in paths)
        yield "):"
        yield from (f"    {line}" for line in refusal)


def guards_of(sessions: Mapping[SolvedSession, Iterable[str]]) -> list[Guard]:
    """From each session's incidental paths. None at all, unless the solution passes them."""
    guards = [Guard.of(session, incidental) for session, incidental in sessions.items()]
    try:
        passes = not any(g.trips(s.root.new) for g, s in zip(guards, sessions, strict=True))
    except BadInput:
        # An odd key or id may make a path that cannot be read.
        passes = False
    return guards if passes else []


def module_lines(guards: Sequence[Guard], variant: str, own_names: Mapping[str, str]) -> str:
    """For the start of `evaluate`, whose `sessions` have their `own_names`."""
    lines = [f"if variant.name == {_code(variant)}:"]
    for guard in guards:
        refusal = f"return {_code({f'nothing else changed in {guard.name}': False})}"
        changes = f"sessions[{_code(own_names.get(guard.name, guard.name))}].changes()"
        lines += (f"    {line}" for line in guard.lines(changes, [refusal]))
    return "".join(f"    {line}\n" for line in lines)


def script_lines(guards: Sequence[Guard]) -> str:
    """For a script, once it has read each session."""
    lines = ["from hub.client import Changes"]
    for guard in guards:
        lines += ["", f"# `reply` is the JSON of /go for {_code(guard.name)}."]
        changes = 'Changes(reply["initial_state"], reply["current_state"])'
        lines += guard.lines(changes, ['print("REWARD: 0.0")', "raise SystemExit"])
    return "\n".join(lines) + "\n"


def _holder(edit: Place) -> str:
    assert edit.parent
    return edit.parent.path


def _lasting_path(edit: Place, new_ids: set[str]) -> str:
    """A position in a list, or the id of a new record, may differ in the next rollout."""
    is_listed = isinstance(edit.step, Item) and edit.step != ORDER and not edit.id_field
    is_keyed = edit.old is ABSENT and edit.step in new_ids
    return (_holder(edit) if is_listed or is_keyed else "") or edit.path


def _telling_fields(record: Place, new: Sequence[Place], seeded: set[Any]) -> dict[str, Any]:
    """Its references to seeded records, and its title if they do not single it out."""
    fields = _references({k: v for k, v in record.new.items() if k != record.id_field}, seeded)
    alike = [
        other.new
        for other in new
        if other.parent is record.parent
        and _references(other.new, seeded).items() >= fields.items()
    ]
    if len(alike) > 1 and (title := title_field(alike)) and title in record.new:
        fields[title] = record.new[title]
    return fields


def _references(record: Mapping[str, Any], seeded: set[Any]) -> dict[str, Any]:
    def is_id(name: str, value: Any) -> bool:
        return (type(value) is str or (type(value) is int and names_ids(name))) and value in seeded

    found: dict[str, Any] = {}
    for name, value in record.items():
        if type(value) is dict:
            found |= {name: inner} if (inner := _references(value, seeded)) else {}
        # A longer list could rightly be in another order.
        elif is_id(name, value[0] if type(value) is list and len(value) == 1 else value):
            found[name] = value
    return found


def _keywords(fields: Mapping[str, Any]) -> list[str]:
    if all(
        name.isascii() and name.isidentifier() and not keyword.iskeyword(name) for name in fields
    ):
        return [f"{name}={_code(value)}" for name, value in fields.items()]
    return [f"**{_code(fields)}"]


def _code(value: Any) -> str:
    """As Python, with the double quotes of the docs."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_code(k)}: {_code(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_code, value))}]"
    is_plain = isinstance(value, str) and value.isprintable()
    return json.dumps(value, ensure_ascii=False) if is_plain else repr(value)
