"""One app's folder of mined tasks: mined.json has what they share, and tasks.jsonl a line each."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from hub.client.paths import Paths
from hub.errors import BadInput
from hub.settings import clock_start
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.mined.stage import MinedTask, Start
from hub.tasks.formats.task import Task, replaying
from hub.tasks.goal import Goal
from hub.textfile import read_text

NAME = "mined"
FORM = "a folder with mined.json"
MINED_VERSION = 1
SHARED, LINES = "mined.json", "tasks.jsonl"

T = TypeVar("T")


class Shared(msgspec.Struct, kw_only=True):
    version: int = MINED_VERSION
    start: Start
    #: The paths that looking around changes. Every task allows them.
    incidental: list[str]


class Entry(msgspec.Struct, kw_only=True):
    id: str
    instruction: str
    difficulty: str
    split: str
    skills: list[str]
    goal: Goal
    #: One for each step, as the engine takes them.
    actions: list[dict[str, Any]]
    #: What has to be read on the way.
    must_see: list[str] = []


def finds(path: Path) -> bool:
    return (path / SHARED).is_file()


def load(path: Path, listing: Listing) -> list[Task]:
    try:
        shared = decoded(read_text(path / SHARED), Shared, SHARED)
        clock_start(shared.start.clock, shared.start.timezone)
        lines = read_text(path / LINES).split("\n")
    except BadInput as problem:
        return [Task(id=path.resolve().name, folder=path, kind=NAME, problem=problem)]
    tasks: list[Task] = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                entry = decoded(line, Entry, f"line {number} of {LINES}")
                tasks.append(task_of(shared, entry, path))
        except BadInput as problem:
            id = f"{path.resolve().name}/line-{number}"
            tasks.append(Task(id=id, folder=path, kind=NAME, problem=problem))
    return tasks


def task_of(shared: Shared, entry: Entry, folder: Path) -> MinedTask:
    if not entry.goal.wanted and not entry.goal.answer:
        raise BadInput(f"{entry.id} wants no change and no answer, so doing nothing would score 1")
    goal = msgspec.structs.replace(entry.goal, allowed=[*shared.incidental, *entry.goal.allowed])
    Paths(goal.allowed)
    return MinedTask(
        id=entry.id,
        folder=folder,
        kind=NAME,
        instruction=entry.instruction,
        apps=(shared.start.app,),
        difficulty=entry.difficulty,
        split=entry.split,
        viewport=shared.start.viewport,
        clock=shared.start.clock,
        rule=goal,
        oracle=replaying(entry.actions),
        must_see=tuple(entry.must_see),
        start=shared.start,
    )


def encoded(value: object) -> bytes:
    """One line of JSON. A page can make half of a surrogate pair, which only an escape can hold."""
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
    return text.encode(errors="backslashreplace") + b"\n"


def decoded(text: str, kind: type[T], what: str) -> T:
    try:
        record = json.loads(text)
        if isinstance(record, dict) and record.get("version", 1) > MINED_VERSION:
            raise BadInput(f"{what} is from a newer release: upgrade cua-hub")
        return msgspec.convert(record, kind)
    except (ValueError, TypeError, RecursionError, msgspec.ValidationError) as error:
        raise BadInput(f"{what} cannot be read: {error}") from None
