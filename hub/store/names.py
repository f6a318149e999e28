"""File names for any text, distinct even on a disk that ignores case."""

import hashlib
import os
import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

_UNSAFE = re.compile(rb"[^a-z0-9_-]")
_LONGEST = 160
_EMPTY = "@shared"
_HASHED = "~"


@lru_cache(maxsize=4096)
def file_name(text: str) -> str:
    data = text.encode("utf-8", "surrogatepass")
    name = _UNSAFE.sub(lambda match: b"%%%02x" % match[0][0], data).decode()
    if len(name) > _LONGEST:
        return _HASHED + hashlib.sha256(data).hexdigest()
    return name or _EMPTY


def keep_text(folder: str, text: str) -> None:
    """A hash cannot be read back, so the text goes in a file beside it."""
    if (name := file_name(text)).startswith(_HASHED):
        with open(f"{folder}/{name}.name", "wb") as file:
            file.write(text.encode("utf-8", "surrogatepass"))


def drop_text(folder: str, text: str) -> None:
    if (name := file_name(text)).startswith(_HASHED):
        with suppress(FileNotFoundError):
            os.unlink(f"{folder}/{name}.name")


def text_of(folder: str, name: str) -> str:
    if name.startswith(_HASHED):
        with open(f"{folder}/{name}.name", "rb") as file:
            return file.read().decode("utf-8", "surrogatepass")
    return "" if name == _EMPTY else unquote(name, errors="surrogatepass")
