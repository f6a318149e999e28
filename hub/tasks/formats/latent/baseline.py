"""A player that assumes a gain of 1 and never corrects.

It is given every other advantage: exact places, the sign of each family, and, after its first
move, whether the pointer is free. It only takes each move to have landed where it was aimed.
"""

from collections.abc import Callable

from hub.tasks.formats.latent.hand import PROBE, Hand, Play, on_screen
from hub.tasks.formats.latent.route import shortest_route
from hub.tasks.formats.latent.seam import seam_angle
from hub.tasks.formats.latent.teachers import shows_wanted_label, take_slider
from hub.tasks.formats.latent.worlds import CENTRE, Point

#: Degrees for a pixel of the slider, at the middle span, sensitivity 1 and direction +1.
_USUAL_RATE = 261 / 190


def _go(hand: Hand, start: Point, end: Point, sign: int) -> Play:
    """With `sign` 1, a move takes the pointer that way through the scene."""
    if not hand.is_egocentric:
        yield from hand.move(end, "I move there.")
        return
    left = [round(sign * (end[axis] - start[axis])) for axis in (0, 1)]
    while any(left):
        point = on_screen((CENTRE[0] + left[0], CENTRE[1] + left[1]))
        left = [left[axis] - point[axis] + CENTRE[axis] for axis in (0, 1)]
        yield from hand.move(point, "I move by as much as it is away.")


def _drag(hand: Hand) -> Play:
    piece = hand.view["piece"]

    def outline() -> Point | None:
        matching = (each for each in hand.view["outlines"] if each["corners"] == piece["corners"])
        return next((each["at"] for each in matching), None)

    first_seen = outline()
    yield from _go(hand, CENTRE, piece["at"], 1)
    yield from hand.do("mouse_down", "I pick up the piece.")
    if first_seen:
        yield from _go(hand, piece["at"], first_seen, 1)
    elif now_seen := outline():
        yield from _go(hand, CENTRE, now_seen, 1)
    yield from hand.do("mouse_up", "I let go.")


def _ten_choice(hand: Hand) -> Play:
    icons = hand.view["icons"]
    yield from hand.probe()
    here: Point = (CENTRE[0] - PROBE, CENTRE[1])
    for icon in shortest_route(here, icons, 1):
        if shows_wanted_label(hand):
            break
        yield from _go(hand, here, icon, -1)
        here = icon
    yield from hand.do("click", "I click.")


def _rotation(hand: Hand) -> Play:
    slider = hand.view["slider"]
    (left, y), x = slider["at"], slider["thumb_x"]
    yield from take_slider(hand)
    angle = seam_angle(hand.sight)
    to_undo = angle % 360 if x > left + slider["width"] / 2 else angle % -360
    yield from hand.move((x - to_undo / _USUAL_RATE, y), "I slide by as much as the disc is off.")
    yield from hand.do("mouse_up", "I let go.")


BASELINES: dict[str, Callable[[Hand], Play]] = {
    "drag": _drag,
    "ten_choice": _ten_choice,
    "rotation": _rotation,
}
