"""Where each step's pointer went, to draw on the screenshot that the agent had before it."""

from itertools import pairwise
from typing import Any, NamedTuple

from hub.tasks.engine.traces.trace import Step, TraceFile

_PRESSES = ("click", "mouse_down", "drag")
_POINTING = (*_PRESSES, "move", "mouse_up", "scroll")

Point = tuple[float, float]


class Mark(NamedTuple):
    start: Point | None
    #: Of a drag.
    end: Point | None
    presses: bool


def marked_steps(trace: TraceFile) -> list[tuple[Step, Step, list[Mark]]]:
    """Each of the agent's steps, after the one whose screenshot it saw."""
    opening, steps = trace.split_opening()
    pointer, marked = None, []
    for before, step in pairwise([opening, *steps]):
        marks = []
        for action in (each for each in step.actions if each["type"] in _POINTING):
            # An action with no x and y happens where the pointer is.
            start, end = _point(action, "") or pointer, _point(action, "to_")
            marks.append(Mark(start, end, action["type"] in _PRESSES))
            pointer = end or start
        marked.append((before, step, marks))
    return marked


def _point(action: dict[str, Any], prefix: str) -> Point | None:
    x, y = action.get(f"{prefix}x"), action.get(f"{prefix}y")
    return (x, y) if isinstance(x, int | float) and isinstance(y, int | float) else None
