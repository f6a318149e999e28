"""`cua-hub describe`: what a task's author needs to know of an app."""

import asyncio
import json
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hub.catalog import App, app_name, load_catalog
from hub.cli.app_source import AppSource, open_source
from hub.cli.options import settings_options
from hub.cli.studying import announcing, studying_engine
from hub.errors import NotFound
from hub.incidental import incidental_in
from hub.state.facts import Facts, Slot

if TYPE_CHECKING:
    from hub.mining.study import Study

_FEW = 8
_LONGEST_TEXT = 24


@click.command()
@click.argument("app")
@click.argument("key", required=False)
@click.option(
    "--actions/--no-actions", default=True, help="Play the app, the first time, to learn these."
)
@settings_options("apps", "catalog", "stand_in", "state_dir")
def command(app: str, key: str | None, actions: bool, state_dir: Path, **served: Any) -> None:
    """Print an app's collections, their values and references, its routes and its actions.

    With a top-level KEY, print every field under it and the values seen there. Asks the hub that
    is running on the state folder, unless --apps is given.
    """
    catalog = load_catalog(served["catalog"])
    with open_source(state_dir, **served) as source:
        default, routes = source.default(app), source.routes(app)
        study = asyncio.run(_study(source, app, catalog)) if actions and key is None else None
    facts = Facts(default)
    if key is None:
        incidental = incidental_in(default, app, catalog, study.incidental if study else ())
        lines = [
            *_overview(facts),
            *_section("Routes", routes),
            *(_actions(study) if study else ()),
            *_section("Incidental", incidental),
            *_section("The app's own notes", _schemas(app, catalog, served["apps"])),
        ]
    elif key in facts.root.fields:
        lines = list(_every_field(facts.root.fields[key]))
    else:
        raise NotFound(f"{app} has no key {key!r}: use one of {', '.join(facts.root.fields)}")
    width = max(100, shutil.get_terminal_size().columns)
    for line in lines:
        shown = "".join(c if c.isprintable() else " " for c in line)
        indent = " " * (len(shown) - len(shown.lstrip()) + 2)
        click.echo(textwrap.fill(shown, width, subsequent_indent=indent, break_on_hyphens=False))


async def _study(source: AppSource, app: str, catalog: Mapping[str, App]) -> "Study":
    async with studying_engine(url=source.url, token=source.token) as engine:
        from hub.mining.study import study_of

        return await study_of(engine, app, catalog, tell=announcing(app))


def _actions(study: "Study") -> Iterator[str]:
    yield from ["Actions"] * bool(study.skills)
    for skill in study.skills:
        yield f"  {skill.name}: {'; '.join(skill.effects)}"
        yield from (f"  {row}" for row in _row("also", skill.example.goal.allowed, "; "))


def _schemas(app: str, catalog: Mapping[str, App], mounted: Iterable[Path]) -> list[str]:
    """Only the hub knows its folders, unless they were given here."""
    name = app_name(app)
    folder = catalog[name].dir if name in catalog else None
    if not mounted:
        return [f"{folder}/SCHEMA.md, under the hub's --apps"] if folder else []
    found = (path for root in mounted for path in Path(root).glob("*/SCHEMA.md"))
    return [
        str(path)
        for path in found
        if app_name(path.parent.name) == name or path.parent.name == folder
    ]


def _overview(facts: Facts) -> Iterator[str]:
    collections = [slot for slot in facts.collections if not slot.nested]
    for records in collections:
        key = f", by {records.id_field}" if records.id_field else ""
        yield f"{records.shape}: {len(records.values)} records{key}"
        sample = max(records.values, key=len)
        yield f"  sample  {_short(sample)}"
        inner = [(s.shape.removeprefix(records.shape).lstrip("."), s) for s in records.walk()][1:]
        yield from _row("also", (name for name in records.fields if name not in sample), ", ")
        yield from _row("values", (f"{n}: {_seen(s)}" for n, s in inner if _is_choice(s)), "; ")
        yield from _row("refers", (text for n, s in inner for text in _links(n, s)), "; ")
    inside = {slot for records in collections for slot in records.walk()}
    tops = {records.top for records in collections}
    yield "Other keys"
    for name, slot in facts.root.fields.items():
        if name not in tops or slot.fields:
            yield f"  {name}  {_short(slot.values[0])}"
    outside = (slot for slot in facts.root.walk() if slot not in inside)
    yield from _row("refers", (text for s in outside for text in _links(s.shape, s)), "; ")


def _every_field(top: Slot) -> Iterator[str]:
    for slot in top.walk():
        if slot.is_record:
            yield f"{slot.shape}: {len(slot.values)} records"
        elif not (slot.fields or slot.elements or slot.entries):
            yield f"{slot.shape}: {_seen(slot)}"
        yield from (f"  {text}" for text in _links("refers", slot))


def _section(title: str, entries: Iterable[str]) -> list[str]:
    return [title, f"  {text}"] if (text := "  ".join(entries)) else []


def _row(label: str, entries: Iterable[str], separator: str) -> list[str]:
    return [f"  {label:6}  {text}"] if (text := separator.join(entries)) else []


def _links(name: str, slot: Slot) -> Iterator[str]:
    for subject, targets in ((name, slot.targets), (f"{name} (keys)", slot.key_targets)):
        if targets:
            yield f"{subject} → {' or '.join(target.shape for target in targets)}"


def _is_choice(slot: Slot) -> bool:
    """Whether it has a few words that repeat, as a status does."""
    words = [value for value in slot.values if type(value) is str and value]
    short = all(len(word) < _LONGEST_TEXT and word[0].isalpha() for word in words)
    return short and not slot.targets and 1 < len(set(words)) <= min(_FEW, len(words) - 1)


def _seen(slot: Slot) -> str:
    counts = Counter(map(_short, slot.values))
    more = f" and {len(counts) - _FEW} more" if len(counts) > _FEW else ""
    return " | ".join(text for text, _ in counts.most_common(_FEW)) + more


def _short(value: Any, depth: int = 0) -> str:
    if isinstance(value, dict):
        shown = list(value.items())[: None if not depth else 4 if depth < 3 else 0]
        parts = [f"{key}: {_short(each, depth + 1)}" for key, each in shown]
        return "{" + ", ".join(parts + ["…"] * (len(value) > len(parts))) + "}"
    if isinstance(value, list):
        parts = [_short(each, depth + 1) for each in value[: 1 if depth < 3 else 0]]
        return "[" + ", ".join(parts + ["…"] * (len(value) > len(parts))) + "]"
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        value = value[: _LONGEST_TEXT - 1] + "…"
    return json.dumps(value, ensure_ascii=False)
