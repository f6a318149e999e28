"""A bundle's files, rewritten and compressed once, whatever the prefix or episode."""

import gzip
import hashlib
import mimetypes
import os
from dataclasses import dataclass
from pathlib import Path

import brotli

from hub.bundles.rewriting import PageTemplate, rewrite_css, rewrite_page, rewrite_script
from hub.textfile import decode_text

#: Files of these types are kept in memory. Others are sent from the disk as they are.
TEXT_SUFFIXES = (".css", ".js", ".json", ".mjs", ".svg")

# The system's table differs from machine to machine, and Python's own lacks these.
_TYPES = mimetypes.MimeTypes()
_OFFICE = "application/vnd.openxmlformats-officedocument"
_MORE_TYPES = {
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".gz": "application/gzip",
    ".ics": "text/calendar",
    ".js": "text/javascript",
    ".m4a": "audio/mp4",
    ".md": "text/markdown",
    ".mjs": "text/javascript",
    ".ogg": "audio/ogg",
    ".otf": "font/otf",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".rtf": "application/rtf",
    ".ttf": "font/ttf",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
}


@dataclass(frozen=True)
class Asset:
    content: bytes
    content_type: str
    encoding: str
    etag: str


def media_type(name: str) -> str | None:
    suffix = os.path.splitext(name)[1].lower()
    return _MORE_TYPES.get(suffix) or _TYPES.types_map[True].get(suffix)


def encoded(content: bytes, content_type: str, encoding: str) -> Asset:
    """Higher levels save a tenth more, but would hold up the first page load for seconds."""
    etag = f'"{hashlib.sha256(content).hexdigest()[:20]}{encoding}"'
    if encoding == "br":
        content = brotli.compress(content, quality=5, lgwin=20)
    elif encoding == "gzip":
        content = gzip.compress(content, 6, mtime=0)
    return Asset(content, content_type, encoding, etag)


def load_asset(path: Path, depth: int, encoding: str, *, block_outside: bool) -> Asset:
    content = path.read_bytes()
    content_type = media_type(path.name) or "application/octet-stream"
    if content_type == "text/javascript":
        content = rewrite_script(content)
    elif content_type == "text/css":
        content = rewrite_css(content, depth, block_outside=block_outside)
    return encoded(content, content_type, encoding)


def load_page(path: Path, url_path: str, *, block_outside: bool) -> PageTemplate:
    source = decode_text(path.read_bytes(), str(path))
    return rewrite_page(source, url_path, block_outside=block_outside)
