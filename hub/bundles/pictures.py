"""Made-up pictures, each a function of its arguments alone.

They are SVG, which a browser shows whatever the URL ends in, and which takes the same few
microseconds and bytes at any size.
"""

import hashlib
import re
from html import escape

_SKINS = ("#f6d5bd", "#eab992", "#cf9668", "#a56b43", "#74482c")
_HAIR = ("#1f1a17", "#4a3020", "#8a5a2b", "#c9a25a", "#8d8d92")
# The three lists' lengths share no factor, so 1,001 numbers in a row each get their own emblem.
_GROUNDS = ("#d62828", "#1450d8", "#ffd60a", "#118a3c", "#ff8fc8", "#202028", "#22d3ee",
            "#ff8510", "#7a1fb8", "#a6e84a", "#6b3e16", "#c9ced6", "#0b6470")  # fmt: skip
_FIGURES = (
    "M50 22a28 28 0 1 0 .1 0Z",
    "M50 16L83 74H17Z",
    "M50 0H0V50H100V100H50Z",
    "M25 25H75V75H25Z",
    "M50 12L59 39H87L64 55L73 82L50 66L27 82L36 55L13 39H41Z",
    "M0 28H100V44H0ZM0 56H100V72H0Z",
    "M50 14L78 50L50 86L22 50Z",
    "M22 20H78L22 80H78Z",
    "M50 18a32 32 0 1 0 .1 0ZM50 32a18 18 0 1 1 -.1 0Z",
    "M28 0H44V100H28ZM56 0H72V100H56Z",
    "M50 84L20 52A17 17 0 0 1 50 32A17 17 0 0 1 80 52Z",
)
#: On a dark ground, and on a light one.
_INKS = (("#fff", "#111"), ("#ffe45c", "#b00020"), ("#8ff", "#0030b0"), ("#fbd", "#005a1e"),
         ("#bf7", "#60a"), ("#fb6", "#630"), ("#bcf", "#fff"))  # fmt: skip


def scene(width: int, height: int, seed: str) -> bytes:
    """Hills under a sky, in place of a photograph."""
    dice = _dice(seed)
    hue = dice[0] * 360 // 256
    shapes = (
        f'<linearGradient id="sky" x2="0" y2="1"><stop stop-color="hsl({hue},55%,62%)"/>'
        f'<stop offset=".7" stop-color="hsl({hue + 40},70%,88%)"/></linearGradient>'
        '<rect width="100" height="100" fill="url(#sky)"/>'
        f'<circle cx="{15 + dice[1] % 70}" cy="{32 + dice[2] % 10}" r="6" fill="#fff8e1"/>'
    )
    for layer in range(3):
        a, b, c, d = (40 + layer * 11 + roll % 20 for roll in dice[4 + layer * 4 : 8 + layer * 4])
        shapes += (
            f'<path d="M0 {a}Q20 {b - 8} 45 {c}T100 {d}V100H0Z"'
            f' fill="hsl({hue + dice[3] % 90},32%,{58 - layer * 15}%)"/>'
        )
    return _square(width, height, shapes)


def emblem(width: int, height: int, seed: str) -> bytes:
    """In place of a small square photograph, which may be all that tells who someone is."""
    number = _number(seed)
    ground, figure = _GROUNDS[number % len(_GROUNDS)], _FIGURES[number % len(_FIGURES)]
    shapes = f'<rect width="100" height="100" fill="{ground}"/>'
    return _square(width, height, f'{shapes}<path d="{figure}" fill="{_ink(number)}"/>')


def portrait(width: int, height: int, seed: str) -> bytes:
    """Its colours are bold, so that people differ at the size of a letter."""
    dice, number = _dice(seed), _number(seed)
    skin, hair = _SKINS[dice[0] % len(_SKINS)], _HAIR[dice[1] % len(_HAIR)]
    return _square(
        width,
        height,
        f'<rect width="100" height="100" fill="{_GROUNDS[number % len(_GROUNDS)]}"/>'
        f'<rect x="28" y="16" width="44" height="{36 + dice[3] % 2 * 26}" rx="21" fill="{hair}"/>'
        f'<ellipse cx="50" cy="96" rx="44" ry="30" fill="{_ink(number)}"/>'
        f'<rect x="43" y="56" width="14" height="22" rx="7" fill="{skin}"/>'
        f'<ellipse cx="50" cy="46" rx="17" ry="20" fill="{skin}"/>'
        f'<path d="M31 42Q32 20 50 21T69 42Q{40 + dice[5] % 20} 24 31 42Z" fill="{hair}"/>',
    )


def street_map(width: int, height: int, seed: str) -> bytes:
    """The main streets cross each edge at the same places, so that tiles join up."""
    dice = _dice(seed)
    return _square(
        width,
        height,
        '<rect width="100" height="100" fill="#ece8df"/>'
        f'<rect x="{dice[0] % 70}" y="{dice[1] % 70}" width="28" height="22" fill="#cde5bd"/>'
        f'<path d="M{35 + dice[2] % 30} 0V75M25 {35 + dice[3] % 30}H100" stroke="#fff"/>'
        '<path d="M25 0V100M75 0V100M0 25H100M0 75H100" stroke="#fff" stroke-width="2.5"/>',
    )


def pin(width: int, height: int) -> bytes:
    shapes = (
        '<path d="M50 100L27 44A28 30 0 1 1 73 44Z" fill="#2f7fc9"/>'
        '<circle cx="50" cy="29" r="10" fill="#fff"/>'
    )
    return _square(width, height, shapes)


def blank(width: int, height: int) -> bytes:
    return _square(width, height, "")


def label(width: int, height: int, text: str, background: str, foreground: str) -> bytes:
    """Centred lines of text on a plain ground."""
    lines = ["".join(filter(str.isprintable, line)) for line in text[:200].split("\n")]
    size = min(height * 0.42, height * 0.7 / len(lines), width * 1.4 / max(1, *map(len, lines)))
    top = height / 2 + size * (0.35 - 0.6 * (len(lines) - 1))
    rows = "".join(
        f'<text x="{width / 2}" y="{top + row * size * 1.2:.1f}">{escape(line)}</text>'
        for row, line in enumerate(lines)
    )
    return _svg(
        width,
        height,
        f"0 0 {width} {height}",
        f'<rect width="100%" height="100%" fill="{escape(background)}"/>'
        f'<g fill="{escape(foreground)}" font-family="sans-serif" font-size="{size:.1f}"'
        f' text-anchor="middle">{rows}</g>',
    )


def shade(seed: str) -> str:
    """A colour on which white text can be read."""
    return f"hsl({_dice(seed)[0] * 360 // 256},45%,42%)"


def _number(seed: str) -> int:
    """Seeds that count up, as `user1` and `user2` do, get numbers that count up."""
    parts = re.split(r"([0-9]{1,9})", seed)
    count = int(parts.pop(-2)) if len(parts) > 1 else 0
    return int.from_bytes(_dice("".join(parts))[-4:]) + count


def _ink(number: int) -> str:
    """A colour that stands out on that number's ground."""
    red, green, blue = bytes.fromhex(_GROUNDS[number % len(_GROUNDS)][1:])
    return _INKS[number % len(_INKS)][3 * red + 6 * green + blue > 1400]


def _dice(seed: str) -> bytes:
    return hashlib.sha256(seed.encode(errors="replace")).digest()


def _square(width: int, height: int, shapes: str) -> bytes:
    """Shapes drawn on 100 by 100 units, cropped to fill the picture."""
    return _svg(width, height, "0 0 100 100", shapes)


def _svg(width: int, height: int, view: str, shapes: str) -> bytes:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="{view}" preserveAspectRatio="xMidYMid slice">{shapes}</svg>'
    ).encode()
