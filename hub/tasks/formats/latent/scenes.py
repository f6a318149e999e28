"""The built-in scenes. A split, a seed and a family give the worlds of one pair."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from random import Random

from hub.tasks.formats.latent import worlds
from hub.tasks.formats.latent.worlds import CENTRE, HEIGHT, VARIANTS, WIDTH, World

Place = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Stock:
    """What a split's scenes are made of. The two splits share none of it."""

    shapes: list[str]
    labels: list[str]
    styles: list[str]


def _labels(adjectives: str, nouns: str) -> list[str]:
    return [" ".join(words) for words in product(adjectives.split(), nouns.split())]


STOCK = {
    "train": Stock(
        shapes=["circle", "square", "triangle", "hexagon", "cross", "wide_rectangle"],
        labels=_labels(
            "brisk calm dusty eager faint glad humble keen",
            "anchor basket candle drum engine fiddle garden hammer kettle ladder",
        ),
        styles=["shelves", "ribbons"],
    ),
    "test": Stock(
        shapes=["diamond", "pentagon", "star", "trapezoid", "l_shape", "notched_rectangle"],
        labels=_labels(
            "lively mellow narrow odd patient quiet rusty sturdy "
            "tidy upper vivid wary young zesty bold crisp",
            "magnet napkin otter pebble quilt rocket saddle teapot "
            "umbrella violin walnut yacht zipper badger compass",
        ),
        styles=["hills", "town"],
    ),
}
_COLOURS = ("#d6453d", "#e58a1f", "#2e9e5b", "#1f9bb0", "#3566d6", "#8b4fd0", "#d1478f")
#: In radii of the piece: how far the widest outline reaches from its centre, with its edge.
_OUTLINE_REACH = 1.9
#: Within one move of each other at the lowest gain, so that 12 turns can visit ten icons.
_NEXT_ICON = (290, 150)


def pair_of(split: str, seed: int, family: str) -> list[World]:
    return _FAMILIES[family](Random(f"{split} {seed} {family}"), STOCK[split], seed)


def _gain(chance: Random) -> float:
    return round(chance.choice((0.5, 1.2)) + chance.uniform(0, 0.3), 3)


def _drag(chance: Random, stock: Stock, seed: int) -> list[World]:
    radius, shape = chance.randint(26, 44), chance.choice(stock.shapes)
    others = [each for each in stock.shapes if each != shape]
    chance.shuffle(others)
    shapes = [shape, *(others * 2)[: chance.randint(4, 7)]]
    start, *places = _drag_places(chance, radius, len(shapes))
    piece = {"shape": shape, "radius": radius, "colour": chance.choice(_COLOURS), "at": list(start)}
    gain = _gain(chance)
    hiding = _camera_that_hides(places[0], start, radius) if seed % 3 == 0 else (0, 0)
    return [
        worlds.drag_world(
            variant,
            "Move the coloured piece into the outline that has its shape.",
            gain=gain,
            piece=dict(piece),
            outlines=sorted(zip(shapes, places, strict=True)),
            camera=hiding if variant == "egocentric" else (0, 0),
            camera_range=((-WIDTH, WIDTH), (-HEIGHT, HEIGHT)),
        )
        for variant in VARIANTS["drag"]
    ]


def _drag_places(chance: Random, radius: int, outlines: int) -> list[Place]:
    """The piece, its outline, then the others."""
    near, far = chance.choice(((220, 380), (480, 700)))
    places: list[Place] = []
    while len(places) <= outlines:
        place = chance.randint(100, WIDTH - 100), chance.randint(130, HEIGHT - 90)
        if not places:
            fits = math.dist(place, CENTRE) >= 120
        elif len(places) == 1:
            fits = near <= math.dist(place, places[0]) <= far
        else:
            fits = all(math.dist(place, each) >= 2 * _OUTLINE_REACH * radius for each in places)
        if fits:
            places.append(place)
    return places


def _camera_that_hides(target: Place, piece: Place, radius: int) -> Place:
    """Puts the target just past an edge of the screen, and keeps the piece on it."""
    axis = max((0, 1), key=lambda axis: abs(target[axis] - piece[axis]))
    beyond = math.ceil(_OUTLINE_REACH * radius) + 5
    edge = (WIDTH, HEIGHT)[axis] + beyond if target[axis] > piece[axis] else -beyond
    return (target[0] - edge, 0) if axis == 0 else (0, target[1] - edge)


def _ten_choice(chance: Random, stock: Stock, seed: int) -> list[World]:
    labels, gain = chance.sample(stock.labels, 10), _gain(chance)
    wanted = chance.choice(labels)
    icons = dict(zip(labels, _icon_places(chance), strict=True))
    instruction = f'Click the icon whose label is "{wanted}".'
    return [
        worlds.ten_choice_world(variant, instruction, gain=gain, icons={**icons}, wanted=wanted)
        for variant in VARIANTS["ten_choice"]
    ]


def _icon_places(chance: Random) -> list[Place]:
    """A walk from the centre, begun again if it gets stuck."""
    (wide, high), path = _NEXT_ICON, [CENTRE]
    while len(path) <= 10:
        for _ in range(30):
            x, y = path[-1]
            x, y = x + chance.randint(-wide, wide), y + chance.randint(-high, high)
            is_free = all(abs(x - a) >= 150 or abs(y - b) >= 125 for a, b in path)
            if is_free and 70 <= x <= WIDTH - 70 and 150 <= y <= HEIGHT - 70:
                path.append((x, y))
                break
        else:
            del path[1:]
    return path[1:]


def _rotation(chance: Random, stock: Stock, seed: int) -> list[World]:
    first_angle = 0.0
    while not 30 <= first_angle % 360 <= 330:
        start, target = chance.choice((0, 100)), chance.randint(18, 82)
        span, sensitivity = round(chance.uniform(180, 342), 2), round(chance.uniform(0.65, 1.35), 3)
        first_angle = (start - target) * span / 100 * sensitivity
    direction, radius = chance.choice((-1, 1)), chance.randint(90, 130)
    picture = {"style": chance.choice(stock.styles), "seed": chance.getrandbits(48)}
    beside = chance.choice((chance.randint(40, 90), chance.randint(970, 1020)))
    below = chance.randint(40, 1020), chance.randint(610, 670)
    slider = chance.choice(((beside, chance.randint(120, 600)), below))
    return [
        worlds.rotation_world(
            variant,
            "Drag the slider until the disc lines up with the picture around it.",
            picture=picture,
            size=(600, 420),
            radius=radius,
            slider=slider,
            start=start,
            target=target,
            span=span,
            sensitivity=sensitivity,
            direction=direction,
        )
        for variant in VARIANTS["rotation"]
    ]


_FAMILIES: dict[str, Callable[[Random, Stock, int], list[World]]] = {
    "drag": _drag,
    "ten_choice": _ten_choice,
    "rotation": _rotation,
}
