"""PNGs of a screen that mostly stays as it was. Pillow's would take a quarter of a step's time."""

import struct
import zlib
from typing import NamedTuple

from PIL import Image

#: A band of rows is compressed by itself, so that it can be used again until it changes.
_ROWS = 24
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
#: What a zlib stream has before its blocks, and the empty block that ends them.
_ZLIB_HEAD, _LAST_BLOCK = b"\x78\x01", b"\x03\x00"
_ADLER = 65521


class _Band(NamedTuple):
    pixels: bytes
    compressed: bytes
    #: The length and the Adler-32 of what was compressed.
    length: int
    checksum: int


class PngEncoder:
    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._bands: dict[int, _Band] = {}

    def encode(self, pixels: bytes) -> bytes:
        """Each pixel is four bytes: blue, green, red and a spare one."""
        stride, low, high = 4 * self._size[0] * _ROWS, 1, 0
        for start in range(0, len(pixels), stride):
            band = self._bands.get(start)
            if not (band and pixels.startswith(band.pixels, start)):
                band = self._bands[start] = self._compress(pixels[start : start + stride])
            # As zlib's adler32_combine, which Python lacks.
            high = (high + (band.checksum >> 16) + band.length * (low - 1)) % _ADLER
            low = (low + (band.checksum & 0xFFFF) - 1) % _ADLER
        blocks = b"".join(band.compressed for band in self._bands.values())
        chunks = {
            b"IHDR": struct.pack(">2I5B", *self._size, 8, 2, 0, 0, 0),
            b"IDAT": _ZLIB_HEAD + blocks + _LAST_BLOCK + struct.pack(">2H", high, low),
            b"IEND": b"",
        }
        return _SIGNATURE + b"".join(_chunk(*each) for each in chunks.items())

    def _compress(self, pixels: bytes) -> _Band:
        width = self._size[0]
        image = Image.frombytes("RGB", (width, len(pixels) // (4 * width)), pixels, "raw", "BGRX")
        # A row starts with a 0, for no filter. This stride leaves one after each row.
        rows = b"\0" + image.tobytes("raw", "RGB", 3 * width + 1)[:-1]
        stream = zlib.compressobj(1, wbits=-zlib.MAX_WBITS)
        compressed = stream.compress(rows) + stream.flush(zlib.Z_SYNC_FLUSH)
        return _Band(pixels, compressed, len(rows), zlib.adler32(rows))


def _chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
