"""The nine actions of `CuaHubTask-v0`, for which a malformed one raises."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from hub.errors import BadInput
from hub.tasks.engine import actions
from hub.tasks.engine.actions import Button, read_field, written

if TYPE_CHECKING:
    from playwright.sync_api import Page

#: By type, the fields that it uses. A type's number is its place here.
TYPES = {
    kind: tuple(name for name in used if name != "modifiers" and kind != "done")
    for kind, used in list(actions.TYPES.items())[:9]
}
_OPTIONAL = ("button", "clicks", "dx", "dy")


@dataclass(frozen=True, kw_only=True)
class FirstAction:
    type: str
    x: float = 0
    y: float = 0
    to_x: float = 0
    to_y: float = 0
    dx: float = 0
    dy: float = 0
    button: Button = "left"
    clicks: int = 1
    #: Also the answer to a prompt that the action opens.
    text: str = ""

    def __str__(self) -> str:
        return written(self.as_dict())

    def as_dict(self) -> dict[str, Any]:
        return {"type": self.type} | {name: getattr(self, name) for name in TYPES[self.type]}

    def perform(self, page: "Page") -> None:
        """Do it to a page of Playwright's."""
        mouse = page.mouse
        if "x" in TYPES[self.type]:
            mouse.move(self.x, self.y, steps=10 if self.type == "move" else 1)
        match self.type:
            case "click":
                mouse.click(self.x, self.y, button=self.button, click_count=self.clicks)
            case "mouse_down" | "mouse_up":
                getattr(mouse, self.type.removeprefix("mouse_"))(button=self.button)
            case "drag":
                mouse.down()
                mouse.move(self.to_x, self.to_y, steps=10)
                mouse.up()
            case "scroll":
                mouse.wheel(self.dx, self.dy)
            case "type":
                page.keyboard.type(self.text)
            case "key":
                page.keyboard.press(self.text)


def read_action(given: object) -> FirstAction:
    """A sample of the space, or the fields that its type uses, with names for the numbers."""
    if not isinstance(given, Mapping) or "type" not in given:
        raise BadInput(f"the action is {given!r}: write it like {{'type': 'done'}}")
    if unknown := given.keys() - {field.name for field in fields(FirstAction)}:
        raise BadInput(f"an action has no field {min(map(str, unknown))!r}")
    values = {name: read_field(name, value) for name, value in given.items()}
    if values["type"] not in TYPES:
        raise BadInput(f"the action's type cannot be {given['type']!r}")
    if missing := [n for n in TYPES[values["type"]] if n not in values and n not in _OPTIONAL]:
        raise BadInput(f"the action {values['type']} needs {' and '.join(missing)}")
    return FirstAction(**values)
