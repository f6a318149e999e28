"""What an agent can do in a step, and reading that from what a policy gave.

read_action({"type": "click", "x": 120, "y": 80, "modifiers": ["shift"]})
"""

import json
import math
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from hub.browser.keys import MODIFIERS, key_named, read_chord
from hub.errors import BadInput

Button = Literal["left", "middle", "right"]

#: By type, the fields that it uses. A type's number is its place here.
TYPES = {
    "click": ("x", "y", "button", "clicks", "modifiers"),
    "move": ("x", "y", "modifiers"),
    "mouse_down": ("x", "y", "button", "modifiers"),
    "mouse_up": ("x", "y", "button", "modifiers"),
    "drag": ("x", "y", "to_x", "to_y", "modifiers"),
    "scroll": ("x", "y", "dx", "dy", "modifiers"),
    "type": ("text",),
    "key": ("text",),
    "done": ("text",),
    "wait": ("seconds",),
    "key_down": ("text",),
    "key_up": ("text",),
    "fail": ("text",),
}
ENDINGS = ("done", "fail")
LONGEST_TEXT = 10_000
LONGEST_WAIT = 600
_FIELDS = {"type", *(name for used in TYPES.values() for name in used)}
_KEYS = ("key", "key_down", "key_up")
_REQUIRED = {"drag": ("to_x", "to_y"), "type": ("text",)} | dict.fromkeys(_KEYS, ("text",))
_MOST_ACTIONS = 100
_FURTHEST = 10**7


@dataclass(frozen=True, kw_only=True)
class Action:
    type: str
    #: With None, the pointer stays where it is.
    x: int | None = None
    y: int | None = None
    to_x: int = 0
    to_y: int = 0
    dx: int = 0
    dy: int = 0
    button: Button = "left"
    clicks: int = 1
    modifiers: tuple[str, ...] = ()
    text: str = ""
    #: With None, one tick.
    seconds: float | None = None
    #: These two are not a policy's to give: joining.py works them out from the rest of a step.
    runs_on: bool = False
    earlier_clicks: int = 0

    def as_dict(self) -> dict[str, Any]:
        """As `read_action` takes it, with no field that is optional and has its default."""
        given = {
            name: list(value) if name == "modifiers" else value
            for name in TYPES[self.type]
            if (value := getattr(self, name)) != getattr(Action, name)
            or name in _REQUIRED.get(self.type, ())
        }
        return {"type": self.type, **given}


#: One of the browser's, or the fields of one that a stage carries out.
AnyAction = Action | dict[str, Any]


def fields_of(action: AnyAction) -> dict[str, Any]:
    return action if isinstance(action, dict) else action.as_dict()


def as_json(value: Any) -> str:
    return json.dumps(value, default=str, skipkeys=True)


def read_step(
    given: Any, viewport: tuple[int, int], own_types: Collection[str], *, has_screen: bool
) -> list[AnyAction]:
    """All are read before any is done, so that a malformed step changes nothing."""
    listed = list(given) if isinstance(given, list | tuple) else [given]
    if not 0 < len(listed) <= _MOST_ACTIONS:
        raise BadInput(f"a step has from 1 to {_MOST_ACTIONS} actions, not {len(listed)}")
    read: list[AnyAction] = []
    for each in listed:
        kind = each.get("type") if isinstance(each, Mapping) else None
        if isinstance(kind, str) and kind in own_types:
            read.append(json.loads(as_json(dict(each))))
            continue
        read.append(action := each if isinstance(each, Action) else read_action(each, viewport))
        if not has_screen and action.type not in (*ENDINGS, "wait"):
            raise BadInput(f"this rollout has no screen, so it cannot {action.type}")
    waited = sum(each.seconds or 0 for each in read if isinstance(each, Action))
    if waited > LONGEST_WAIT:
        raise BadInput(f"a step's waits last up to {LONGEST_WAIT} seconds in all, not {waited:g}")
    return read


def written(action: Mapping[str, Any]) -> str:
    """For a person to read: `click(x=120, y=80)`."""
    used = (f"{name}={value!r}" for name, value in action.items() if name != "type")
    return f"{action['type']}({', '.join(used)})"


def read_action(given: object, viewport: tuple[int, int] | None = None) -> Action:
    """A sample of the Gymnasium space, or the fields that its type uses, with names for numbers."""
    if not isinstance(given, Mapping) or "type" not in given:
        raise BadInput(f"the action is {given!r:.200}: write it like {{'type': 'done'}}")
    if unknown := given.keys() - _FIELDS:
        raise BadInput(f"an action has no field {min(map(str, unknown))!r:.200}")
    kind = read_field("type", given["type"])
    values = {n: read_field(n, given[n]) for n in TYPES[kind] if given.get(n) is not None}
    needed = [*_REQUIRED.get(kind, ()), *("xy" if "x" in values or "y" in values else "")]
    if missing := [name for name in needed if name not in values]:
        raise BadInput(f"the action {kind} needs {' and '.join(missing)}")
    action = Action(type=kind, **values)
    _check_text(action)
    for across, down in (("x", "y"), ("to_x", "to_y")):
        if viewport and across in values:
            point, (width, height) = (values[across], values[down]), viewport
            if not (0 <= point[0] < width and 0 <= point[1] < height):
                raise BadInput(f"the point {point} is off the screen, which is {width}x{height}")
    return action


def read_field(name: str, value: Any) -> Any:
    try:
        if name in ("type", "button"):
            names = tuple(TYPES) if name == "type" else get_args(Button)
            return names[(names if isinstance(value, str) else range(len(names))).index(value)]
        if name == "text":
            return str.__str__(value)
        if name == "clicks":
            return (1, 2, 3).index(value) + 1
        if name == "modifiers":
            return _read_modifiers(value)
        number = float(value)
        if name == "seconds" and not 0 <= number <= LONGEST_WAIT:
            raise BadInput(f"a wait lasts from 0 to {LONGEST_WAIT} seconds, not {number:g}")
        if math.isfinite(number):
            return number if name == "seconds" else max(-_FURTHEST, min(round(number), _FURTHEST))
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadInput(f"the action's {name} cannot be {value!r:.200}")


def _read_modifiers(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        keys = read_chord(value) if value else []
    elif all(isinstance(each, str) for each in value):
        keys = [key_named(each) for each in value]
    else:
        keys = [key_named(name) for name, bit in zip(MODIFIERS, value, strict=True) if bit]
    if any(key.name not in MODIFIERS for key in keys):
        raise ValueError
    return tuple(dict.fromkeys(key.name for key in keys))


def _check_text(action: Action) -> None:
    if action.type in ENDINGS:
        return
    if len(action.text) > LONGEST_TEXT:
        raise BadInput(f"the action's text is over {LONGEST_TEXT:,} characters long")
    if action.type in _KEYS:
        read_chord(action.text)
    for character in action.text:
        if character not in "\n\r\t" and unicodedata.category(character) in ("Cc", "Cs"):
            raise BadInput(f"no keyboard types the character {character!a}")
