"""Values that a screen shows and that can be asked for in words, without giving them away."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from hub.mining.names import Names, folded
from hub.mining.view import Step

#: What can be copied from a picture without doubt.
_LEGIBLE = re.compile(r"[\w@#.,&'/:()+-]+")
_SHORTEST, _LONGEST = 4, 48
_MOST_OF_A_KIND = 4


class Reading(Struct, frozen=True):
    #: From the first page to the screen that shows it.
    route: list[Step]
    #: Such as: the “Email” of “Amy Lee”.
    words: str
    value: str
    is_labelled: bool


def readings_on(texts: list[str], route: list[Step], names: Names) -> Iterator[Reading]:
    """A field's value, if the screen has its name too. Else the rest of a title that is begun."""
    shown, labels = set(texts), {folded(text): text for text in texts}
    said = " ".join(f"{step.label} {step.anchor}" for step in route).casefold()
    counts: Counter[str] = Counter()
    named = ((text, record) for text in dict.fromkeys(texts) for record in names.records(text))
    for text, record in named:
        if sum(each.shape == record.shape for each in names.records(text)) > 1:
            continue
        others = [each.old for each in names.collections[record.shape] if each is not record]
        found = []
        for key, value in record.old.items():
            is_own = type(value) is str and all(other.get(key) != value for other in others)
            if is_own and value in shown and value not in text and folded(key) in labels:
                label = labels[folded(key)].rstrip(":")
                found.append((key, f"the “{label}” of “{text}”", value))
        start = " ".join(text.split()[:2]) if text.count(" ") >= 2 else ""
        start = start or ("" if text.isascii() or len(text) < 6 else text[:3])
        rivals = (each for each in (*shown, *names.titles.values()) if each != text)
        is_title = start and names.titles.get(record) == text
        if is_title and not any(each.casefold().startswith(start.casefold()) for each in rivals):
            found.append(("", f"the whole name, title or message that starts “{start}”", text))
        for key, words, value in found:
            fits = _SHORTEST <= len(value) <= _LONGEST and _is_legible(value)
            if fits and value.casefold() not in said and counts[key] < _MOST_OF_A_KIND:
                counts[key] += 1
                yield Reading(route, words, value, is_labelled=bool(key))


def _is_legible(text: str) -> bool:
    return text == " ".join(text.split()) and all(_LEGIBLE.fullmatch(each) for each in text.split())
