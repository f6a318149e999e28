"""Rotation: a slider turns a picture's central disc, or its surround, until the two line up.

The page gets the picture as pixels, so it never has the angle as a number.
"""

from typing import Any

from .pictures import turned_picture
from .screen import Point, World, clamp

_SLIDER_WIDTH, _THUMB = 218, 28
_TRAVEL = _SLIDER_WIDTH - _THUMB
_TOLERANCE_DEGREES = 5


def move(world: World, point: Point) -> None:
    world["pointer"] = point
    if world["held"]:
        _slide(world)


def press(world: World) -> None:
    (x, y), (left, middle) = world["pointer"], world["slider"]
    if 0 <= x - left <= _SLIDER_WIDTH and abs(y - middle) <= _THUMB / 2:
        world["held"] = True
        if abs(x - _thumb_x(world)) > _THUMB / 2:
            _slide(world)


def release(world: World) -> bool | None:
    if not world["held"]:
        return None
    world["held"] = False
    return abs((_angle(world, world["value"]) + 180) % 360 - 180) <= _TOLERANCE_DEGREES


def view(world: World) -> dict[str, Any]:
    first, now = _angle(world, world["start"]), _angle(world, world["value"])
    # Both variants start with an upright surround, so that their first pictures are the same.
    disc, surround = (now, 0.0) if world["variant"] == "inner" else (first, first - now)
    size, radius = world["size"], world["radius"]
    return {
        "picture": turned_picture(world["picture"], size, radius, disc=disc, surround=surround),
        "at": world["at"],
        "size": size,
        "radius": radius,
        "slider": {
            "at": world["slider"],
            "width": _SLIDER_WIDTH,
            "thumb_size": _THUMB,
            "thumb_x": round(_thumb_x(world)),
            "held": world["held"],
        },
    }


def _angle(world: World, value: float) -> float:
    """Degrees by which the disc is clockwise of its surround."""
    rate = world["span"] / 100 * world["sensitivity"] * world["direction"]
    return float((value - world["target"]) * rate)


def _thumb_x(world: World) -> float:
    return float(world["slider"][0] + _THUMB / 2 + world["value"] / 100 * _TRAVEL)


def _slide(world: World) -> None:
    along = world["pointer"][0] - world["slider"][0] - _THUMB / 2
    world["value"] = clamp(100 * along / _TRAVEL, 0, 100)
