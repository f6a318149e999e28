"""A scripted player's mouse: it sees what each move did, and learns how the screen answers."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

from hub.tasks.formats.latent.worlds import CENTRE, HEIGHT, TURNS, WIDTH, Point

#: Pixels of a move along one axis, below which its effect is too small to measure.
_MEASURABLE = 25
#: Pixels to the right of the centre, of a move that is only made to see its effect.
PROBE = 40


@dataclass(frozen=True)
class Sight:
    """All that a player is told: what the page draws, and a screenshot of it."""

    view: dict[str, Any]
    screenshot: bytes


class Turn(NamedTuple):
    thought: str
    action: dict[str, Any]


#: Gives a turn, and is sent what is then on the screen.
Play = Generator[Turn, Sight, None]


class Hand:
    """Places are those of the first screen, however the scene has shifted since."""

    def __init__(self, first: Sight) -> None:
        self.sight = first
        self.turns_left = TURNS
        #: Whether the pointer stays at the centre. None until a move has shown it.
        self.is_egocentric: bool | None = None
        #: Pixels that the scene shifts for each pixel of a move. Its sign differs by family.
        self.gain = 0.0
        self.shift = [0.0, 0.0]

    @property
    def view(self) -> dict[str, Any]:
        return self.sight.view

    @property
    def place(self) -> Point:
        """Where in the scene the pointer is."""
        return self.in_scene(self.view["pointer"])

    def in_scene(self, point: Point) -> Point:
        return point[0] - self.shift[0], point[1] - self.shift[1]

    def do(self, kind: str, thought: str, **fields: int) -> Play:
        self.turns_left -= 1
        self.sight = yield Turn(thought, {"type": kind, **fields})

    def move(self, point: Point, thought: str) -> Play:
        x, y = on_screen(point)
        before = _landmark(self.view)
        yield from self.do("move", thought, x=x, y=y)
        push = (x - CENTRE[0], y - CENTRE[1])
        if self.is_egocentric is None and any(push):
            self.is_egocentric = tuple(self.view["pointer"]) == CENTRE
        if not self.is_egocentric:
            return
        if before and (after := _landmark(self.view)):
            shifted = [after[axis] - before[axis] for axis in (0, 1)]
            # A camera that meets its limit moves less, so the larger ratio is the true one.
            ratios = [s / p for s, p in zip(shifted, push, strict=True) if abs(p) >= _MEASURABLE]
            self.gain = max(ratios, key=abs, default=0) or self.gain
        else:
            shifted = [self.gain * part for part in push]
        self.shift = [self.shift[axis] + shifted[axis] for axis in (0, 1)]

    def head_for(self, place: Point, name: str) -> Play:
        """One move, which gets there if a move can. Dialects differ, so no thought has a point."""
        x, y = (place[axis] + self.shift[axis] for axis in (0, 1))
        if not self.gain:
            yield from self.move((x, y), f"I move to {name}.")
            return
        way = "with" if self.gain > 0 else "against"
        known = f"The pointer stays put, and the scene goes {way} a move, {abs(self.gain):.2f}"
        aim = CENTRE[0] + (CENTRE[0] - x) / self.gain, CENTRE[1] + (CENTRE[1] - y) / self.gain
        yield from self.move(aim, f"{known} times as far. I bring {name} to the centre.")

    def probe(self) -> Play:
        thought = "I make a small move, to see how the screen answers."
        yield from self.move((CENTRE[0] + PROBE, CENTRE[1]), thought)


def on_screen(point: Point) -> tuple[int, int]:
    return min(max(round(point[0]), 0), WIDTH - 1), min(max(round(point[1]), 0), HEIGHT - 1)


def _landmark(view: dict[str, Any]) -> Point | None:
    """Something that is fixed in the scene."""
    if "icons" in view:
        return tuple(view["icons"][0])
    return tuple(view["piece"]["at"]) if "piece" in view and not view["piece"]["held"] else None
