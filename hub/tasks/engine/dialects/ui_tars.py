"""UI-TARS: `Thought:`, then `Action:` and a call.

UI-TARS-1.5 points in the pixels of the image as it resizes it, and other releases from 0 to 1000.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects import base, chat
from hub.tasks.engine.dialects.base import Fields, Grid, Tools, Viewport
from hub.tasks.engine.dialects.calls import Call, read_calls, write_call

_PROMPT = """\
You operate a web browser to carry out the user's task. Each turn you are shown its screen. \
Reply in two parts:

Thought: what you see, and what you will do next
Action: one of the calls below

click(point='<point>x y</point>')
left_double(point='<point>x y</point>')
right_single(point='<point>x y</point>')
move_to(point='<point>x y</point>')
mouse_down()
mouse_up()
drag(start_point='<point>x y</point>', end_point='<point>x y</point>')
scroll(point='<point>x y</point>', direction='down')  # or up, left, right
hotkey(key='ctrl c')
type(content='text')  # a Python string; end it with \\n to submit
wait()
finished(content='the answer, if the task asked a question')

x runs from 0 to {0}, and y from 0 to {1}, from the top left."""

_FEWEST_PATCHES = 100
_SCROLL = 5 * base.NOTCH
_WAIT_SECONDS = 5
_CLICKS = {"click": "left_click", "left_double": "double_click", "right_single": "right_click"}
_CALL_START = r"\w\((?:\w+=|\))"
_BETWEEN_CALLS = re.compile(rf"""(?:(?<=['">]\))[\s;]++|(?<=\))\n\n)(?=\w*{_CALL_START})""")

GridOf = Callable[[Viewport], Grid]


def prompt(grid_of: GridOf, viewport: Viewport, tools: Tools) -> str:
    text = _PROMPT.format(*grid_of(viewport).size)
    return text + base.describe_tools(tools, "`name(parameter='value')`")


def parse(grid_of: GridOf, reply: Any, viewport: Viewport) -> list[Fields]:
    text = chat.spoken(reply).removesuffix("[EOS]").strip().removesuffix("```")
    # A thought may have the word in it too, so one that starts a line is taken first.
    call = r"Action:\s*(?=\w+\()"
    found = re.search(f"^{call}", text, re.M) or re.search(call, text)
    if not found:
        raise BadInput("the reply has no `Action:` with a call after it")
    code = text[found.end() :].strip()
    try:
        calls = read_calls(code)
    except BadInput:
        calls = [call for part in _BETWEEN_CALLS.split(code) for call in _mended(part)]
    return [action for call in calls for action in _read(call, grid_of(viewport))]


def _mended(code: str) -> list[Call]:
    """The model often leaves its text unescaped, or its last quote or bracket unclosed."""
    if loose := re.fullmatch(r"(type|finished)\(content='(.*?)(?:'\)|'|\))", code, re.S):
        if re.search(_CALL_START, loose[2].partition("')")[2]):
            raise BadInput("the text cannot be told from the call after it: escape its quotes")
        return [Call(loose[1], [], {"content": base.unescaped(loose[2])})]
    for closed in (f"{code})", f"{code[:-1]}')" if code.endswith(")") else code):
        with suppress(BadInput):
            return read_calls(closed)
    return read_calls(code)


def _read(call: Call, grid: Grid) -> list[Fields]:
    given = call.keywords
    if call.args:
        raise BadInput(f"each argument of {call.name!a:.80} needs its name")
    place = _place(given, grid, "point", "start_point", "start_box")
    match call.name:
        case "click" | "left_single" | "left_double" | "right_single" | "hover" | "move_to" if (
            not place
        ):
            raise KeyError("point")
        case "click" | "left_single" | "left_double" | "right_single":
            return [{"type": "click", **place, **base.CLICKS[_CLICKS.get(call.name, "left_click")]}]
        case "hover" | "move_to":
            return [{"type": "move", **place}]
        case "mouse_down" | "mouse_up":
            return [{"type": call.name, **place}]
        case "drag" | "select":
            if not (end := _place(given, grid, "end_point", "end_box")):
                raise KeyError("end_point")
            return base.drag([place, end])
        case "scroll":
            return [base.scroll_towards(given["direction"], _SCROLL) | place]
        case "hotkey":
            return [{"type": "key", "text": base.chord(given["key"].split() or " ")}]
        case "press" | "keydown":
            return [{"type": "key_down", "text": base.chord(given["key"])}]
        case "release" | "keyup":
            return [{"type": "key_up", "text": base.chord(given["key"])}]
        case "type":
            return [{"type": "type", "text": given["content"]}]
        case "wait":
            return [{"type": "wait", "seconds": _WAIT_SECONDS}]
        case "finished":
            return [base.done(given.get("content"))]
        case "call_user":
            return [{"type": "fail"}]
    return [base.stage_action(call.name, given)]


def _place(given: Fields, grid: Grid, *names: str) -> Fields:
    """A point, or the middle of a box, whatever marks are around its numbers."""
    for name in names:
        if name in given:
            numbers = [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", str(given[name]))]
            if len(numbers) not in (2, 4):
                raise BadInput(f"{name} has to be two numbers, or the four of a box")
            return grid.pixels(((numbers[0] + numbers[-2]) / 2, (numbers[1] + numbers[-1]) / 2))
    return {}


def write(grid_of: GridOf, actions: Sequence[Fields], viewport: Viewport) -> str:
    calls = (call for action in actions for call in _write(action, grid_of(viewport)))
    return "Action: " + "\n\n".join(calls)


def _write(action: Fields, grid: Grid) -> list[str]:
    def point(prefix: str = "") -> str:
        return "<point>{} {}</point>".format(*grid.point(action, prefix))

    place = {"point": point()} if "x" in action else {}
    names = {kind: name for name, kind in _CLICKS.items()}
    match action["type"]:
        case _ if action.get("modifiers"):
            base.cannot_write(action)
        case "click" if place and base.click_name(action) in names:
            return [write_call(names[base.click_name(action)], **place)]
        case "move" if place:
            return [write_call("move_to", **place)]
        case "mouse_down" | "mouse_up" if action.get("button", "left") == "left":
            return [write_call(action["type"], **place)]
        case "drag":
            start = {"start_point": point()} if place else {}
            return [write_call("drag", **start, end_point=point("to_"))]
        case "scroll":
            return [
                write_call("scroll", **place, direction=direction)
                for direction, distance in base.scroll_legs(action)
                for _ in range(max(1, round(distance / _SCROLL)))
            ]
        case "type":
            return [write_call("type", content=action["text"])]
        case "key":
            return [write_call("hotkey", key=" ".join(base.keys_of(action["text"])))]
        case "key_down":
            return [write_call("press", key=action["text"])]
        case "key_up":
            return [write_call("release", key=action["text"])]
        case "wait":
            return ["wait()"]
        case "done":
            return [write_call("finished", content=action.get("text") or "")]
        case "fail":
            return ["call_user()"]
    return [write_call(action["type"], **base.stage_arguments(action))]


RESIZED_DIALECT, THOUSANDTHS_DIALECT = (
    base.Dialect(
        prompt=partial(prompt, grid_of),
        parse=partial(parse, grid_of),
        write=partial(write, grid_of),
        thought="Thought: {}\n",
    )
    for grid_of in (partial(Grid.resized, fewest_patches=_FEWEST_PATCHES), Grid)
)
