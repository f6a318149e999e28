"""What the three families share: the screen, and the pointer on it."""

from typing import Any

World = dict[str, Any]
Point = list[float]

WIDTH, HEIGHT = 1280, 720
CENTRE: Point = [WIDTH // 2, HEIGHT // 2]


def plus(a: Point, b: Point) -> Point:
    return [a[0] + b[0], a[1] + b[1]]


def minus(a: Point, b: Point) -> Point:
    return [a[0] - b[0], a[1] - b[1]]


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def pixel(point: Point) -> list[int]:
    """A view has whole pixels, so it tells no more than a screenshot."""
    return [round(point[0]), round(point[1])]


def push(world: World, point: Point) -> Point:
    """How far a move to this point shifts an egocentric world."""
    return [world["gain"] * part for part in minus(point, CENTRE)]
