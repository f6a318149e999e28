"""The Gymnasium environment's actions, and what each does to a page."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from gymnasium import spaces
from playwright.sync_api import Page

from hub.errors import BadInput
from hub.tasks.spaces import Unicode

Button = Literal["left", "middle", "right"]

#: By type, the fields that it uses. A type's number is its place here.
TYPES = {
    "click": ("x", "y", "button", "clicks"),
    "move": ("x", "y"),
    "mouse_down": ("x", "y", "button"),
    "mouse_up": ("x", "y", "button"),
    "drag": ("x", "y", "to_x", "to_y"),
    "scroll": ("x", "y", "dx", "dy"),
    "type": ("text",),
    "key": ("text",),
    "done": (),
}
_FURTHEST_SCROLL = 5000
_LONGEST_TEXT = 10_000
# Drag libraries wait for a few moves before they take a press for a drag.
_DRAG_STEPS = 10


@dataclass(frozen=True, kw_only=True)
class Action:
    type: str
    x: float = 0
    y: float = 0
    to_x: float = 0
    to_y: float = 0
    dx: float = 0
    dy: float = 0
    button: Button = "left"
    clicks: int = 1
    text: str = ""

    def __str__(self) -> str:
        used = (f"{name}={getattr(self, name)!r}" for name in TYPES[self.type])
        return f"{self.type}({', '.join(used)})"

    def perform(self, page: Page) -> None:
        mouse = page.mouse
        if "x" in TYPES[self.type]:
            mouse.move(self.x, self.y, steps=_DRAG_STEPS if self.type == "move" else 1)
        match self.type:
            case "click":
                mouse.click(self.x, self.y, button=self.button, click_count=self.clicks)
            case "mouse_down":
                mouse.down(button=self.button)
            case "mouse_up":
                mouse.up(button=self.button)
            case "drag":
                mouse.down()
                mouse.move(self.to_x, self.to_y, steps=_DRAG_STEPS)
                mouse.up()
            case "scroll":
                mouse.wheel(self.dx, self.dy)
            case "type":
                page.keyboard.type(self.text)
            case "key":
                _press(page, self.text)


def action_space(width: int, height: int) -> spaces.Dict:
    def scroll() -> spaces.Space[Any]:
        return spaces.Discrete(2 * _FURTHEST_SCROLL + 1, start=-_FURTHEST_SCROLL)

    return spaces.Dict(
        type=spaces.Discrete(len(TYPES)),
        x=spaces.Discrete(width),
        y=spaces.Discrete(height),
        to_x=spaces.Discrete(width),
        to_y=spaces.Discrete(height),
        dx=scroll(),
        dy=scroll(),
        button=spaces.Discrete(len(get_args(Button))),
        clicks=spaces.Discrete(3, start=1),
        text=Unicode(_LONGEST_TEXT),
    )


def read_action(given: object) -> Action:
    """A sample of the space, or the fields that its type uses, with names for the numbers."""
    if not isinstance(given, Mapping) or "type" not in given:
        raise BadInput(f"the action is {given!r}: write it like {{'type': 'done'}}")
    if unknown := given.keys() - {field.name for field in fields(Action)}:
        raise BadInput(f"an action has no field {min(map(str, unknown))!r}")
    values: dict[str, Any] = {}
    for name, value in given.items():
        try:
            values[name] = _read_field(name, value)
        except (TypeError, ValueError, OverflowError):
            raise BadInput(f"the action's {name} cannot be {value!r}") from None
    optional = ("button", "clicks", "dx", "dy")
    if missing := [n for n in TYPES[values["type"]] if n not in values and n not in optional]:
        raise BadInput(f"the action {values['type']} needs {' and '.join(missing)}")
    return Action(**values)


def _read_field(name: str, value: Any) -> object:
    if name in ("type", "button"):
        names = tuple(TYPES) if name == "type" else get_args(Button)
        place = names.index(value) if isinstance(value, str) else range(len(names)).index(value)
        return names[place]
    if name == "text":
        if not isinstance(value, str):
            raise TypeError
        return str(value)
    return (1, 2, 3).index(value) + 1 if name == "clicks" else round(float(value))


def _press(page: Page, chord: str) -> None:
    """Playwright's own `press` leaves the modifiers down if it does not know the last key."""
    *modifiers, key = chord.removesuffix("+").split("+")
    key = key or chord[-1:]
    held = []
    try:
        for modifier in modifiers:
            page.keyboard.down(modifier)
            held.append(modifier)
        page.keyboard.press(key)
    finally:
        for modifier in reversed(held):
            page.keyboard.up(modifier)
