"""What a dialect is, and the parts that several are made from."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, Self

from hub.errors import BadInput
from hub.tasks.engine.actions import TYPES

#: An action as the engine takes it, such as {"type": "click", "x": 1, "y": 2}.
Fields = dict[str, Any]
Viewport = tuple[int, int]
#: A stage's own actions by name, each with a `description` and JSON Schema `parameters`.
Tools = Mapping[str, Mapping[str, Any]]

MOST_ACTIONS = 100
#: How far Chromium on Linux scrolls for one notch of a mouse wheel, in pixels.
NOTCH = 120
#: What a call that only asks for a screenshot comes to.
LOOK = {"type": "wait", "seconds": 0}
#: The fields of each kind of click, by the name that Qwen and Anthropic both give it.
CLICKS: dict[str, Fields] = {
    "left_click": {},
    "right_click": {"button": "right"},
    "middle_click": {"button": "middle"},
    "double_click": {"clicks": 2},
    "triple_click": {"clicks": 3},
}
#: Why a reply is not run, whatever calls it holds.
CUT_SHORT = "the reply was cut short by the limit on its tokens"
REFUSAL = "the reply is a refusal"

_PATCH, _MOST_PATCHES = 28, 16384
_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_BLANK_KEYS = {" ": "space", "\n": "enter", "\t": "tab"}


@dataclass(frozen=True, kw_only=True)
class Dialect:
    #: The system prompt.
    prompt: Callable[[Viewport, Tools], str]
    parse: Callable[[Any, Viewport], list[Fields]]
    write: Callable[[Sequence[Fields], Viewport], str]
    #: The API that its models are asked through. "chat" is OpenAI's Chat Completions.
    api: Literal["chat", "responses", "messages"] = "chat"
    #: How a reply gives its reasons, ahead of its action.
    thought: str = ""
    #: Whether its models say when they have finished, or leave the end to the task.
    stops: bool = True


@dataclass(frozen=True)
class Grid:
    """A model's coordinates, which run from 0 to `size` across the viewport."""

    viewport: Viewport
    size: tuple[int, int] = (1000, 1000)

    @classmethod
    def resized(cls, viewport: Viewport, fewest_patches: int) -> Self:
        """Qwen2.5-VL sees an image whose sides are whole patches, within limits on their number."""
        across, down = (max(1, round(side / _PATCH)) for side in viewport)
        if not fewest_patches <= across * down <= _MOST_PATCHES:
            grow = across * down < fewest_patches
            patches, whole = (fewest_patches, math.ceil) if grow else (_MOST_PATCHES, math.floor)
            scale = math.sqrt(patches / math.prod(viewport))
            across, down = (whole(side * scale) for side in viewport)
        return cls(viewport, (across * _PATCH, down * _PATCH))

    def pixels(self, point: Any) -> Fields:
        x, y = map(number, point)
        if not (0 <= x <= self.size[0] and 0 <= y <= self.size[1]):
            raise BadInput(f"({x:g}, {y:g}) is off the screen, which ends at {self.size}")
        x, y = (
            min(round(value * side / size), side - 1)
            for value, side, size in zip((x, y), self.viewport, self.size, strict=True)
        )
        return {"x": x, "y": y}

    def point(self, action: Fields, prefix: str = "") -> list[int]:
        sides = zip("xy", self.viewport, self.size, strict=True)
        return [round(action[prefix + axis] * size / side) for axis, side, size in sides]


def number(value: Any) -> float:
    if isinstance(value, bool):
        raise TypeError(f"{value} is not a number")
    return float(value)


def pixels(point: Any) -> Fields:
    x, y = point
    return {"x": round(number(x)), "y": round(number(y))}


def drag(path: Sequence[Fields], held: Fields | None = None) -> list[Fields]:
    """Through each point of the path. An empty first point is the pointer's place."""
    if len(path) < 2:
        raise BadInput("a drag needs two points or more")
    start, *between, end = path
    held = held or {}
    if not between:
        return [{"type": "drag", **start, "to_x": end["x"], "to_y": end["y"], **held}]
    moves = [{"type": "move", **point, **held} for point in (*between, end)]
    return [{"type": "mouse_down", **start, **held}, *moves, {"type": "mouse_up", **held}]


def scroll_towards(direction: str, distance: float) -> Fields:
    if direction.lower() not in _DIRECTIONS:
        raise BadInput(f"a scroll goes up, down, left or right, not {direction!r}")
    dx, dy = _DIRECTIONS[direction.lower()]
    return {"type": "scroll", "dx": round(dx * distance), "dy": round(dy * distance)}


def scroll_legs(action: Fields) -> list[tuple[str, float]]:
    """The direction and distance along each axis, for dialects that scroll along one at a time."""
    dx, dy = action.get("dx", 0), action.get("dy", 0)
    legs = [("down" if dy > 0 else "up", abs(dy)), ("right" if dx > 0 else "left", abs(dx))]
    return [leg for leg in legs if leg[1]] or [("down", 0)]


def notches(distance: float) -> int:
    return max(1, round(distance / NOTCH)) if distance else 0


def chord(keys: Any) -> str:
    """A list of key names as the engine writes them: "ctrl+a"."""
    keys = [keys] if isinstance(keys, str) else keys
    return "+".join(_BLANK_KEYS.get(key, key) for key in keys)


def presses(keys: Any) -> list[Fields]:
    """One key after another."""
    listed = [keys] if isinstance(keys, str) else keys
    return [{"type": "key", "text": chord(key)} for key in listed]


def keys_of(text: str) -> list[str]:
    """The reverse of `chord`. A plus sign may itself be the last key."""
    return [key.strip() for key in re.split(r"(?<=[^+])\+", text)]


def modifiers(keys: Any) -> Fields:
    return {"modifiers": keys_of(chord(keys))} if keys else {}


def unescaped(text: str) -> str:
    """As a Python string reads, for the escapes that models write. Other backslashes stay."""
    return re.sub(r"""\\([n'"\\])""", lambda found: found[1].replace("n", "\n"), text)


def repeated(actions: list[Fields], times: Any) -> list[Fields]:
    if not 0 <= len(actions) * int(times) <= MOST_ACTIONS:
        raise BadInput(f"a key can be repeated up to {MOST_ACTIONS} times")
    return [dict(action) for _ in range(int(times)) for action in actions]


def done(answer: Any = None) -> Fields:
    return {"type": "done", "text": str(answer)} if answer not in (None, "") else {"type": "done"}


def click_name(action: Fields) -> str:
    usual = {"button": "left", "clicks": 1}
    for name, fields in CLICKS.items():
        if all(action.get(key, usual[key]) == value for key, value in (usual | fields).items()):
            return name
    cannot_write(action)


def stage_action(name: str, arguments: Mapping[str, Any]) -> Fields:
    """A call that is not the dialect's. The engine refuses it unless the stage has such a tool."""
    if not isinstance(name, str) or name in TYPES:
        unknown_action(name)
    return {**arguments, "type": name}


def stage_arguments(action: Fields) -> Fields:
    """The reverse of `stage_action`."""
    if action["type"] in TYPES:
        cannot_write(action)
    return {name: value for name, value in action.items() if name != "type"}


def describe_tools(tools: Tools, form: str) -> str:
    """A paragraph for a prompt. `form` shows how the dialect calls one."""
    if not tools:
        return ""
    listed = "\n".join(json.dumps({"name": name, **tool}) for name, tool in tools.items())
    return f"\n\nThis task has more actions, each written as {form}:\n{listed}"


def unknown_action(name: object) -> NoReturn:
    raise BadInput(f"there is no action {name!a:.80}")


def cannot_write(action: Fields) -> NoReturn:
    raise BadInput(f"this dialect has no way to write {json.dumps(action):.200}")
