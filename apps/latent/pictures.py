"""Rotation's picture, with its disc and its surround each turned."""

import base64
import io
import math
from functools import lru_cache
from typing import Any

from PIL import Image, ImageDraw

from .paintings import paint

#: Where a turned photo has no pixels.
_BEYOND = "#d8dde4"


def turned_picture(
    source: dict[str, Any], size: list[int], radius: int, *, disc: float, surround: float
) -> str:
    """A data URL. `source` has a `jpeg` in base64, or a `style` and a `seed`."""
    width, height = size
    if "jpeg" in source:
        whole = _photo(source["jpeg"])
    else:
        whole = _painting(source["style"], source["seed"], math.ceil(math.hypot(*size)))
    picture = _turned(whole, surround, (width, height))
    corner = (width // 2 - radius, height // 2 - radius)
    picture.paste(_turned(whole, disc, (2 * radius, 2 * radius)), corner, _disc_mask(radius))
    picture.save(file := io.BytesIO(), "JPEG", quality=88)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def _turned(whole: Image.Image, degrees: float, size: tuple[int, int]) -> Image.Image:
    """The middle of the picture, once that is turned clockwise."""
    turn = math.radians(degrees % 360)
    cos, sin = math.cos(turn), math.sin(turn)
    x, y = size[0] // 2, size[1] // 2
    across = (cos, sin, whole.width // 2 - cos * x - sin * y)
    down = (-sin, cos, whole.height // 2 + sin * x - cos * y)
    return whole.transform(
        size, Image.Transform.AFFINE, across + down, Image.Resampling.BILINEAR, fillcolor=_BEYOND
    )


# Each view of a rollout needs the same picture again. None of these is changed once it is made.
_painting = lru_cache(maxsize=16)(paint)


@lru_cache(maxsize=16)
def _photo(jpeg: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(jpeg)), formats=["JPEG"]).convert("RGB")


@lru_cache(maxsize=16)
def _disc_mask(radius: int) -> Image.Image:
    mask = Image.new("L", (6 * radius, 6 * radius))
    ImageDraw.Draw(mask).ellipse((0, 0, mask.width - 1, mask.height - 1), fill=255)
    return mask.reduce(3)
