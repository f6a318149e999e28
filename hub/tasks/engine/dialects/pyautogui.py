"""OSWorld's dialect: pyautogui calls in pixels, or WAIT, DONE or FAIL."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects import base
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

_WAIT_SECONDS = 2
# A fence closes at the start or the end of a line, so typed text may hold backticks.
_FENCED = re.compile(r"```(?:\w*[ \t]*\r?\n)?(.*?)(?:^[ \t]*```|```[ \t\r]*$|\Z)", re.S | re.M)
_CLICKS: dict[str, Fields] = {
    "click": {},
    "leftClick": {},
    "rightClick": {"button": "right"},
    "middleClick": {"button": "middle"},
    "doubleClick": {"clicks": 2},
    "tripleClick": {"clicks": 3},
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
    **dict.fromkeys(("hotkey", "screenshot", "WAIT", "FAIL"), ()),
}


def prompt(viewport: Viewport, tools: Tools) -> str:
    text = _PROMPT.format(width=viewport[0], height=viewport[1])
    return text + base.describe_tools(tools, 'a call in the block, `name(parameter="value")`')


def parse(reply: Any, viewport: Viewport) -> list[Fields]:
    text = base.spoken("\n".join(reply) if isinstance(reply, list) else reply)
    actions: list[Fields] = []
    for code in _FENCED.findall(text) or [text]:
        for call in read_calls(textwrap.dedent(code).strip()):
            actions += _read(call, actions)
            if len(actions) > base.MOST_ACTIONS:
                return actions
    return actions


def _read(call: Call, earlier: list[Fields]) -> list[Fields]:
    name = call.name.removeprefix("pyautogui.").removeprefix("time.")
    if name not in _PARAMETERS:
        if call.args or not call.keywords or not call.name.isidentifier():
            base.unknown_action(call.name)
        return [base.stage_action(name, call.keywords)]
    given = dict(zip(_PARAMETERS[name], call.args, strict=False)) | call.keywords
    place = _place(given)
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
            return _presses(given["message"])
        case "press":
            return base.repeated(_presses(given["keys"]), given.get("presses", 1))
        case "hotkey":
            keys = call.args[0] if len(call.args) == 1 else call.args
            return [{"type": "key", "text": base.chord(keys)}]
        case "keyDown" | "keyUp":
            return [{"type": f"key_{name[3:].lower()}", "text": base.chord(given["key"])}]
        case "sleep":
            return [{"type": "wait", "seconds": base.number(given["seconds"])}]
        case "WAIT":
            return [{"type": "wait", "seconds": _WAIT_SECONDS}]
        case "DONE":
            return [base.done(given.get("answer"))]
        case "FAIL":
            return [{"type": "fail"}]
    return [dict(base.LOOK)]


def _place(given: Fields) -> Fields:
    x, y = given.get("x"), given.get("y")
    if x is None and y is None:
        return {}
    return base.pixels(x if isinstance(x, list | tuple) else (x, y))


def _moved(earlier: list[Fields], given: Fields) -> Fields:
    by = base.pixels((given.get("xOffset") or 0, given.get("yOffset") or 0))
    for action in reversed(earlier):
        for prefix in ("to_", ""):
            if f"{prefix}x" in action:
                return {axis: action[prefix + axis] + by[axis] for axis in "xy"}
    raise BadInput("a relative move needs a moveTo before it, in the same reply")


def _presses(keys: Any) -> list[Fields]:
    listed = [keys] if isinstance(keys, str) else keys
    return [{"type": "key", "text": base.chord(key)} for key in listed]


def write(actions: Sequence[Fields], viewport: Viewport) -> str:
    lines = []
    for action in actions:
        held = action.get("modifiers") or ()
        lines += [_call("keyDown", key) for key in held]
        lines += _write(action)
        lines += [_call("keyUp", key) for key in reversed(held)]
    return "\n".join(("```python", *lines, "```"))


def _write(action: Fields) -> list[str]:
    place = [round(action[axis]) for axis in "xy" if axis in action]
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
            return [*move, _call("dragTo", round(action["to_x"]), round(action["to_y"]))]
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
