"""Drag: carry a piece into the outline of its shape.

Places are those of the first screen. In the egocentric variant a move shifts the `camera`.
"""

import math
from typing import Any

from .screen import HEIGHT, WIDTH, Point, World, clamp, minus, pixel, plus, push
from .shapes import SHAPES, contains

#: In radii of the piece: how near its outline it must land, and how large an outline is.
_TOLERANCE, _OUTLINE_SCALE = 1.15, 1.35
#: Pixels beyond its radius at which the piece can still be picked up.
_GRIP = 4


def move(world: World, point: Point) -> None:
    piece, is_egocentric = world["piece"], world["variant"] == "egocentric"
    if is_egocentric:
        wanted = zip(plus(world["camera"], push(world, point)), world["camera_range"], strict=True)
        world["camera"] = [clamp(value, *limits) for value, limits in wanted]
    else:
        world["pointer"] = point
    if hold := world["hold"]:
        hold["has_moved"] = True
        x, y = piece["at"] = plus(_under_pointer(world), hold["offset"])
        if not is_egocentric:
            edge = piece["radius"]
            piece["at"] = [clamp(x, edge, WIDTH - edge), clamp(y, edge, HEIGHT - edge)]


def press(world: World) -> None:
    piece = world["piece"]
    offset = minus(piece["at"], _under_pointer(world))
    in_radii = (-offset[0] / piece["radius"], -offset[1] / piece["radius"])
    hits = math.hypot(*offset) <= piece["radius"] + _GRIP or contains(piece["shape"], in_radii)
    world["hold"] = {"offset": offset, "has_moved": False} if hits else None


def release(world: World) -> bool:
    """A click fails, even with the piece in place: it has to be carried there and let go."""
    piece, hold, world["hold"] = world["piece"], world["hold"], None
    return bool(hold and hold["has_moved"]) and any(
        math.dist(piece["at"], outline["at"]) <= _TOLERANCE * piece["radius"]
        for outline in world["outlines"]
        if outline["shape"] == piece["shape"]
    )


def view(world: World) -> dict[str, Any]:
    def drawn(thing: dict[str, Any], size: float) -> dict[str, Any]:
        at = pixel(minus(thing["at"], world["camera"]))
        return {"at": at, "size": round(size, 1), "corners": SHAPES[thing["shape"]]}

    piece = world["piece"]
    outlines = [drawn(each, _OUTLINE_SCALE * piece["radius"]) for each in world["outlines"]]
    return {
        "piece": drawn(piece, piece["radius"])
        | {"colour": piece["colour"], "held": bool(world["hold"])},
        "outlines": sorted(filter(_is_on_screen, outlines), key=lambda each: each["at"]),
    }


def _under_pointer(world: World) -> Point:
    return plus(world["pointer"], world["camera"])


def _is_on_screen(drawn: dict[str, Any]) -> bool:
    (x, y), size = drawn["at"], drawn["size"]
    xs, ys = ([size * corner[axis] for corner in drawn["corners"]] for axis in (0, 1))
    return bool(-max(xs) < x < WIDTH - min(xs) and -max(ys) < y < HEIGHT - min(ys))
