"""Pictures drawn from a seed. Each has long edges all over, which a turned disc plainly breaks."""

import math
from collections.abc import Callable
from random import Random

from PIL import Image, ImageDraw

#: The side of the square that they are drawn on, before it is shrunk to smooth their edges.
_SIDE = 1400


def paint(style: str, seed: int, side: int) -> Image.Image:
    picture = Image.new("RGB", (_SIDE, _SIDE))
    _STYLES[style](ImageDraw.Draw(picture), Random(f"{style} {seed}"))
    return picture.resize((side, side), Image.Resampling.BOX)


def _colour(hue: float, saturation: float, lightness: float) -> str:
    return f"hsl({hue % 360:.0f}, {saturation:.0f}%, {lightness:.0f}%)"


def _any_colour(chance: Random) -> str:
    return _colour(chance.uniform(0, 360), chance.uniform(40, 80), chance.uniform(28, 78))


def _sky(draw: ImageDraw.ImageDraw, chance: Random) -> None:
    hue = chance.uniform(185, 260)
    for top in range(0, _SIDE, 10):
        colour = _colour(hue - top / 25, 70, min(92, 45 + top / 16))
        draw.rectangle((0, top, _SIDE, top + 10), colour)
    sun = chance.uniform(350, 1050), chance.uniform(370, 450)
    draw.circle(sun, chance.uniform(45, 75), _colour(chance.uniform(20, 55), 95, 62))


def _hills(draw: ImageDraw.ImageDraw, chance: Random) -> None:
    _sky(draw, chance)
    hue = chance.uniform(170, 330)
    for ridge in range(7):
        level, height = 520 + 85 * ridge, chance.uniform(20, 45)
        length, phase = chance.uniform(70, 170), chance.uniform(0, math.tau)
        crest = [(x, level + height * math.sin(x / length + phase)) for x in range(0, 1401, 10)]
        colour = _colour(hue - 32 * ridge, 45, 70 - 4 * ridge - 18 * (ridge % 2))
        draw.polygon([*crest, (_SIDE, _SIDE), (0, _SIDE)], colour)
        for x, y in chance.sample(crest, 7):
            tall = chance.uniform(60, 120)
            draw.rectangle((x - 5, y - 20, x + 5, y + 12), "#4a3222")
            top = [(x - tall / 3, y - 15), (x, y - 15 - tall), (x + tall / 3, y - 15)]
            draw.polygon(top, _colour(chance.uniform(80, 160), 50, chance.uniform(15, 32)))


def _town(draw: ImageDraw.ImageDraw, chance: Random) -> None:
    _sky(draw, chance)
    for roofs, street in ((430, 800), (690, 980), (1060, _SIDE)):
        left = -chance.randrange(80)
        while left < _SIDE:
            width, top = 45 * chance.randint(2, 4), roofs + chance.randrange(130)
            draw.rectangle((left, top, left + width, street), _any_colour(chance))
            gable = [(left - 6, top), (left + width / 2, top - 45), (left + width + 6, top)]
            draw.polygon(gable, _colour(chance.uniform(0, 30), 50, 28))
            for x in range(left + 13, left + width - 20, 45):
                for y in range(top + 22, street - 40, 62):
                    draw.rectangle((x, y, x + 19, y + 32), chance.choice(("#fff1b8", "#243047")))
            left += width + chance.randrange(25)
        draw.rectangle((0, street, _SIDE, _SIDE), "#555b66")


def _shelves(draw: ImageDraw.ImageDraw, chance: Random) -> None:
    draw.rectangle((0, 0, _SIDE, _SIDE), _colour(chance.uniform(0, 360), 25, 88))
    wood = _colour(chance.uniform(15, 35), 45, 30)
    for shelf in range(chance.randrange(100, 240), _SIDE + 240, 240):
        left = 0
        while left < _SIDE:
            width, top = chance.randint(35, 85), shelf - chance.randint(125, 200)
            draw.rectangle((left, top, left + width, shelf), _any_colour(chance))
            draw.rectangle((left + 7, top + 22, left + width - 7, top + 44), "#f7f0dc")
            left += width + chance.choice((3, 3, 3, 45))
        draw.rectangle((0, shelf, _SIDE, shelf + 24), wood)


def _ribbons(draw: ImageDraw.ImageDraw, chance: Random) -> None:
    draw.rectangle((0, 0, _SIDE, _SIDE), _colour(chance.uniform(0, 360), 30, 90))
    for _ in range(26):
        through = complex(chance.uniform(350, 1050), chance.uniform(350, 1050))
        turn = chance.uniform(0, math.pi)
        along = _SIDE * complex(math.cos(turn), math.sin(turn))
        ends = [(end.real, end.imag) for end in (through - along, through + along)]
        draw.line(ends, _any_colour(chance), chance.randint(20, 55))


_STYLES: dict[str, Callable[[ImageDraw.ImageDraw, Random], None]] = {
    "hills": _hills,
    "town": _town,
    "shelves": _shelves,
    "ribbons": _ribbons,
}
