"""A reward that is data: the changes that a task wants, and those that it allows beside them.

goal = Goal.of({"wanted": [{"sort": "set", "path": "emails[id=e7].starred", "value": True}]})
goal.checks(initial_state, current_state)  # {"set emails[id=e7].starred": True, …}
"""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, Self

import msgspec

from hub.client.paths import Paths
from hub.errors import BadInput
from hub.reports.explanations import other_changes
from hub.state.arrays import Item
from hub.state.comparing import ABSENT, same
from hub.state.places import ORDER, Place
from hub.tasks.model import Outcome

Sort = Literal["set", "add", "remove"]
#: In a wanted value, it stands for anything that is not empty, such as a time or a new id.
ANY = {"$any": True}

_MARKUP = re.compile(r"</?(?:p|div|br|span)\b[^<>]*>")


class Edit(NamedTuple):
    sort: Sort
    #: Of what was set or removed. For what was added, and a list's plain values, of their holder.
    path: str
    value: Any
    place: Place

    @property
    def verb(self) -> str:
        old, new = self.place.old, self.place.new
        return "added" if old is ABSENT else "removed" if new is ABSENT else "edited"


class Want(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    sort: Sort
    path: str
    #: An object names only the fields that count. A list's elements may come in any order.
    value: Any = None

    def is_met_by(self, edit: Edit) -> bool:
        return (self.sort, self.path) == (edit.sort, edit.path) and _fits(edit.value, self.value)


class Goal(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    wanted: list[Want] = []
    #: The paths at which anything may change.
    allowed: list[str] = []
    #: For a question.
    answer: str | None = None

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Self:
        try:
            return msgspec.convert(data, cls)
        except msgspec.ValidationError as error:
            raise BadInput(f"the goal cannot be read: {error}") from None

    def checks(self, initial: Any, current: Any, answer: str | None = None) -> dict[str, bool]:
        return self._weigh(initial, current, answer)[0]

    def score(self, initial: Any, current: Any, answer: str | None) -> Outcome:
        checks, others = self._weigh(initial, current, answer)
        numbers = {name: float(holds) for name, holds in checks.items()}
        found = other_changes((edit.verb, edit.place.path) for edit in others)
        return Outcome("scored", float(all(checks.values())), checks=numbers, explanation=found)

    def _weigh(
        self, initial: Any, current: Any, answer: str | None
    ) -> tuple[dict[str, bool], list[Edit]]:
        """The checks, and the edits that are neither wanted nor allowed."""
        root = Place(initial, current)
        edits = list(edits_of(root))
        met = _assign(self.wanted, edits)
        checks: dict[str, bool] = {}
        for at, want in enumerate(self.wanted):
            name = f"{want.sort} {want.path}"
            checks[name] = checks.get(name, True) and at in met.values()
        if self.answer is not None:
            checks["the answer"] = _bare(answer or "") == _bare(self.answer)
        allowed = Paths(self.allowed, root)
        unwanted = (edit for at, edit in enumerate(edits) if at not in met)
        others = [edit for edit in unwanted if not allowed.cover(edit.place.trail)]
        return checks | {"nothing else changed": not others}, others


def edits_of(root: Place) -> Iterator[Edit]:
    """What changed, but for the order of lists, and for one kind of nothing becoming another."""
    return _edits(place for place in root.edits() if place.step != ORDER)


def plain(text: str) -> str:
    """Without the paragraphs and spaces that an editor puts around what is typed."""
    return " ".join(html.unescape(_MARKUP.sub(" ", text)).split())


def _edits(places: Iterable[Place]) -> Iterator[Edit]:
    for place in places:
        assert place.parent
        old, new, holder = place.old, place.new, place.parent.path
        if isinstance(place.step, Item) and (old is ABSENT or type(old) not in (dict, list)):
            if old is not ABSENT:
                yield Edit("remove", holder, old, place)
            if new is not ABSENT:
                yield Edit("add", holder, new, place)
        elif _is_nothing(old) and (new is ABSENT or not new):
            continue
        elif new is ABSENT:
            yield Edit("remove", place.path, None, place)
        elif old is ABSENT and place.id_field:
            yield Edit("add", holder, new, place)
        elif _is_nothing(old) and (type(new) is list or (type(new) is dict and place.is_map)):
            # An app may make a collection only for its first record.
            yield from _edits(place.children)
        else:
            yield Edit("set", place.path, new, place)


def _is_nothing(value: Any) -> bool:
    return value is ABSENT or value is None or value == ""


def _assign(wanted: list[Want], edits: list[Edit]) -> dict[int, int]:
    """By an edit's position, that of the want which it meets. As many are met as can be."""
    fitting = [[at for at, edit in enumerate(edits) if want.is_met_by(edit)] for want in wanted]
    return _matching(fitting)


def _matching(fitting: list[list[int]]) -> dict[int, int]:
    taken: dict[int, int] = {}

    def place(seeker: int, tried: set[int]) -> bool:
        for at in fitting[seeker]:
            if at not in tried:
                tried.add(at)
                if at not in taken or place(taken[at], tried):
                    taken[at] = seeker
                    return True
        return False

    for seeker in range(len(fitting)):
        place(seeker, set())
    return taken


def _fits(value: Any, wanted: Any) -> bool:
    if wanted == ANY:
        return value is not ABSENT and not _is_nothing(value)
    if type(wanted) is dict:
        fields = wanted.items()
        return type(value) is dict and all(_fits(value.get(k, ABSENT), v) for k, v in fields)
    if type(wanted) is list:
        if type(value) is not list or len(value) != len(wanted):
            return False
        fitting = [[at for at, each in enumerate(value) if _fits(each, one)] for one in wanted]
        return len(_matching(fitting)) == len(wanted)
    if type(wanted) is str:
        return type(value) is str and plain(value) == plain(wanted)
    return value is not ABSENT and same(value, wanted)


def _bare(answer: str) -> str:
    return " ".join(answer.casefold().split()).strip("\"'“”‘’`*. ")
