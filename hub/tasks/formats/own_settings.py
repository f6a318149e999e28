"""The `clock`, `viewport`, `max_steps` and `tags` that a task's files or a group may give."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from hub.errors import BadInput
from hub.settings import clock_start
from hub.tasks.formats.task import Task
from hub.tasks.options import read_viewport

T = TypeVar("T", bound=Task)


def with_settings(task: T, given: Mapping[str, Any]) -> T:
    """Other keys, and None, are passed over. Tags are added to those that the task has."""
    readers = {"clock": _clock, "viewport": read_viewport, "max_steps": _max_steps}
    found: dict[str, Any] = {
        name: read(given[name]) for name, read in readers.items() if given.get(name) is not None
    }
    if tags := read_tags(given.get("tags")):
        found["tags"] = task.tags | tags
    return replace(task, **found) if found else task


def read_tags(value: Any) -> dict[str, str]:
    """A tag that is only a word has itself as its value."""
    if isinstance(value, str):
        value = filter(None, map(str.strip, value.split(",")))
    elif not isinstance(value, Mapping | list | tuple | None):
        raise BadInput(f'the tags are {value!r}: write them like {{"skill": "search"}}')
    if isinstance(value, Mapping):
        return {str(name): str(each) for name, each in value.items() if each is not None}
    return {str(word): str(word) for word in value or ()}


def _clock(value: Any) -> str:
    if not isinstance(value, str):
        raise BadInput(f"the clock is {value!r}: write it as text, like 2026-03-02T09:00:00Z")
    clock_start(value.strip(), None)
    return value.strip()


def _max_steps(value: Any) -> int:
    text = str(value).strip().removesuffix(".0")
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise BadInput(f"max_steps is {value!r}: give a whole number, 1 or more")
    return int(text)
