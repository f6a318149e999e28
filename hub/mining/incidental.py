"""Telling work from what only looking around, or an app's own bookkeeping, changes."""

from collections.abc import Iterable, Iterator
from typing import Any

from hub.client.paths import Paths
from hub.errors import BadInput
from hub.mining.names import words_of
from hub.state.arrays import Item
from hub.state.facts import Facts
from hub.state.places import Place, spelt
from hub.tasks.goal import Edit, edits_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_OF_A_GLANCE = _words("read unread seen viewed selected expanded collapsed accessed visited")
_OF_THE_SCREEN = _OF_A_GLANCE | _words(
    "ui selection active current view filter filters sort search query tab modal dialog sidebar "
    "panel open toast toasts zoom navigation nav compose clipboard undo redo range"
)
_OF_A_LOG = _words("activity activities log logs audit recent recently notifications timeline")
#: Any other history, such as one of orders, is the work itself.
_HISTORIES = _words("history search view browsing edit version revision status change")


def screen_paths(seed: dict[str, Any]) -> list[str]:
    """Where a state keeps what is shown, selected or read. No walk comes by all of these."""
    paths = [
        spelt(key).removeprefix(".")
        for key, value in seed.items()
        if type(value) not in (dict, list)
        or (_OF_THE_SCREEN.intersection(words_of(key)) and not _holds_records(value))
    ]
    for records in Facts(seed).collections:
        glanced = (
            s for s in records.fields.values() if _OF_A_GLANCE.intersection(words_of(s.name))
        )
        paths += (slot.shape for slot in glanced if not any(map(_holds_records, slot.values)))
    return readable(paths)


def looked_paths(edits: Iterable[Edit], *, only_looks: bool) -> Iterator[str]:
    """Of one input's edits, the paths of those that are no work.

    With `only_looks`, the input opened a page or typed a search, and asked for nothing else.
    """
    for edit in edits:
        place = edit.place
        keys = [each for each in place.lineage if not _is_member(each)]
        top, last = keys[0], keys[-1]
        if log := log_of(edit):
            yield from [log] * only_looks
        elif top is place and type(place.value) not in (dict, list):
            yield top.shape
        elif place.is_record and edit.sort != "set":
            continue
        elif only_looks or (_OF_A_GLANCE if place.owner else _OF_THE_SCREEN).intersection(
            words_of(last.step)
        ):
            yield last.shape


def log_of(edit: Edit) -> str | None:
    """The path of the log that this adds to or trims, if it is in one."""
    if edit.sort == "set":
        return None
    for place in edit.place.lineage[:-1]:
        words = set() if _is_member(place) else set(words_of(place.step))
        if words & _OF_A_LOG or ("history" in words and words <= _HISTORIES):
            return place.shape
    return None


def work_in(before: Any, after: Any, incidental: Iterable[str]) -> list[Edit]:
    passed_over = Paths(incidental)
    return [e for e in edits_of(Place(before, after)) if not passed_over.cover(e.place.trail)]


def effects_of(work: Iterable[Edit]) -> list[str]:
    """What kinds of change these are, such as `set issues[*].status`."""
    return sorted({f"{edit.sort} {edit.place.shape}" for edit in work})


def readable(paths: Iterable[str]) -> list[str]:
    """Each once, but for those with a key that a path cannot spell."""
    kept = []
    for path in dict.fromkeys(paths):
        try:
            Paths([path])
        except BadInput:
            continue
        kept.append(path)
    return kept


def _is_member(place: Place) -> bool:
    return isinstance(place.step, Item) or bool(place.parent and place.parent.is_map)


def _holds_records(value: Any) -> bool:
    """Or is one, as `currentUser` is."""
    if type(value) is dict and {"id", "name", "email"} & value.keys():
        return True
    members = value.values() if type(value) is dict else value if type(value) is list else ()
    return any(type(each) is dict and "id" in each for each in members)
