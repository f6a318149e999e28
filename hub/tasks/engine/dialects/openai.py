"""OpenAI's computer tool, in pixels: a response, its output, one item of that, or one action."""

import json
from collections.abc import Sequence
from typing import Any

from hub.errors import BadInput
from hub.tasks.engine.dialects import base
from hub.tasks.engine.dialects.base import Fields, Tools, Viewport

_PROMPT = """\
You operate a web browser to carry out the user's task, which is already open on its \
{}x{} screen. Nobody will answer questions or confirm steps, so go on until the task is \
finished. Then reply with no tool call, and with the answer if the task asked a question."""

_WAIT_SECONDS = 2
_HISTORY_KEYS = {"back": "alt+left", "forward": "alt+right"}


def prompt(viewport: Viewport, tools: Tools) -> str:
    """The API's own `tools` parameter describes the tools."""
    return _PROMPT.format(*viewport)


def parse(reply: Any, viewport: Viewport) -> list[Fields]:
    reply = json.loads(reply) if isinstance(reply, str) else reply
    if isinstance(reply, dict) and reply.get("status") == "incomplete":
        filtered = (reply.get("incomplete_details") or {}).get("reason") == "content_filter"
        raise BadInput(base.REFUSAL if filtered else base.CUT_SHORT)
    actions: list[Fields] = []
    said: list[str] = []
    for item in reply.get("output", [reply]) if isinstance(reply, dict) else reply:
        match item["type"]:
            case "computer_call":
                for action in item.get("actions") or [item["action"]]:
                    actions += _read(action)
            case "function_call":
                actions.append(base.stage_action(item["name"], json.loads(item["arguments"])))
            case "message" if any(part.get("type") == "refusal" for part in item["content"]):
                raise BadInput(base.REFUSAL)
            case "message" if item.get("phase") != "commentary":
                said += [part.get("text") or "" for part in item["content"]]
            case "message" | "reasoning":
                pass
            case _:
                actions += _read(item)
    # A model ends its task by speaking with no call.
    return actions or ([base.done("\n".join(said))] if said else [])


def _read(action: Fields) -> list[Fields]:
    def place(point: Fields = action) -> Fields:
        return base.pixels((point["x"], point["y"]))

    held = base.modifiers(action.get("keys"))
    match action["type"]:
        case "click" if action.get("button") in _HISTORY_KEYS:
            return [{"type": "key", "text": _HISTORY_KEYS[action["button"]]}]
        case "click":
            button = action.get("button", "left").replace("wheel", "middle")
            other = {} if button == "left" else {"button": button}
            return [{"type": "click", **place(), **other, **held}]
        case "double_click":
            return [{"type": "click", **place(), "clicks": 2, **held}]
        case "move":
            return [{"type": "move", **place(), **held}]
        case "drag":
            return base.drag([place(point) for point in action["path"]], held)
        case "scroll":
            by = {f"d{axis}": round(base.number(action.get(f"scroll_{axis}", 0))) for axis in "xy"}
            return [{"type": "scroll", **by, **place(), **held}]
        case "type":
            return [{"type": "type", "text": action["text"]}]
        case "keypress":
            # The model writes every key in capitals, and means no Shift by it.
            return [{"type": "key", "text": base.chord(action["keys"]).lower()}]
        case "wait":
            return [{"type": "wait", "seconds": _WAIT_SECONDS}]
        case "screenshot":
            return [dict(base.LOOK)]
    base.unknown_action(action["type"])


def write(actions: Sequence[Fields], viewport: Viewport) -> str:
    items: list[Fields] = []
    for action in actions:
        if action["type"] == "done" and len(actions) == 1:
            text = {"type": "output_text", "text": action.get("text") or ""}
            items.append({"type": "message", "role": "assistant", "content": [text]})
        elif not (own := _write(action)):
            arguments = json.dumps(base.stage_arguments(action), ensure_ascii=False)
            items.append({"type": "function_call", "name": action["type"], "arguments": arguments})
        elif items and items[-1]["type"] == "computer_call":
            items[-1]["actions"].append(own)
        else:
            items.append({"type": "computer_call", "actions": [own]})
    return json.dumps(items, ensure_ascii=False)


def _write(action: Fields) -> Fields | None:
    place = base.pixels((action["x"], action["y"])) if "x" in action else {}
    held = {"keys": action["modifiers"]} if action.get("modifiers") else {}
    match action["type"]:
        case "click" if place and action.get("clicks", 1) == 1:
            button = action.get("button", "left").replace("middle", "wheel")
            return {"type": "click", "button": button, **place, **held}
        case "click" if place and base.click_name(action) == "double_click":
            return {"type": "double_click", **place, **held}
        case "move" if place:
            return {"type": "move", **place, **held}
        case "drag" if place:
            end = base.pixels((action["to_x"], action["to_y"]))
            return {"type": "drag", "path": [place, end], **held}
        case "scroll" if place:
            by = {f"scroll_{axis}": round(action.get(f"d{axis}", 0)) for axis in "xy"}
            return {"type": "scroll", **place, **by, **held}
        case "type":
            return {"type": "type", "text": action["text"]}
        case "key":
            return {"type": "keypress", "keys": base.keys_of(action["text"].upper())}
        case "wait":
            return {"type": "wait" if action.get("seconds", 1) else "screenshot"}
    return None


DIALECT = base.Dialect(prompt=prompt, parse=parse, write=write, api="responses")
