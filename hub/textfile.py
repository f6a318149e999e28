"""Reading files that people write, however their editor saved them."""

import json
from pathlib import Path

from hub.errors import BadInput


def decode_text(data: bytes, what: str) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, without its byte order mark."""
    try:
        return data.decode(json.detect_encoding(data))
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
