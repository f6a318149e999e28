"""LatentGUIWorld's dialect: thinking, then one mouse action as JSON, from 0 to 1000."""

import json
import re
from collections.abc import Sequence
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects import base, chat
from hub.tasks.engine.dialects.base import Fields, Grid, Tools, Viewport

_PROMPT = """\
You use a mouse to carry out the user's task. Each turn you are shown the screen. It may not \
respond as you expect, so watch what each move does, and correct for it.

Think inside <think></think>, then give exactly one of these:
{"action": {"kind": "move_to", "x": 500, "y": 250}}
{"action": {"kind": "mouse_down"}}
{"action": {"kind": "mouse_up"}}
{"action": {"kind": "left_click"}}
{"action": {"kind": "click", "points": [[500, 250]]}}
{"action": {"kind": "drag", "points": [[500, 250], [700, 400]]}}

Coordinates are integers from 0 to 1000, from the top left. mouse_down, mouse_up and left_click \
act where the pointer is."""


def prompt(viewport: Viewport, tools: Tools) -> str:
    form = '{"action": {"kind": "name", "parameter": "value"}}'
    return _PROMPT + base.describe_tools(tools, form)


def parse(reply: Any, viewport: Viewport) -> list[Fields]:
    if not (isinstance(reply, dict) and "action" in reply):
        text = chat.spoken(reply)
        if not (found := re.search(r'\{\s*"action"', text)):
            raise BadInput('the reply has no {"action": …} after its thinking')
        reply, _ = json.JSONDecoder().raw_decode(text, found.start())
    given, grid = dict(reply["action"]), Grid(viewport)
    match kind := given.pop("kind"):
        case "move_to":
            return [{"type": "move", **grid.pixels((given["x"], given["y"]))}]
        case "mouse_down" | "mouse_up" | "left_click":
            if given.get("x") is not None or given.get("points"):
                raise BadInput(f"{kind} acts where the pointer is, and takes no point")
            return [{"type": kind.removeprefix("left_")}]
        case "click":
            [point] = given["points"]
            return [{"type": "click", **grid.pixels(point)}]
        case "drag":
            return base.drag([grid.pixels(point) for point in given["points"]])
        case "done":
            return [base.done(given.get("answer"))]
    return [base.stage_action(kind, given)]


def write(actions: Sequence[Fields], viewport: Viewport) -> str:
    if len(actions) != 1:
        raise BadInput(f"this dialect has one action in a turn, not {len(actions)}")
    return json.dumps({"action": _write(actions[0], Grid(viewport))}, ensure_ascii=False)


def _write(action: Fields, grid: Grid) -> Fields:
    point = grid.point(action) if "x" in action else None
    match action["type"]:
        case _ if action.get("modifiers") or base.click_name(action) != "left_click":
            base.cannot_write(action)
        case "move" if point:
            return {"kind": "move_to", "x": point[0], "y": point[1]}
        case "mouse_down" | "mouse_up" if not point:
            return {"kind": action["type"]}
        case "click":
            return {"kind": "click", "points": [point]} if point else {"kind": "left_click"}
        case "drag" if point:
            return {"kind": "drag", "points": [point, grid.point(action, "to_")]}
        case "done":
            return {"kind": "done"} | ({"answer": action["text"]} if action.get("text") else {})
    return {"kind": action["type"], **base.stage_arguments(action)}


DIALECT = base.Dialect(
    prompt=prompt, parse=parse, write=write, thought="<think>{}</think>", stops=False
)
