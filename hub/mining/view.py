"""A page's controls, and steps that name one of them as a person would: “Delete” for “Q3 plan”."""

import re
from collections import Counter, defaultdict
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hub.mining.names import Names, short

Kind = Literal["click", "type", "choose", "key", "accept"]
#: Tells a control from those of other screens. A row's twins share it.
Key = tuple[int, str]

TOGGLES = ("checkbox", "switch", "radio", "menuitemcheckbox")
_COUNT = re.compile(r"\s*\(\d+\)$|\s*[*:：]+$")
_LONG_TITLE = 20
#: Pixels. Controls that are nearer than this are on one line, or one holds the other.
_LINE = 20
#: A number of this many digits, such as an order's, is a name and no count.
_LONG_NUMBER = 5
_LETTER = re.compile(r"[^\W\d_]")


class Rejected(Exception):
    """Why an idea gives no task."""


class Spot(Struct, eq=False):
    """A control, as survey.js describes it."""

    kind: Kind
    role: str
    #: A hash of the tags from the document's root down to it.
    path: int
    texts: list[str]
    caption: str
    #: Whether the screen shows no word of it, so that its caption is at best a tooltip.
    is_tooltip: bool
    icon: str
    type: str
    value: str
    #: Each is a label and a value.
    options: list[tuple[str, str]]
    is_on: bool | None
    href: str
    left: int
    #: Where to click it or, if it is out of view, where to scroll and how far.
    point: tuple[int, int] | None
    scroll: tuple[int, int, int] | None
    region: str
    #: The texts around it, if it has twins or no name.
    row: list[str]


class Step(Struct, frozen=True, kw_only=True, omit_defaults=True):
    kind: Kind
    role: str = ""
    path: int = 0
    #: What the control says or, with `is_icon`, what it shows.
    label: str = ""
    is_icon: bool = False
    #: If its label is only a tooltip: the name of its icon, or "icon".
    picture: str = ""
    #: Where it is on the screen, if its words would be hard to find or fit another control too.
    region: str = ""
    #: "upper", "middle" or "lower", if that region shows its words on other controls too.
    rank: str = ""
    #: The text beside it that tells it from others with its label.
    anchor: str = ""
    #: A field's type, and what it held. A toggle held "on" or "off".
    type: str = ""
    held: str = ""
    #: What is typed, chosen or pressed, and the value behind a choice.
    text: str = ""
    value: str = ""

    @property
    def key(self) -> Key:
        return self.path, self.label


class View:
    def __init__(self, url: str, spots: list[Spot], texts: list[str], names: Names) -> None:
        self.url, self.texts, self._names = url, texts, names
        self._captions = {spot: names.split(_COUNT.sub("", spot.caption)) for spot in spots}
        self._labels = {spot: self._label(spot) for spot in spots}
        #: Not those that are behind a dialog or a menu.
        self.usable = [spot for spot in spots if spot.point or spot.scroll]
        self.keys = {self.key_of(spot) for spot in spots}
        self._icons = Counter(spot.icon for spot in self.usable)
        self._shown: dict[str, list[Spot]] = defaultdict(list)
        for spot in (spot for spot in spots if spot.point):
            self._shown[self._labels[spot][0]].append(spot)
        self._by_key: dict[Key, list[Spot]] = defaultdict(list)
        for spot in self.usable:
            self._by_key[self.key_of(spot)].append(spot)

    @property
    def layout(self) -> set[tuple[Key, tuple[int, int] | None]]:
        return {(self.key_of(spot), spot.point) for spot in self.usable}

    def key_of(self, spot: Spot) -> Key:
        return spot.path, self._labels[spot][0]

    def can_use(self, key: Key) -> bool:
        return key in self._by_key

    def step_for(self, spot: Spot) -> Step | None:
        """None if no words on the screen single it out."""
        (label, is_icon), twins = self._labels[spot], self._twins(spot)
        caption, anchor = self._captions[spot]
        if not anchor or caption != label or any(anchor in self.around(twin) for twin in twins):
            is_common = is_icon and self._icons[label] > 1
            is_needed = twins or is_common or (not label and spot.kind == "click")
            anchor = self._anchor(spot, twins) if is_needed else ""
        is_told = label or spot.kind != "click" or (spot.role in TOGGLES and anchor)
        if not is_told or (twins and not anchor):
            return None
        held = spot.value if spot.is_on is None else "on" if spot.is_on else "off"
        is_pictured = spot.is_tooltip and label == caption and bool(_LETTER.search(label))
        is_vague = is_icon or is_pictured or not label or len(self._shown[label]) > 1
        return Step(
            kind=spot.kind,
            role=spot.role,
            path=spot.path,
            label=label,
            is_icon=is_icon,
            picture=(spot.icon or "icon") if is_pictured else "",
            region=spot.region if is_vague and not anchor else "",
            rank=self._rank(spot) if label and not anchor else "",
            anchor=anchor,
            type=spot.type if spot.kind == "type" else "",
            held=short(held) if spot.kind != "click" or spot.role in TOGGLES else "",
        )

    def find(self, step: Step) -> Spot | None:
        """The one control that the step's words fit."""
        found = self._by_key.get(step.key, [])
        if not found and step.label:
            found = [spot for spot in self.usable if self._labels[spot][0] == step.label]
        found = [spot for spot in found if (spot.kind, spot.role) == (step.kind, step.role)]
        if step.anchor:
            found = [spot for spot in found if step.anchor in self.around(spot)]
        is_one = len(found) == 1 or (found and found[0].href and not self._twins(found[0]))
        return found[0] if is_one else None

    def alternatives(self, step: Step) -> list[tuple[Step, Spot]]:
        """The same step for each other record or value that the screen offers, and for its own."""
        fields = self._names.fields
        found = []
        for spot in self.usable:
            if (spot.path, spot.kind, spot.role) != (step.path, step.kind, step.role):
                continue
            label = self._labels[spot][0]
            is_alike = _uncounted(label) == _uncounted(step.label)
            is_alike = is_alike or bool(fields(label) & fields(step.label))
            if not is_alike or not (other := self.step_for(spot)):
                continue
            if step.anchor and not fields(step.anchor) & fields(other.anchor):
                continue
            if step.role not in TOGGLES or other.held == step.held:
                found.append((replace(other, text=step.text, value=step.value), spot))
        return found

    def around(self, spot: Spot) -> list[str]:
        return [short(text) for text in (self._captions[spot][1], *spot.texts, *spot.row) if text]

    def _twins(self, spot: Spot) -> list[Spot]:
        """Two links to one place are one choice."""
        same = self._by_key.get(self.key_of(spot), [])
        is_link = len(spot.href) > 1
        return [
            each for each in same if each is not spot and not (is_link and each.href == spot.href)
        ]

    def _rank(self, spot: Spot) -> str:
        """A menu's item may be called as the button above it is, and do something else."""
        offsets = [
            other.point[1] - spot.point[1]
            for other in self._shown[self._labels[spot][0]]
            if other.point and spot.point and other.region == spot.region
            if not (spot.href and other.href == spot.href)
        ]
        sides = {offset > 0 for offset in offsets if abs(offset) >= _LINE}
        return "middle" if len(sides) > 1 else "upper" if True in sides else "lower" * len(sides)

    def _anchor(self, spot: Spot, twins: list[Spot]) -> str:
        taken = {text for twin in twins for text in self.around(twin)}
        own = [t for t in self.around(spot) if t not in taken and t != self._labels[spot][0]]
        own = [text for text in own if _is_worded(text)]
        # Others, such as "2 hours ago", may change with the clock.
        steady = [text for text in own if not re.search(r"\d", text)]
        return self._naming(own) or next(iter(steady), "")

    def _label(self, spot: Spot) -> tuple[str, bool]:
        caption = self._captions[spot][0]
        if spot.kind != "click":
            return caption, False
        texts = [short(text) for text in spot.texts]
        worded = [_COUNT.sub("", text) for text in texts if _is_worded(text)]
        signs = [text for text in texts if not re.search(r"\d", text)]
        if label := self._naming(texts) or next(iter(worded), "") or caption:
            return label, False
        if number := next(
            (t for t in texts if len(t) >= _LONG_NUMBER and t in self._names.texts), ""
        ):
            return number, False
        return (spot.icon, True) if spot.icon else (next(iter(signs), ""), False)

    def _naming(self, texts: list[str]) -> str:
        """The text that best names a record."""
        titles = [text for text in texts if self._names.is_title(text)]
        # A post is better known by its words than by its author, who comes first.
        long = max((text for text in titles if len(text) > _LONG_TITLE), key=len, default="")
        return long or next(iter(titles), "") or next(filter(self._names.records, texts), "")


def _uncounted(label: str) -> str:
    return re.sub(r"\d+", "0", label)


def _is_worded(text: str) -> bool:
    """Not a count such as 1.2K, nor the initials in an avatar."""
    is_initials = re.fullmatch(r".|[A-Z]{2}|[\d.,]+[KkM]", text) and text != "OK"
    return bool(_LETTER.search(text)) and not is_initials
