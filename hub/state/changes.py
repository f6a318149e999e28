"""Applying what a page changed. static/runtime/changes.js works the changes out.

A page sends changes, not its whole state, so that two tabs cannot erase each other's work: on
the state that it started from they give exactly the page's, and on a newer one they keep the rest.
A change to something that another tab has removed is dropped.
"""

import json
import sys
from bisect import bisect
from collections import defaultdict
from decimal import Decimal
from typing import Any

from hub.errors import BadInput
from hub.settings import Settings
from hub.state import codec
from hub.state.comparing import same
from hub.state.limits import check_depth

Change = dict[str, Any]

_LARGEST = int(sys.float_info.max)


def apply_change(state: bytes, change: Change, max_depth: int = Settings.max_depth) -> bytes:
    """Only the top-level members that the change names are parsed."""
    try:
        parts = codec.members(state)
        for key, inner in dict(change["keys"]).items():
            if type(key) is not str:
                raise TypeError("a key is not text")
            if inner is None:
                parts.pop(key, None)
            elif "to" in inner or key in parts:
                value = inner["to"] if "to" in inner else _changed(codec.loads(parts[key]), inner)
                parts[key] = check_depth(codec.dumps(value), max_depth - 1, "the state").text
        return codec.join(_in_order(parts, change.get("order")))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise BadInput(f"the save is malformed ({error}): reload the page") from None


def _changed(value: Any, change: Change) -> Any:
    if "to" in change:
        return change["to"]
    if "keys" in change:
        return _changed_object(value, change) if type(value) is dict else value
    if type(value) is not list:
        return value
    if "items" in change:
        return _changed_items(value, change)
    if "at" in change:
        return _changed_in_place(value, change)
    return _spliced(value, change)


def _changed_object(value: dict[str, Any], change: Change) -> dict[str, Any]:
    for key, inner in change["keys"]:
        if inner is None:
            value.pop(key, None)
        elif "to" in inner or key in value:
            value[key] = _changed(value.get(key), inner)
    return _in_order(value, change.get("order"))


def _in_order(value: dict[str, Any], order: list[str] | None) -> dict[str, Any]:
    """Key order is never a diff, but an app may list things in it."""
    return {key: value[key] for key in order if key in value} | value if order else value


def _id(item: Any) -> str | int | None:
    name = item.get("id") if type(item) is dict else None
    if type(name) is float and name.is_integer():
        return int(name)
    return name if type(name) in (str, int) else None


def _changed_items(items: list[Any], change: Change) -> list[Any]:
    """An array whose elements each have an id."""
    edits = dict(change["items"])
    kept = []
    for item in items:
        if (name := _id(item)) not in edits:
            kept.append(item)
        elif (edit := edits.pop(name)) is not None:
            kept.append(_changed(item, edit))
    if order := change.get("order"):
        rank = {name: at for at, name in enumerate(order)}
        moved = iter(sorted((i for i in kept if _id(i) in rank), key=lambda i: rank[_id(i)]))
        kept = [next(moved) if _id(item) in rank else item for item in kept]

    # Two tabs can give one id to different things, and then both stay.
    present = {_id(item): item for item in kept}

    def new(run: list[Any]) -> list[Any]:
        return [item for item in run if not same(present.get(_id(item)), item)]

    runs = {after: new(run) for after, run in change.get("inserted", ())}
    result = runs.pop(None, [])
    for item in kept:
        result.append(item)
        result += runs.pop(_id(item), ())
    orphans = [item for run in runs.values() for item in run]
    return result + orphans + new(change.get("appended", []))


def _changed_in_place(items: list[Any], change: Change) -> list[Any]:
    """An array with no ids, which kept its length in the page."""

    moved = len(items) != change["length"]
    places = _places(items) if moved else {}

    def place(edit: Change) -> int | None:
        index: int = edit["index"]
        if "was" not in edit:
            return index if index < len(items) else None
        if not moved:
            return index
        found = places.get(_as_seen(edit["was"]), [])
        after = bisect(found, index)
        nearest = found[max(after - 1, 0) : after + 1]
        return min(nearest, key=lambda at: abs(at - index), default=None)

    for at, edit in [(place(edit), edit) for edit in change["at"]]:
        if at is not None:
            items[at] = _changed(items[at], edit["change"])
    return items


def _spliced(items: list[Any], change: Change) -> list[Any]:
    start, removed, inserted = change["start"], change["removed"], list(change["inserted"])
    end = start + len(removed)
    if len(items) == change["length"] and _as_seen(items[start:end]) == _as_seen(removed):
        return items[:start] + inserted + items[end:]
    places = {text: iter(found) for text, found in _places(items if removed else []).items()}
    gone = {next(places.get(_as_seen(value), iter(())), -1) for value in removed} - {-1}
    at = min([len(items) if end == change["length"] else start, *gone])
    kept = [item for index, item in enumerate(items) if index not in gone]
    return kept[:at] + inserted + kept[at:]


def _places(items: list[Any]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at, item in enumerate(items):
        places[_as_seen(item)].append(at)
    return places


def _as_seen(value: Any) -> str:
    """Equal for values that a page cannot tell apart: it reads every number as a double."""
    return json.dumps(_rounded(value), sort_keys=True)


def _rounded(value: Any) -> Any:
    if type(value) is dict:
        return {key: _rounded(item) for key, item in value.items()}
    if type(value) is list:
        return [_rounded(item) for item in value]
    if type(value) not in (int, float, Decimal):
        return value
    # A page writes infinity as null, and -0 as 0.
    return float(value) + 0.0 if -_LARGEST < value < _LARGEST else None
