"""Reading from a screenshot how far Rotation's disc is turned."""

import io
import math

from PIL import Image, ImageChops

from hub.tasks.formats.latent.hand import Sight

#: Pixels from the disc's edge to the ring that is read on each side of it.
_GAP = 2


def seam_angle(sight: Sight) -> float:
    """Degrees clockwise: the turn at which the colours just inside best match those outside."""
    view = sight.view
    screenshot = Image.open(io.BytesIO(sight.screenshot)).convert("RGB")
    x, y = (view["at"][axis] + view["size"][axis] // 2 for axis in (0, 1))

    def ring(radius: float) -> Image.Image:
        colours = Image.new("RGB", (360, 1))
        for degrees in range(360):
            turn = math.radians(degrees)
            point = int(x + radius * math.cos(turn)), int(y + radius * math.sin(turn))
            colours.putpixel((degrees, 0), screenshot.getpixel(point) or 0)
        return colours

    inside, outside = ring(view["radius"] - _GAP), ring(view["radius"] + _GAP)

    def mismatch(degrees: int) -> int:
        return sum(ImageChops.difference(inside, ImageChops.offset(outside, degrees, 0)).tobytes())

    return min(range(-180, 180), key=mismatch)


def wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180
