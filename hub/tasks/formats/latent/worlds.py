"""The first world of each environment, as apps/latent reads it."""

from collections.abc import Sequence
from typing import Any

World = dict[str, Any]
Point = Sequence[float]

APP = "latent"
WORLD_VERSION = 1
WIDTH, HEIGHT = 1280, 720
CENTRE = (WIDTH // 2, HEIGHT // 2)
TURNS = 12
#: The two variants of each family.
VARIANTS = {
    "drag": ("exocentric", "egocentric"),
    "ten_choice": ("exocentric", "egocentric"),
    "rotation": ("inner", "outer"),
}


def drag_world(
    variant: str,
    instruction: str,
    *,
    gain: float,
    piece: dict[str, Any],
    outlines: Sequence[tuple[str, Point]],
    camera: Point,
    camera_range: Sequence[Point],
) -> World:
    """`piece` has a `shape`, `radius`, `colour` and `at`. `camera_range` is for x, then y."""
    return _world("drag", variant, instruction) | {
        "gain": gain,
        "piece": piece,
        "outlines": [{"shape": shape, "at": list(at)} for shape, at in outlines],
        "camera": list(camera),
        "camera_range": [list(limits) for limits in camera_range],
        "hold": None,
    }


def ten_choice_world(
    variant: str, instruction: str, *, gain: float, icons: dict[str, Point], wanted: str
) -> World:
    return _world("ten_choice", variant, instruction) | {
        "gain": gain,
        "icons": [{"label": label, "at": list(at)} for label, at in icons.items()],
        "wanted": wanted,
        "shift": [0, 0],
        "pressed": None,
    }


def rotation_world(
    variant: str,
    instruction: str,
    *,
    picture: dict[str, Any],
    size: tuple[int, int],
    radius: int,
    slider: Point,
    start: float,
    target: float,
    span: float,
    sensitivity: float,
    direction: int,
) -> World:
    """`slider` is the middle of its left end."""
    return _world("rotation", variant, instruction) | {
        "picture": picture,
        "at": [CENTRE[0] - size[0] // 2, CENTRE[1] - size[1] // 2],
        "size": list(size),
        "radius": radius,
        "slider": list(slider),
        "start": start,
        "value": start,
        "target": target,
        "span": span,
        "sensitivity": sensitivity,
        "direction": direction,
        "held": False,
    }


def _world(family: str, variant: str, instruction: str) -> World:
    return {
        "version": WORLD_VERSION,
        "family": family,
        "variant": variant,
        "instruction": instruction,
        "pointer": list(CENTRE),
        # A turn is one move, but for a last drag, which is two.
        "moves_left": TURNS + 1,
        "outcome": None,
    }
