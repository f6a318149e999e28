"""Reading files that people write, however their editor saved them."""

import codecs
from pathlib import Path

from hub.errors import BadInput

# UTF-32's little-endian mark starts with UTF-16's, so it has to come first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_text(data: bytes, what: str) -> str:
    """Decode UTF-8, or the encoding that a byte order mark names."""
    encoding = "utf-8"
    if data[:1] in b"\x00\xef\xfe\xff":  # The first bytes of the marks.
        encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise BadInput(
            f"{what} is not valid {error.encoding.upper()} at byte {error.start}: save it as UTF-8"
        ) from None


def read_text(path: Path) -> str:
    """The file's text, with every kind of line ending as a newline."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    return decode_text(data, str(path)).replace("\r\n", "\n").replace("\r", "\n")
