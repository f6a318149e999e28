"""Cua-Bench's actions. Each knows its form in the engine."""

from dataclasses import dataclass
from typing import Any, ClassVar


class Action:
    def for_engine(self) -> dict[str, Any]:
        raise NotImplementedError


@dataclass
class _Click(Action):
    x: float
    y: float
    how: ClassVar[dict[str, Any]] = {}

    def for_engine(self) -> dict[str, Any]:
        return {"type": "click", "x": round(self.x), "y": round(self.y), **self.how}


class ClickAction(_Click):
    pass


class RightClickAction(_Click):
    how: ClassVar[dict[str, Any]] = {"button": "right"}


class MiddleClickAction(_Click):
    how: ClassVar[dict[str, Any]] = {"button": "middle"}


class DoubleClickAction(_Click):
    how: ClassVar[dict[str, Any]] = {"clicks": 2}


@dataclass
class DragAction(Action):
    from_x: float
    from_y: float
    to_x: float
    to_y: float
    duration: float = 1.0

    def for_engine(self) -> dict[str, Any]:
        points = {"x": self.from_x, "y": self.from_y, "to_x": self.to_x, "to_y": self.to_y}
        return {"type": "drag", **{name: round(value) for name, value in points.items()}}


@dataclass
class MoveToAction(Action):
    x: float
    y: float
    duration: float = 0.0

    def for_engine(self) -> dict[str, Any]:
        return {"type": "move", "x": round(self.x), "y": round(self.y)}


@dataclass
class ScrollAction(Action):
    direction: str = "up"
    amount: int = 100

    def for_engine(self) -> dict[str, Any]:
        return {"type": "scroll", "dy": -self.amount if self.direction == "up" else self.amount}


@dataclass
class TypeAction(Action):
    text: str

    def for_engine(self) -> dict[str, Any]:
        return {"type": "type", "text": self.text}


@dataclass
class KeyAction(Action):
    key: str

    def for_engine(self) -> dict[str, Any]:
        return {"type": "key", "text": self.key}


@dataclass
class HotkeyAction(Action):
    keys: list[str]

    def for_engine(self) -> dict[str, Any]:
        return {"type": "key", "text": "+".join(self.keys)}


@dataclass
class WaitAction(Action):
    seconds: float = 1.0

    def for_engine(self) -> dict[str, Any]:
        return {"type": "wait", "seconds": self.seconds}


@dataclass
class DoneAction(Action):
    def for_engine(self) -> dict[str, Any]:
        return {"type": "done"}
