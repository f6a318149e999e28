"""Anthropic's computer use, in pixels: a message, its content, one block, or a block's input.

A block is of the one `computer` tool, which names an `action`, or of a tool for each verb.
"""

import json
from collections.abc import Sequence
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects import base, openai
from hub.tasks.engine.dialects.base import Fields, Viewport

#: The stop reasons of a reply that is whole.
FINISHED = (None, "end_turn", "tool_use", "stop_sequence")
#: Those by which the model's own reply came to nothing, and what it is told of each.
UNFINISHED = {
    "max_tokens": base.CUT_SHORT,
    "model_context_window_exceeded": base.CUT_SHORT,
    "refusal": base.REFUSAL,
    "schema_enforcement_failed": "the reply does not match its tool's schema",
    "pause_turn": "the reply was paused before its end",
}


def parse(reply: Any, viewport: Viewport) -> list[Fields]:
    reply = json.loads(reply) if isinstance(reply, str) else reply
    if isinstance(reply, dict) and (stop := reply.get("stop_reason")) not in FINISHED:
        raise BadInput(UNFINISHED.get(stop, f"the reply was stopped by {stop!a:.80}"))
    actions: list[Fields] = []
    said = []
    for block in reply.get("content", [reply]) if isinstance(reply, dict) else reply:
        if "action" in block:
            block = {"type": "tool_use", "name": "computer", "input": block}
        if block.get("type") == "text":
            said.append(block["text"])
        elif block.get("type", "tool_use") == "tool_use":
            name, given = verb(block), block["input"]
            own = _read(name, given)
            if own is None and block["name"] == "computer":
                base.unknown_action(name)
            actions += [base.stage_action(name, given)] if own is None else own
    # A model ends its task by speaking with no call.
    return actions or ([base.done("\n".join(said))] if said else [])


def verb(block: Fields) -> str:
    """What a `tool_use` block asks for, in either form."""
    return str(block["input"]["action"] if block["name"] == "computer" else block["name"])


def _read(name: str, given: Fields) -> list[Fields] | None:
    def place(field: str = "coordinate") -> Fields:
        return base.pixels(given[field]) if given.get(field) is not None else {}

    def held() -> Fields:
        return base.modifiers(given.get("text") or given.get("key"))

    match name:
        case _ if name in base.CLICKS:
            return [{"type": "click", **place(), **base.CLICKS[name], **held()}]
        case "mouse_move":
            return [{"type": "move", **base.pixels(given["coordinate"])}]
        case "left_click_drag":
            return base.drag([place("start_coordinate"), base.pixels(given["coordinate"])], held())
        case "left_mouse_down" | "left_mouse_up":
            return [{"type": name.removeprefix("left_"), **place()}]
        case "scroll":
            distance = base.number(given["scroll_amount"]) * base.NOTCH
            return [base.scroll_towards(given["scroll_direction"], distance) | place() | held()]
        case "type":
            return [{"type": "type", "text": given["text"]}]
        case "key":
            return base.repeated([{"type": "key", "text": given["text"]}], given.get("repeat") or 1)
        case "hold_key":
            keys = base.keys_of(given["text"])
            return [
                *({"type": "key_down", "text": key} for key in keys),
                {"type": "wait", "seconds": base.number(given["duration"])},
                *({"type": "key_up", "text": key} for key in reversed(keys)),
            ]
        case "wait":
            return [{"type": "wait", "seconds": base.number(given.get("duration", 1))}]
        case "screenshot" | "zoom" | "cursor_position":
            return [dict(base.LOOK)]
    return None


def write(actions: Sequence[Fields], viewport: Viewport) -> str:
    blocks: list[Fields] = []
    for action in actions:
        if action["type"] == "done" and len(actions) == 1:
            blocks.append({"type": "text", "text": action.get("text") or ""})
        elif own := _write(action):
            blocks += [{"type": "tool_use", "name": "computer", "input": given} for given in own]
        else:
            given = base.stage_arguments(action)
            blocks.append({"type": "tool_use", "name": action["type"], "input": given})
    return json.dumps(blocks, ensure_ascii=False)


def _write(action: Fields) -> list[Fields]:
    def point(prefix: str = "") -> list[int]:
        return [round(action[prefix + axis]) for axis in "xy"]

    place = {"coordinate": point()} if "x" in action else {}
    held = {"text": base.chord(action["modifiers"])} if action.get("modifiers") else {}
    move = [{"action": "mouse_move", **place}] if place else []
    match action["type"]:
        case "click":
            return [{"action": base.click_name(action), **place, **held}]
        case "move" if not held:
            return move
        case "mouse_down" | "mouse_up" if not held and action.get("button", "left") == "left":
            return [*move, {"action": f"left_{action['type']}"}]
        case "drag":
            start = {"start_coordinate": point()} if place else {}
            return [{"action": "left_click_drag", **start, "coordinate": point("to_"), **held}]
        case "scroll":
            return [
                {"action": "scroll", "scroll_direction": way, "scroll_amount": base.notches(far)}
                | place
                | held
                for way, far in base.scroll_legs(action)
            ]
        case "type" | "key":
            return [{"action": action["type"], "text": action["text"]}]
        case "wait":
            return [{"action": "wait", "duration": action.get("seconds", 1)}]
    return []


DIALECT = base.Dialect(prompt=openai.prompt, parse=parse, write=write, api="messages")
