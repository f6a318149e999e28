import io
import random
import zlib

import pytest
from PIL import Image

from hub.desktop.png import PngEncoder


@pytest.mark.parametrize("size", [(1, 1), (33, 48), (301, 77)])
def test_each_picture_has_the_pixels_of_its_own_moment(size):
    chance, encoder = random.Random(0), PngEncoder(size)
    pixels = bytearray(chance.randbytes(4 * size[0] * size[1]))
    for place in (0, len(pixels) - 2, len(pixels) // 8 * 4):
        pixels[place] ^= 1
        png = encoder.encode(bytes(pixels))
        wanted = Image.frombytes("RGB", size, bytes(pixels), "raw", "BGRX")
        assert Image.open(io.BytesIO(png)).tobytes() == wanted.tobytes()
        # These check the chunks' sums and the stream's, which reading the pixels does not.
        Image.open(io.BytesIO(png)).verify()
        zlib.decompress(png[png.index(b"IDAT") + 4 : -16])
