"""The module that `tasks new` writes: a small task that works, on any app, to edit into one's own.

Its goal is to rename a record. With several apps, the new name is to be read in the first.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from hub.audit.solution import title_field
from hub.client.paths import Paths
from hub.errors import BadInput, Conflict
from hub.state.facts import Facts
from hub.state.places import Place

_TEMPLATE = Path(__file__).with_name("starter.py.txt")
_NEW_NAME = "Harbour survey"
_LONGEST_NAME = 80
_PEOPLE = ("email", "avatar", "avatarUrl")


class AppData(NamedTuple):
    default: dict[str, Any]
    incidental: Sequence[str]


def write_starter(folder: Path, apps: Mapping[str, AppData]) -> None:
    """Write task.py, and a seed for each app that holds its demo data."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Conflict(f"{folder} is in use: name a new folder")
    seeds = {app: json.loads(json.dumps(data.default)) for app, data in apps.items()}
    texts = {app: _text_to_edit(app, seeds[app], data.incidental) for app, data in apps.items()}
    source = next(iter(apps)) if len(apps) > 1 else None
    goals = {app: place for app, place in texts.items() if app != source}
    wishes = " and ".join(f"“{place.old}” in {app}" for app, place in goals.items())
    if source:
        note = texts[source]
        assert note.parent
        note.parent.old[note.step] = f"New name: {_NEW_NAME}"
        instruction = (
            f"Look in {source} for the text that starts “New name”. Rename {wishes} to it."
        )
    else:
        instruction = f"Rename {wishes} to “{_NEW_NAME}”."
    module = Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        apps=_literal(list(apps)),
        incidental=_table({app: list(data.incidental) for app, data in apps.items()}),
        targets=_table({app: place.path for app, place in goals.items()}),
        pointers=_table({app: _pointer(place) for app, place in goals.items()}),
        instruction=_literal(instruction),
        name=_literal(_NEW_NAME),
        must_see=_literal([_NEW_NAME]),
    )
    try:
        (folder / "seeds").mkdir(parents=True)
        for app, seed in seeds.items():
            text = json.dumps(seed, indent=1, ensure_ascii=False) + "\n"
            (folder / "seeds" / f"{app}.json").write_bytes(text.encode(errors="backslashreplace"))
        (folder / "task.py").write_bytes(module.encode(errors="backslashreplace"))
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or folder}: {error.strerror}") from None


def _text_to_edit(app: str, seed: dict[str, Any], incidental: Sequence[str]) -> Place:
    """The name of a record in the collection that the app is most likely about."""
    root, facts = Place(seed), Facts(seed)
    passed_over = Paths(incidental, root)
    # Such a collection is large, is not of people, and has a name for each record.
    for records in sorted(
        facts.collections,
        key=lambda slot: (
            slot.nested,
            any(name in slot.fields for name in _PEOPLE),
            -len(slot.values) * len(slot.fields),
        ),
    ):
        title = title_field(records.values)
        names = [record.get(title) for record in records.values]
        for record in Paths([records.shape], root).select(root):
            for place in record.children:
                fits = (
                    place.step == title and type(place.old) is str and names.count(place.old) == 1
                )
                if (
                    fits
                    and 0 < len(place.old) <= _LONGEST_NAME
                    and not passed_over.cover(place.trail)
                ):
                    return place
    raise BadInput(f"the default state of {app} has no record with a name to build a task on")


def _pointer(place: Place) -> str:
    steps = (hop.step if hop.position is None else str(hop.position) for hop in place.trail)
    return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in steps)


def _literal(value: object) -> str:
    """Strings, and lists of them, are written alike in JSON and in Python."""
    return json.dumps(value, ensure_ascii=False)


def _table(entries: Mapping[str, str | list[str]]) -> str:
    lines = []
    for app, value in entries.items():
        if len(line := f"    {_literal(app)}: {_literal(value)},\n") > 100 and isinstance(
            value, list
        ):
            inner = "".join(f"        {_literal(each)},\n" for each in value)
            line = f"    {_literal(app)}: [\n{inner}    ],\n"
        lines.append(line)
    return "{\n" + "".join(lines) + "}"
