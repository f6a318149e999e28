"""The order in which to visit Ten-Choice's icons. At a low gain, 12 turns leave none to spare."""

import math
from collections.abc import Sequence
from functools import cache

from hub.tasks.formats.latent.worlds import CENTRE, Point


def shortest_route(start: Point, icons: Sequence[Point], gain: float | None) -> list[Point]:
    """The fewest moves, and of those the shortest way. With no gain, the pointer is free."""
    places = [*icons, start]
    costs = [[_moves(a, b, gain) + math.dist(a, b) / 1e5 for b in places] for a in places]

    @cache
    def best(here: int, left: frozenset[int]) -> tuple[float, tuple[int, ...]]:
        onward = ((to, *best(to, left - {to})) for to in left)
        routes = ((costs[here][to] + cost, (to, *rest)) for to, cost, rest in onward)
        return min(routes, default=(0, ()))

    return [icons[each] for each in best(len(icons), frozenset(range(len(icons))))[1]]


def _moves(start: Point, end: Point, gain: float | None) -> int:
    if not gain:
        return 1
    spans = (abs(end[axis] - start[axis]) / (CENTRE[axis] - 1) for axis in (0, 1))
    return max(1, math.ceil(max(spans) / abs(gain)))
