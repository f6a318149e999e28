"""The pieces of Drag, as polygons around their centre. The unit is the piece's radius."""

import math
from itertools import pairwise

Corner = tuple[float, float]


def _around(*radii: float) -> list[Corner]:
    """Corners at even angles, the first straight up."""
    turns = ((radius, math.tau * place / len(radii)) for place, radius in enumerate(radii))
    return [(round(r * math.sin(turn), 3), round(-r * math.cos(turn), 3)) for r, turn in turns]


def _with_quarter_turns(*corners: Corner) -> list[Corner]:
    turned = (complex(*corner) * 1j**quarter for quarter in range(4) for corner in corners)
    return [(corner.real, corner.imag) for corner in turned]


SHAPES: dict[str, list[Corner]] = {
    "circle": _around(*[1] * 40),
    "triangle": _around(1.1, 1.1, 1.1),
    "diamond": _around(1.1, 0.8, 1.1, 0.8),
    "pentagon": _around(*[1] * 5),
    "hexagon": _around(*[1] * 6),
    "star": _around(*[1.1, 0.5] * 5),
    "square": _with_quarter_turns((0.9, 0.9)),
    "cross": _with_quarter_turns((1, -0.35), (1, 0.35), (0.35, 0.35)),
    "trapezoid": [(-0.55, -0.8), (0.55, -0.8), (1.1, 0.8), (-1.1, 0.8)],
    "l_shape": [(-0.9, -0.9), (0.1, -0.9), (0.1, -0.1), (0.9, -0.1), (0.9, 0.9), (-0.9, 0.9)],
    "wide_rectangle": [(-1.3, -0.7), (1.3, -0.7), (1.3, 0.7), (-1.3, 0.7)],
    "notched_rectangle": [(-1.3, -0.7), (0.6, -0.7), (1.3, 0), (1.3, 0.7), (-1.3, 0.7)],
}


def contains(shape: str, point: Corner) -> bool:
    """A ray from a point inside crosses an odd number of edges."""
    (x, y), corners = point, SHAPES[shape]
    crossings = sum(
        (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in pairwise([*corners, corners[0]])
    )
    return crossings % 2 == 1
