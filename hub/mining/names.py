"""What an app's state calls things, so that a text on the screen can be tied to a record."""

import re
from collections import defaultdict
from typing import Any

from hub.audit.solution import title_field
from hub.state.places import Place

_LONGEST = 60
#: Links, colours and times tell records apart, but nobody calls a record by them.
_NO_NAME = re.compile(r"https?:|data:|/|#[0-9a-fA-F]{3,8}$|\d{4}-\d\d-\d\d|[\W\d]*$")


class Names:
    def __init__(self, seed: dict[str, Any]) -> None:
        #: By shape, the records of each collection.
        self.collections: dict[str, list[Place]] = defaultdict(list)
        #: Every text of the seed.
        self.texts: set[str] = set()
        self._fields: dict[str, set[str]] = defaultdict(set)
        #: By a text that tells one from the others of its collection, the records that it names.
        self._records: dict[str, list[Place]] = defaultdict(list)
        #: By record, the text that a person would know it by.
        self.titles: dict[Place, str] = {}
        for place in Place(seed).walk():
            if place.is_record:
                self.collections[place.shape].append(place)
            elif type(place.old) is str and place.old:
                self.texts.add(place.old)
                self._fields[folded(short(place.old))].add(place.shape)
        for records in self.collections.values():
            self._name(records)
        self._titles = set(map(short, self.titles.values()))

    def is_title(self, text: str) -> bool:
        return text in self._titles

    def records(self, text: str) -> list[Place]:
        return self._records.get(text, [])

    def fields(self, text: str) -> set[str]:
        """The shapes of the fields that hold it, even as `in_progress` for “In progress”."""
        return self._fields.get(folded(text), set()) if text else set()

    def split(self, caption: str) -> tuple[str, str]:
        """“Star Q3 plan” as “Star” and “Q3 plan”. The second is empty if it names no record."""
        words = caption.split()
        for at in range(1, 0 if self.records(short(caption)) else min(len(words), 5)):
            if self.records(name := short(" ".join(words[at:]).strip('"“”'))):
                return re.sub(r":$| (for|of|on)$", "", " ".join(words[:at])), name
        return short(caption), ""

    def _name(self, records: list[Place]) -> None:
        rows = [record.old | _full_name(record.old) for record in records]
        title = "full name" if "full name" in rows[0] else title_field(rows)
        for key in dict.fromkeys(key for row in rows for key in row):
            pairs = zip(records, (row.get(key) for row in rows), strict=True)
            named = [(r, text) for r, text in pairs if type(text) is str and len(text) > 1]
            named = [(r, text) for r, text in named if not _NO_NAME.match(text)]
            if key == title or len({text for _, text in named}) == len(rows) > 1:
                for record, text in named:
                    self._records[short(text)].append(record)
                    self._fields[folded(short(text))].add(f"{record.shape}.{key}")
            if key == title:
                self.titles.update(named)


def short(text: str) -> str:
    """As an instruction quotes it. A screen often cuts a long text too."""
    text = " ".join(text.split())
    if len(text) <= _LONGEST:
        return text
    start = text[: _LONGEST - 12]
    return (start.rpartition(" ")[0] if " " in start[20:] else start).rstrip(".,:;") + "…"


def folded(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def words_of(key: str) -> list[str]:
    """Of a name such as `lastViewedAt` or `audit_log`."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", key)]


def _full_name(record: dict[str, Any]) -> dict[str, str]:
    parts = {folded(key): value for key, value in record.items() if type(value) is str}
    if "name" in parts or not {"firstname", "lastname"} <= parts.keys():
        return {}
    return {"full name": f"{parts['firstname']} {parts['lastname']}"}
