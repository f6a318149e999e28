"""Qwen's `computer_use` tool, from 0 to 1000: JSON in Qwen3-VL, and XML in Qwen3.5.

Both dialects read both forms. They differ in the form that they ask for and write.
UI-Mate writes the XML form, with some verbs of its own.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects import base, chat
from hub.tasks.engine.dialects.base import Fields, Grid, Tools, Viewport

_TOOL = "computer_use"
# Harnesses give `pixels` to pyautogui as wheel notches, so models write -5 as well as -600.
_MOST_NOTCHES = 20
_ACTIONS = {
    ", ".join(base.CLICKS): "click at `coordinate`, holding any keys in `text`",
    "mouse_move": "move the pointer to `coordinate`",
    "left_click_drag": "drag from the pointer to `coordinate`",
    "left_mouse_down, left_mouse_up": "press or release the left button",
    "scroll, hscroll": "scroll by `pixels` at `coordinate`; positive is up, or right",
    "type": "type `text`",
    "key": "press `keys` together",
    "key_down, key_up": "hold or release `keys`",
    "wait": "wait for `time` seconds",
    "answer": "end the task with `text` as the answer to its question",
    "terminate": "end the task with a `status`",
}
_SCHEMA = {
    "description": "Use the mouse and keyboard of a web browser. The screen is 1000x1000.",
    "parameters": {
        "type": "object",
        "properties": {
            "action": {
                "type": "string",
                "enum": ", ".join(_ACTIONS).split(", "),
                "description": "\n".join(f"* {name}: {use}." for name, use in _ACTIONS.items()),
            },
            "coordinate": {"type": "array", "description": "[x, y], from the top left."},
            "text": {"type": "string"},
            "keys": {"type": "array"},
            "pixels": {"type": "number"},
            "time": {"type": "number"},
            "status": {"type": "string", "enum": ["success", "failure"]},
        },
        "required": ["action"],
    },
}
_PROMPT = """\
You operate a web browser to carry out the user's task. Each turn you are shown its screen.

# Tools

<tools>
{tools}
</tools>

Each turn, write "Action:" and one sentence on what you will do. Then call a function, like this:
{example}"""
_UI_MATE_VERBS = {
    "drag": "left_click_drag",
    "hotkey": "key",
    "finished": "terminate",
    "call_user": "answer",
}

Form = Callable[[str, Fields], str]


def prompt(form: Form, viewport: Viewport, tools: Tools) -> str:
    listed = (
        json.dumps({"type": "function", "function": {"name": name, **tool}})
        for name, tool in {_TOOL: _SCHEMA, **tools}.items()
    )
    example = form(_TOOL, {"action": "left_click", "coordinate": [500, 250]})
    return _PROMPT.format(tools="\n".join(listed), example=example)


def parse(reply: Any, viewport: Viewport) -> list[Fields]:
    text = chat.spoken(reply)
    calls = list(_calls(text))
    if not calls:
        raise BadInput("the reply has no <tool_call>")
    actions = []
    for name, given in calls:
        if name in (_TOOL, "computer"):
            # Only UI-Mate opens with this tag, and it writes a line break as an escape.
            if text.startswith("<action>") and "<function=" in text and "text" in given:
                given["text"] = base.unescaped(given["text"])
            actions += _read(given, Grid(viewport))
        else:
            actions.append(base.stage_action(name, given))
    return actions


def _calls(text: str) -> Iterator[tuple[str, Fields]]:
    opening, end = re.compile(r"<tool_call>\s*(?=\{)|<function=([\w.-]+)>"), 0
    while found := opening.search(text, end):
        if found[1]:
            given, end = _xml_parameters(text, found.end())
            yield found[1], given
        else:
            call, end = json.JSONDecoder(strict=False).raw_decode(text, found.end())
            yield _json_call(call)


def _json_call(call: Fields) -> tuple[str, Fields]:
    given = call["arguments"]
    return call["name"], json.loads(given) if isinstance(given, str) else given


def _xml_parameters(text: str, start: int) -> tuple[Fields, int]:
    """Every value is text. Only the line breaks that frame it are taken off."""
    parameter = re.compile(r"\s*<parameter=(\w+)>\n?(.*?)\n?</parameter>", re.S)
    given = {}
    while found := parameter.match(text, start):
        given[found[1]], start = found[2], found.end()
    if not re.compile(r"\s*</function>").match(text, start):
        raise BadInput("the reply's <function> is not closed")
    return given, start


def _listed(value: Any) -> Any:
    """A list, which the XML form holds as text."""
    if isinstance(value, str) and len(value.strip()) > 1 and value.lstrip()[0] in "[(":
        inside = value.strip()[1:-1]
        try:
            return json.loads(f"[{inside}]")
        except ValueError:
            return [item.strip(" '") for item in inside.split(",")]
    return value.strip() if isinstance(value, str) else value


def _read(given: Fields, grid: Grid) -> list[Fields]:
    def point(name: str) -> Fields:
        value = _listed(given.get(name))
        return grid.pixels(value.split(",") if isinstance(value, str) else value) if value else {}

    name, place = given["action"].strip(), point("coordinate")
    name = _UI_MATE_VERBS.get(name, name)
    match name:
        case _ if name in base.CLICKS or name == "click":
            held = base.modifiers(_listed(given.get("text")))
            return [{"type": "click", **place, **base.CLICKS.get(name, {}), **held}]
        case "mouse_move" | "left_click_drag" if not place:
            raise KeyError("coordinate")
        case "mouse_move":
            return [{"type": "move", **place}]
        case "left_click_drag":
            return base.drag([point("start_coordinate"), place])
        case "left_mouse_down" | "left_mouse_up":
            return [{"type": name.removeprefix("left_"), **place}]
        case "scroll" | "hscroll":
            amount = base.number(given["pixels"])
            distance = amount * base.NOTCH if abs(amount) <= _MOST_NOTCHES else amount
            sideways = name == "hscroll" or _listed(given.get("direction")) == "horizontal"
            scroll = base.scroll_towards("right" if sideways else "up", distance)
            return [scroll | place | base.modifiers(_listed(given.get("text")))]
        case "type":
            return [{"type": "type", "text": given["text"]}]
        case "key":
            return [{"type": "key", "text": base.chord(_listed(given["keys"]))}]
        case "press":
            return base.presses(_listed(given["keys"]))
        case "key_down" | "key_up":
            keys = base.keys_of(base.chord(_listed(given["keys"])))
            return [{"type": name, "text": key} for key in keys]
        case "wait":
            return [{"type": "wait", "seconds": base.number(given.get("time", 1))}]
        case "screenshot":
            return [dict(base.LOOK)]
        case "terminate" if given.get("status", "").strip().lower() in ("failure", "fail"):
            return [{"type": "fail"}]
        case "terminate" | "answer":
            return [base.done(given.get("text"))]
    base.unknown_action(name)


def write(form: Form, actions: Sequence[Fields], viewport: Viewport) -> str:
    calls = []
    for action in actions:
        own = _write(action, Grid(viewport))
        calls += [form(_TOOL, given) for given in own]
        if not own:
            calls.append(form(action["type"], base.stage_arguments(action)))
    return "\n".join(calls)


def _write(action: Fields, grid: Grid) -> list[Fields]:
    place = {"coordinate": grid.point(action)} if "x" in action else {}
    held = {"text": base.chord(action["modifiers"])} if action.get("modifiers") else {}
    move = [{"action": "mouse_move", **place}] if place else []
    match action["type"]:
        case "click":
            return [{"action": base.click_name(action), **place, **held}]
        case "scroll":
            return [
                {
                    "action": "scroll" if direction in ("up", "down") else "hscroll",
                    "pixels": max(round(distance), _MOST_NOTCHES + 1 if distance else 0)
                    * (1 if direction in ("up", "right") else -1),
                    **place,
                    **held,
                }
                for direction, distance in base.scroll_legs(action)
            ]
        case _ if held or action.get("button", "left") != "left":
            base.cannot_write(action)
        case "move":
            return move
        case "drag":
            return [*move, {"action": "left_click_drag", "coordinate": grid.point(action, "to_")}]
        case "mouse_down" | "mouse_up":
            return [{"action": f"left_{action['type']}", **place}]
        case "type":
            return [{"action": "type", "text": action["text"]}]
        case "key" | "key_down" | "key_up":
            return [{"action": action["type"], "keys": base.keys_of(action["text"])}]
        case "wait":
            return [{"action": "wait", "time": action.get("seconds", 1)}]
        case "done" if action.get("text"):
            return [{"action": "answer", "text": action["text"]}]
        case "done":
            return [{"action": "terminate", "status": "success"}]
        case "fail":
            return [{"action": "terminate", "status": "failure"}]
    return []


def _as_json(name: str, given: Fields) -> str:
    call = json.dumps({"name": name, "arguments": given}, ensure_ascii=False)
    return f"<tool_call>\n{call}\n</tool_call>"


def _as_xml(name: str, given: Fields) -> str:
    texts = {
        key: each if isinstance(each, str) else json.dumps(each) for key, each in given.items()
    }
    parameters = "".join(f"<parameter={k}>\n{text}\n</parameter>\n" for k, text in texts.items())
    return f"<tool_call>\n<function={name}>\n{parameters}</function>\n</tool_call>"


JSON_DIALECT, XML_DIALECT = (
    base.Dialect(
        prompt=partial(prompt, form),
        parse=parse,
        write=partial(write, form),
        thought="Action: {}\n",
    )
    for form in (_as_json, _as_xml)
)
