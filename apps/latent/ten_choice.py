"""Ten-Choice: find, by hovering, the one of ten icons that has a label, and click it.

In the egocentric variant a move adds to the `shift` of the scene, so its sign is not Drag's.
"""

from typing import Any

from .screen import Point, World, minus, pixel, plus, push

_ICON_SIZE = 92


def move(world: World, point: Point) -> None:
    if world["variant"] == "egocentric":
        world["shift"] = plus(world["shift"], push(world, point))
    else:
        world["pointer"] = point


def press(world: World) -> None:
    icon = _hovered(world)
    world["pressed"] = icon and icon["label"]


def release(world: World) -> bool:
    icon = _hovered(world)
    return icon is not None and icon["label"] == world["pressed"] == world["wanted"]


def view(world: World) -> dict[str, Any]:
    def place(icon: dict[str, Any]) -> list[int]:
        return pixel(plus(icon["at"], world["shift"]))

    icon = _hovered(world)
    return {
        "icons": sorted(map(place, world["icons"])),
        "size": _ICON_SIZE,
        "hovered": icon and {"at": place(icon), "label": icon["label"]},
    }


def _hovered(world: World) -> dict[str, Any] | None:
    point = minus(world["pointer"], world["shift"])
    icons: list[dict[str, Any]] = world["icons"]
    for icon in icons:
        if max(map(abs, minus(icon["at"], point))) <= _ICON_SIZE / 2:
            return icon
    return None
