"""A trace's steps as HTML: what the agent saw, beside what it then said and did."""

from html import escape
from itertools import pairwise
from typing import Any

_PRESSES = ("click", "mouse_down", "drag")
_POINTING = (*_PRESSES, "move", "mouse_up", "scroll")


def split_opening(steps: list[dict[str, Any]]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The step that opened the pages, which is blank if there were none, and the agent's own."""
    if steps and steps[0]["action"].startswith("open "):
        return steps[0], steps[1:]
    return {"action": "", "error": None, "screenshot": None}, steps


def steps_view(trace: dict[str, Any]) -> str:
    """A step's own screenshot shows its result, so each is drawn on the screenshot before it."""
    viewport = (trace.get("setup") or {}).get("viewport")
    opening, steps = split_opening(trace["steps"])
    pointer, items = _Pointer(), []
    for number, (before, step) in enumerate(pairwise([opening, *steps]), 1):
        marks = "".join(map(pointer.mark, step.get("actions") or ()))
        overlay = '<svg viewBox="0 0 {} {}">{}</svg>'.format(*viewport, marks) if viewport else ""
        items.append(_screen(before, overlay if marks else "") + _words(number, step))
    last = _screen(trace["steps"][-1], "")
    items += [f'{last}<div class="words"><b>At the end</b></div>'] if last else []
    listed = "".join(f"<li>{item}</li>" for item in items)
    return f'<p>{_action(opening)}</p>{_error(opening)}<ol class="steps">{listed}</ol>'


class _Pointer:
    """Follows the pointer, since an action with no x and y happens where it is."""

    def __init__(self) -> None:
        self._place: tuple[float, float] | None = None

    def mark(self, action: dict[str, Any]) -> str:
        if action["type"] not in _POINTING:
            return ""
        self._place = start = _point(action, "") or self._place
        marks = ""
        if start:
            radius = 16 if action["type"] in _PRESSES else 6
            marks = f'<circle cx="{start[0]:g}" cy="{start[1]:g}" r="{radius}"/>'
        if end := _point(action, "to_"):
            self._place = end
            marks += f'<circle cx="{end[0]:g}" cy="{end[1]:g}" r="6"/>'
            marks += '<path d="M{:g} {:g}L{:g} {:g}"/>'.format(*start, *end) if start else ""
        return marks


def _point(action: dict[str, Any], prefix: str) -> tuple[float, float] | None:
    x, y = action.get(f"{prefix}x"), action.get(f"{prefix}y")
    return (x, y) if isinstance(x, int | float) and isinstance(y, int | float) else None


def _screen(step: dict[str, Any], overlay: str) -> str:
    if not (file := step["screenshot"]):
        return ""
    picture = f'<img src="{file}" loading="lazy" alt="What the agent saw">'
    return f'<a class="screen" href="{file}">{picture}{overlay}</a>'


def _words(number: int, step: dict[str, Any]) -> str:
    facts = f"{step['seconds']:.1f} s"
    if usage := step.get("usage"):
        tokens = (usage.get(name, "?") for name in ("prompt_tokens", "completion_tokens"))
        facts += escape(" · {} tokens in, {} out".format(*tokens))
    reply = f"<blockquote>{escape(step['reply'])}</blockquote>" if step.get("reply") else ""
    output = f"<pre>{escape(step['output'])}</pre>" if step.get("output") else ""
    head = f"<b>Step {number}</b> <small>{facts}</small>"
    return f'<div class="words">{head}{reply}<p>{_action(step)}</p>{_error(step)}{output}</div>'


def _action(step: dict[str, Any]) -> str:
    return f"<code>{escape(step['action'])}</code>"


def _error(step: dict[str, Any]) -> str:
    return f'<p class="reason">{escape(step["error"])}</p>' if step["error"] else ""
