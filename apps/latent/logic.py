"""Mouse input moves a world whose dynamics the page is never told. See docs/latent.md.

An input is "press", "release", or the [x, y] that the mouse moved to.
"""

from typing import Any

from . import drag, rotation, ten_choice
from .screen import HEIGHT, WIDTH, World, pixel

_FAMILIES = {"drag": drag, "ten_choice": ten_choice, "rotation": rotation}


def view(world: World) -> dict[str, Any]:
    shared = {name: world[name] for name in ("family", "instruction", "outcome")}
    shown: dict[str, Any] = _FAMILIES[world["family"]].view(world)
    return shared | shown | {"pointer": pixel(world["pointer"])}


def act(world: World, input: Any) -> World:
    family = _FAMILIES[world["family"]]
    if world["outcome"]:
        return world
    if input == "press":
        family.press(world)
    elif input == "release":
        # None if this release decides nothing.
        if (solved := family.release(world)) is not None:
            world["outcome"] = "solved" if solved else "failed"
    elif _is_point(input) and world["moves_left"]:
        world["moves_left"] -= 1
        family.move(world, input)
    elif _is_point(input):
        world["outcome"] = "out of turns"
    return world


def _is_point(input: Any) -> bool:
    match input:
        case [int(x), int(y)]:
            return 0 <= x < WIDTH and 0 <= y < HEIGHT
    return False
