"""The mistakes in a seed that no schema shows: ids used twice, dead references, strange fields."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from hub.state.facts import Facts, Slot, is_id
from hub.state.schema import MAX_WARNINGS, Schema, brief, path_of

_Steps = tuple[str | int, ...]


class _Found(NamedTuple):
    steps: _Steps
    value: Any
    slot: Slot
    #: The schemas that describe it.
    schemas: list[Schema]


def record_warnings(
    seed: dict[str, Any], facts: Facts, schema: Schema, *, whole: bool = True
) -> list[dict[str, str]]:
    """The first `MAX_WARNINGS`, as `{path, message}`. References are followed in a `whole` seed."""
    found = list(_walk(_Found((), seed, facts.root, _choices(schema, schema)), schema))
    ids: dict[Slot, set[str]] = defaultdict(set)
    for steps, value, slot, _ in found:
        if slot.id_field and type(value) is dict:
            own = value.get(slot.id_field, steps[-1] if type(steps[-1]) is str else None)
            ids[slot].update([str(own)] if is_id(own) else [])
    # An app takes the keys that a seed leaves out from its demo data.
    ids.update({slot: slot.ids for slot in facts.collections if slot.top not in seed})
    links = _Links(ids)

    def mistakes() -> Iterator[tuple[_Steps, str]]:
        for each in found:
            yield from _repeated_ids(each)
            yield from _strange_fields(each)
            if whole:
                yield from links.dead(each)

    return [
        {"path": path_of(steps), "message": message}
        for steps, message in islice(mistakes(), MAX_WARNINGS)
    ]


class _Links:
    def __init__(self, ids: dict[Slot, set[str]]) -> None:
        self._ids = ids
        self._excused: dict[tuple[Slot, bool], set[str]] = {}

    def dead(self, found: _Found) -> Iterator[tuple[_Steps, str]]:
        steps, value, slot, _ = found
        named = [(steps, value)] if slot.targets and is_id(value) else []
        if by_key := bool(slot.key_targets and type(value) is dict):
            named = [((*steps, key), key) for key in value]
        targets = slot.key_targets if by_key else slot.targets
        for where, name in named:
            if any(str(name) in self._ids[target] for target in targets):
                continue
            # What leads nowhere in the app's own data may mean something to it.
            if (slot, by_key) not in self._excused:
                seen = slot.keys if by_key else set(map(str, filter(is_id, slot.values)))
                self._excused[slot, by_key] = seen.difference(*(each.ids for each in targets))
            if str(name) not in self._excused[slot, by_key]:
                shapes = " or ".join(target.shape for target in targets)
                yield where, f"{brief(name)} is the id of no record in {shapes}"


def _repeated_ids(found: _Found) -> Iterator[tuple[_Steps, str]]:
    records = found.slot.elements
    if type(found.value) is not list or not records or not records.id_field:
        return
    first: dict[str, int] = {}
    for at, record in enumerate(found.value):
        own = record.get(records.id_field) if type(record) is dict else None
        if is_id(own) and (earlier := first.setdefault(str(own), at)) != at:
            other = path_of((*found.steps, earlier))
            yield (*found.steps, at, records.id_field), f"{brief(own)} is also the id of {other}"


def _strange_fields(found: _Found) -> Iterator[tuple[_Steps, str]]:
    steps, record, slot, schemas = found
    if not (slot.is_record and slot.fields and type(record) is dict):
        return
    for key in record:
        if key not in slot.fields and all(key not in s.get("properties", ()) for s in schemas):
            lacking = ", ".join(islice((name for name in slot.fields if name not in record), 8))
            advice = f": it lacks {lacking}" if lacking else ""
            yield (*steps, key), f"no record in {slot.shape} has the field {brief(key)}{advice}"


def _walk(found: _Found, root: Schema) -> Iterator[_Found]:
    """The values of a seed that lie where the app's default has some too."""
    yield found
    steps, value, slot, schemas = found
    if type(value) is list and slot.elements:
        inner = [each for schema in schemas for each in _choices(schema.get("items"), root)]
        for at, element in enumerate(value):
            yield from _walk(_Found((*steps, at), element, slot.elements, inner), root)
    for key, member in value.items() if type(value) is dict else ():
        if below := slot.entries or slot.fields.get(key):
            own = (s.get("properties", {}).get(key, s.get("additionalProperties")) for s in schemas)
            inner = [each for schema in own for each in _choices(schema, root)]
            yield from _walk(_Found((*steps, key), member, below, inner), root)


def _choices(schema: Any, root: Schema, depth: int = 0) -> list[Schema]:
    """A schema, and those that it refers to or is made of."""
    if not isinstance(schema, dict) or depth > 8:
        return []
    parts = [part for word in ("anyOf", "oneOf", "allOf") for part in schema.get(word, ())]
    if schema.get("$ref", "").startswith("#/"):
        from jsonpointer import resolve_pointer

        parts.append(resolve_pointer(root, schema["$ref"][1:], None))
    return [schema, *(each for part in parts for each in _choices(part, root, depth + 1))]
