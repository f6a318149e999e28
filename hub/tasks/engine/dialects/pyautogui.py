"""OSWorld's dialect: pyautogui calls in pixels, or WAIT, DONE or FAIL.

It also reads the `computer` calls of OpenCUA, whose own dialect is built on this one.
"""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects import base, chat
from hub.tasks.engine.dialects.base import Fields, Tools, Viewport
from hub.tasks.engine.dialects.calls import Call, read_calls, write_call

_PROMPT = """\
You operate a web browser to carry out the user's task. Each turn you are shown its \
{width}x{height} screen. Say briefly what you will do, then give one ```python block of \
pyautogui calls.

- Use click, doubleClick, tripleClick, rightClick, middleClick, moveTo, dragTo, mouseDown, \
mouseUp, scroll, hscroll, write, press, hotkey, keyDown, keyUp and time.sleep.
- Arguments are plain numbers, strings and lists. There are no variables or loops.
- Coordinates are pixels from the top left. scroll counts wheel notches, and positive is up.
- In place of calls, the block may hold WAIT, DONE when the task is finished, \
DONE("answer") if it asked a question, or FAIL if it cannot be done."""

TOOL_FORM = 'a call in the block, `name(parameter="value")`'

_WAITS = {"WAIT": 2, "computer.wait": 20}
_PASTE = {"type": "key", "text": "ctrl+v"}
# A fence closes at the start or the end of a line, so typed text may hold backticks.
_FENCED = re.compile(r"```(?:\w*[ \t]*\r?\n)?(.*?)(?:^[ \t]*```|```[ \t\r]*$|\Z)", re.S | re.M)
_CLICKS: dict[str, Fields] = {
    "click": {},
    "leftClick": {},
    "rightClick": {"button": "right"},
    "middleClick": {"button": "middle"},
    "doubleClick": {"clicks": 2},
    "tripleClick": {"clicks": 3},
    "computer.triple_click": {"clicks": 3},
}
_BUTTONS = {"primary": "left", "secondary": "right"}
_RELATIVE = {"move": "moveTo", "moveRel": "moveTo", "drag": "dragTo", "dragRel": "dragTo"}
#: The order of each function's parameters, as far as the last that matters here.
_PARAMETERS = {
    "click": ("x", "y", "clicks", "interval", "button"),
    **dict.fromkeys(("leftClick", "rightClick", "middleClick", "moveTo"), ("x", "y")),
    **dict.fromkeys(("doubleClick", "tripleClick"), ("x", "y", "interval", "button")),
    **dict.fromkeys(("mouseDown", "mouseUp"), ("x", "y", "button")),
    "dragTo": ("x", "y", "duration", "tween", "button"),
    **dict.fromkeys(_RELATIVE, ("xOffset", "yOffset", "duration", "tween", "button")),
    **dict.fromkeys(("scroll", "vscroll", "hscroll"), ("clicks", "x", "y")),
    **dict.fromkeys(("write", "typewrite"), ("message",)),
    "press": ("keys", "presses"),
    **dict.fromkeys(("keyDown", "keyUp"), ("key",)),
    "sleep": ("seconds",),
    "DONE": ("answer",),
    "computer.triple_click": ("x", "y"),
    "computer.terminate": ("status", "answer"),
    **dict.fromkeys(("hotkey", "screenshot", "FAIL", *_WAITS), ()),
}


def prompt(viewport: Viewport, tools: Tools) -> str:
    text = _PROMPT.format(width=viewport[0], height=viewport[1])
    return text + base.describe_tools(tools, TOOL_FORM)


def parse(reply: Any, viewport: Viewport) -> list[Fields]:
    return read(blocks(reply), _pixels)


def blocks(reply: Any) -> list[str]:
    text = chat.spoken("\n".join(reply) if isinstance(reply, list) else reply)
    return _FENCED.findall(text) or [text]


def read(codes: Sequence[str], pixels: Callable[[Any], Fields]) -> list[Fields]:
    """`pixels` gives the place that a pair of coordinates stands for."""
    actions: list[Fields] = []
    copied = None
    for code in codes:
        for call in read_calls(textwrap.dedent(code).strip()):
            # OSWorld's agents paste text, since pyautogui types only ASCII.
            if call.name == "pyperclip.copy":
                [copied] = [*call.args, *call.keywords.values()]
                continue
            new = _read(call, actions, pixels)
            if copied is not None and new == [_PASTE]:
                new, copied = [{"type": "type", "text": copied}], None
            actions += new
            if len(actions) > base.MOST_ACTIONS:
                actions = _as_typing(actions)
            if len(actions) > base.MOST_ACTIONS:
                return actions
    if copied is not None:
        raise BadInput("pyperclip.copy needs a hotkey('ctrl', 'v') after it, in the same reply")
    return actions


def _as_typing(actions: list[Fields]) -> list[Fields]:
    """Some agents write a long text as one press for each character."""
    if any(action["type"] == "key_down" for action in actions):
        return actions
    joined: list[Fields] = []
    for action in actions:
        key = action["text"] if action["type"] == "key" else ""
        text = " " if key == "space" else key
        if len(text) != 1:
            joined.append(action)
        elif joined and joined[-1]["type"] == "type":
            joined[-1] = {"type": "type", "text": joined[-1]["text"] + text}
        else:
            joined.append({"type": "type", "text": text})
    return joined


def _read(call: Call, earlier: list[Fields], pixels: Callable[[Any], Fields]) -> list[Fields]:
    name = call.name.removeprefix("pyautogui.").removeprefix("time.")
    if name not in _PARAMETERS:
        if call.args or not call.keywords or not call.name.isidentifier():
            base.unknown_action(call.name)
        return [base.stage_action(name, call.keywords)]
    given = dict(zip(_PARAMETERS[name], call.args, strict=False)) | call.keywords
    place = _place(given, pixels)
    if name in _RELATIVE:
        name, place = _RELATIVE[name], _moved(earlier, given)
    pressed = given.get("button", "left").lower()
    pressed = _BUTTONS.get(pressed, pressed)
    button = {} if pressed == "left" else {"button": pressed}
    match name:
        case _ if name in _CLICKS:
            clicks = {} if given.get("clicks", 1) == 1 else {"clicks": given["clicks"]}
            return [{"type": "click", **place, **button, **clicks, **_CLICKS[name]}]
        case "moveTo":
            return [{"type": "move", "x": place["x"], "y": place["y"]}]
        case "dragTo" if button:
            return [{"type": "mouse_down", **button}, {"type": "mouse_up", **place, **button}]
        case "dragTo":
            return base.drag([{}, place])
        case "mouseDown" | "mouseUp":
            return [{"type": f"mouse_{name[5:].lower()}", **place, **button}]
        case "scroll" | "vscroll" | "hscroll":
            distance = base.number(given["clicks"]) * base.NOTCH
            return [base.scroll_towards("right" if name == "hscroll" else "up", distance) | place]
        case "write" | "typewrite" if isinstance(given["message"], str):
            return [{"type": "type", "text": given["message"]}]
        case "write" | "typewrite":
            return base.presses(given["message"])
        case "press":
            return base.repeated(base.presses(given["keys"]), given.get("presses", 1))
        case "hotkey":
            keys = call.args[0] if len(call.args) == 1 else call.args
            return [{"type": "key", "text": base.chord(keys)}]
        case "keyDown" | "keyUp":
            return [{"type": f"key_{name[3:].lower()}", "text": base.chord(given["key"])}]
        case "sleep":
            return [{"type": "wait", "seconds": base.number(given["seconds"])}]
        case _ if name in _WAITS:
            return [{"type": "wait", "seconds": _WAITS[name]}]
        case "computer.terminate" if given["status"].lower() != "success":
            return [{"type": "fail"}]
        case "DONE" | "computer.terminate":
            return [base.done(given.get("answer"))]
        case "FAIL":
            return [{"type": "fail"}]
    return [dict(base.LOOK)]


def _place(given: Fields, pixels: Callable[[Any], Fields]) -> Fields:
    x, y = given.get("x"), given.get("y")
    if x is None and y is None:
        return {}
    return pixels(x if isinstance(x, list | tuple) else (x, y))


def _pixels(point: Any) -> Fields:
    sizes = [abs(base.number(value)) for value in point]
    if max(sizes) <= 1 and any(0 < size < 1 for size in sizes):
        raise BadInput(f"{tuple(point)} is a fraction of the screen: give pixels")
    return base.pixels(point)


def _moved(earlier: list[Fields], given: Fields) -> Fields:
    by = _pixels((given.get("xOffset") or 0, given.get("yOffset") or 0))
    for action in reversed(earlier):
        for prefix in ("to_", ""):
            if f"{prefix}x" in action:
                return {axis: action[prefix + axis] + by[axis] for axis in "xy"}
    raise BadInput("a relative move needs a moveTo before it, in the same reply")


def write(actions: Sequence[Fields], viewport: Viewport) -> str:
    lines = (line for each in actions for line in lines_of(each, lambda x, y: [round(x), round(y)]))
    return "\n".join(("```python", *lines, "```"))


def lines_of(action: Fields, point: Callable[[float, float], Sequence[float]]) -> list[str]:
    """`point` gives the coordinates that are written for a pixel."""
    held = action.get("modifiers") or ()
    return [
        *(_call("keyDown", key) for key in held),
        *_write(action, point),
        *(_call("keyUp", key) for key in reversed(held)),
    ]


def _write(action: Fields, point: Callable[[float, float], Sequence[float]]) -> list[str]:
    place = point(action["x"], action["y"]) if "x" in action else []
    move = [_call("moveTo", *place)] if place else []
    button = {} if action.get("button", "left") == "left" else {"button": action["button"]}
    match action["type"]:
        case "click":
            name = ("click", "doubleClick", "tripleClick")[action.get("clicks", 1) - 1]
            return [_call(name, *place, **button)]
        case "move":
            return move
        case "mouse_down" | "mouse_up":
            return [_call(f"mouse{action['type'][6:].title()}", *place, **button)]
        case "drag":
            return [*move, _call("dragTo", *point(action["to_x"], action["to_y"]))]
        case "scroll":
            return [
                _call(
                    "scroll" if direction in ("up", "down") else "hscroll",
                    base.notches(distance) * (1 if direction in ("up", "right") else -1),
                    *place,
                )
                for direction, distance in base.scroll_legs(action)
            ]
        case "type":
            return [_call("write", action["text"])]
        case "key":
            keys = base.keys_of(action["text"])
            return [_call("hotkey" if len(keys) > 1 else "press", *keys)]
        case "key_down" | "key_up":
            return [_call(f"key{action['type'][4:].title()}", action["text"])]
        case "wait":
            return [write_call("time.sleep", action.get("seconds", 1))]
        case "done":
            return [write_call("DONE", action["text"]) if action.get("text") else "DONE"]
        case "fail":
            return ["FAIL"]
    return [write_call(action["type"], **base.stage_arguments(action))]


def _call(name: str, *args: Any, **keywords: Any) -> str:
    return write_call(f"pyautogui.{name}", *args, **keywords)


DIALECT = base.Dialect(prompt=prompt, parse=parse, write=write, thought="{}\n")
