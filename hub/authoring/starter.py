"""The module that `tasks new` writes: a task that was really played, to edit into one's own."""

import json
from collections.abc import Sequence
from pathlib import Path
from pprint import pformat
from string import Template
from textwrap import indent
from typing import Any, NamedTuple

import msgspec

from hub.browser.strip import STRIP_HEIGHT
from hub.errors import BadInput, Conflict
from hub.mining import wording
from hub.mining.learning import is_typed
from hub.mining.names import Names
from hub.mining.study import Part, Study
from hub.mining.visit import Action
from hub.tasks.formats.mined.files import Entry
from hub.tasks.goal import Goal

_TEMPLATE = Path(__file__).with_name("starter.py.txt")


class Sample(NamedTuple):
    """What becomes a variant."""

    name: str
    instruction: str
    #: By app.
    goals: dict[str, Goal]
    actions: list[Action]

    @classmethod
    def of(cls, app: str, task: Entry) -> "Sample":
        return cls(task.id.partition("/")[2], task.instruction, {app: task.goal}, task.actions)


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Conflict(f"{folder} is in use: name a new folder")


def first_sample(studies: Sequence[Study]) -> Sample:
    """One skill of each app."""
    sentences, goals, actions = [], {}, list[Action]()
    for study in studies:
        app, part = study.start.app, _plainest(study)
        words = wording.sentence(wording.clauses(part.steps, Names(study.start.seed)))
        sentences.append(f"In the tab of {app}: {words}" if len(studies) > 1 else words)
        goals[app] = part.goal
        actions += [{"type": "key", "text": "ctrl+Tab"}] * bool(actions)
        shift = _strip(studies)
        actions += (
            each | {"y": each["y"] + shift} if "y" in each else each for each in part.actions
        )
    return Sample("first", " ".join([*sentences, wording.CLOSING]), goals, actions)


def write_starter(folder: Path, studies: Sequence[Study], samples: Sequence[Sample]) -> None:
    """Write task.py, and a seed for each app."""
    starts = [study.start for study in studies]
    width, height = starts[0].viewport
    variants = (
        "        Variant(\n"
        + _keyword("name", sample.name)
        + _keyword("instruction", sample.instruction)
        + _keyword("data", msgspec.to_builtins(sample.goals))
        + _keyword("clock", starts[0].clock)
        + _keyword("viewport", (width, height + _strip(studies)))
        + _keyword("actions", sample.actions)
        + "        ),\n"
        for sample in samples
    )
    module = Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        apps=_literal([start.app for start in starts]),
        paths=_literal({start.app: start.path for start in starts}),
        incidental=_literal({study.start.app: study.walked.incidental for study in studies}),
        variants="".join(variants).rstrip("\n"),
    )
    try:
        (folder / "seeds").mkdir(parents=True)
        for start in starts:
            text = json.dumps(start.seed, indent=1, ensure_ascii=False) + "\n"
            path = folder / "seeds" / f"{start.app}.json"
            path.write_bytes(text.encode(errors="backslashreplace"))
        (folder / "task.py").write_bytes(module.encode(errors="backslashreplace"))
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or folder}: {error.strerror}") from None


def _plainest(study: Study) -> Part:
    """A value that is typed is the easiest thing for an author to change."""
    if not study.skills:
        raise BadInput(
            f"playing {study.start.app} found no change to build a task on: "
            "record one with `cua-hub tasks record`, and give --from"
        )
    parts = (skill.example for skill in study.skills)
    return min(
        parts, key=lambda p: (not any(map(is_typed, p.steps)), len(p.goal.wanted), len(p.steps))
    )


def _strip(studies: Sequence[Study]) -> int:
    """With several tabs, each page lies lower on the screen than where it was played."""
    return STRIP_HEIGHT if len(studies) > 1 else 0


def _keyword(name: str, value: Any) -> str:
    text = repr(value) if isinstance(value, str) else _literal(value, 86 - len(name))
    return f"{' ' * 12}{name}={indent(text, ' ' * (13 + len(name))).lstrip()},\n"


def _literal(value: Any, width: int = 86) -> str:
    return pformat(value, width=width, sort_dicts=False, compact=True)
