"""Local stand-ins for what a page would fetch from outside hosts. Nothing is ever fetched."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from hub.bundles import pictures
from hub.errors import BadInput

#: A larger picture is scaled down to this many pixels on its longer side.
MAX_SIDE = 4096
#: A square picture up to this size is likely to stand for a person or a project.
_LARGEST_EMBLEM = 256
_SIZE_NAMES = ("w", "width", "h", "height", "size", "s")

_NUMBER = r"([0-9]{1,9})"
_PATH_SIZES = (
    re.compile(rf"(?<![0-9a-zA-Z]){_NUMBER}x{_NUMBER}(?![0-9a-zA-Z])"),
    re.compile(rf"/{_NUMBER}px-"),
)
#: Services whose path gives the size as /width/height, or as one number for a square.
_SIZED_PATH = re.compile(rf"^(?:/(?:seed|id)/[^/]*)?/{_NUMBER}(?:/{_NUMBER})?(?:\.\w+)?/?$")
_SIZED_HOSTS = ("picsum.photos", "pravatar.cc")
_ONE_SIDE = re.compile(rf"^/{_NUMBER}(?:[/.]|$)")
_MAP_TILE = re.compile(r"/[0-9]+/[0-9]+/[0-9]+(@2x)?\.\w+$")

_LABEL_HOSTS = ("placehold.co", "via.placeholder.com", "dummyimage.com")
_NOT_COLOURS = ("random", "avif", "gif", "jpeg", "jpg", "png", "svg", "webp")
_PORTRAIT_SIDES = {
    "i.pravatar.cc": 300,
    "api.dicebear.com": 256,
    "avatars.githubusercontent.com": 460,
    "randomuser.me": 128,
    "www.gravatar.com": 80,
}

# A browser falls back from an empty font, and shows an empty player for an empty clip.
_EMPTY_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".mp3": "audio/mpeg",
    ".mp4": "video/mp4",
    ".otf": "font/otf",
    ".ttf": "font/ttf",
    ".webm": "video/webm",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}

# Without these rules a Leaflet map spills its tiles over the page and covers the controls.
_MAP_LAYOUT = b"""
.leaflet-container{overflow:hidden;background:#ddd;font:12px/1.5 sans-serif}
.leaflet-pane,.leaflet-layer,.leaflet-tile-container,.leaflet-tile,.leaflet-marker-icon,
.leaflet-marker-shadow,.leaflet-pane>svg,.leaflet-pane>canvas{position:absolute;left:0;top:0}
.leaflet-container .leaflet-pane>img,.leaflet-container img.leaflet-tile{max-width:none}
.leaflet-zoom-animated{transform-origin:0 0}
.leaflet-tile-pane{z-index:200}.leaflet-map-pane,.leaflet-overlay-pane{z-index:400}
.leaflet-marker-pane{z-index:600}.leaflet-tooltip-pane,.leaflet-popup-pane{z-index:700}
.leaflet-top,.leaflet-bottom{position:absolute;z-index:1000}
.leaflet-top{top:8px}.leaflet-bottom{bottom:0}.leaflet-left{left:8px}.leaflet-right{right:0}
.leaflet-control{background:#fff}
.leaflet-bar a{display:block;width:30px;font:20px/30px sans-serif;text-align:center;color:#000}
.leaflet-popup,.leaflet-tooltip{position:absolute;background:#fff;border-radius:8px}
.leaflet-popup{margin-bottom:20px;box-shadow:0 2px 12px #0006}
.leaflet-popup-content{margin:12px 22px}
.leaflet-popup-close-button{position:absolute;top:2px;right:8px}
"""


class _Address(NamedTuple):
    url: str
    host: str
    path: str
    query: dict[str, str]


def stand_in(url: str) -> tuple[bytes, str]:
    """The content and its type. The same URL always gives the same bytes."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise BadInput(f"{url!r} is not a URL: {error}") from None
    host, path = parts.hostname or "", PurePosixPath(parts.path)
    if path.name in ("leaflet.css", "leaflet.min.css"):
        return _MAP_LAYOUT, "text/css"
    if host == "fonts.googleapis.com":
        return b"", "text/css"
    if path.suffix.lower() in _EMPTY_TYPES:
        return b"", _EMPTY_TYPES[path.suffix.lower()]
    return _picture(_Address(url, host, parts.path, dict(parse_qsl(parts.query)))), "image/svg+xml"


def _picture(address: _Address) -> bytes:
    url, host, path, query = address
    name = unquote(PurePosixPath(path).stem).lower()
    if host in _LABEL_HOSTS:
        width, height = _size(address, 300, 300)
        background, foreground, *_ = [*path.split("/")[2:], "", ""]
        text = query.get("text", f"{width} × {height}").replace("\\n", "\n")
        colours = _colour(background, "#ddd"), _colour(foreground, "#777")
        return pictures.label(width, height, text, *colours)
    if host == "ui-avatars.com" or (host == "api.dicebear.com" and "/initials/" in path):
        return _initials(address)
    if side := _PORTRAIT_SIDES.get(host):
        return pictures.portrait(*_size(address, side, side), _subject(address))
    if "tile" in host and _MAP_TILE.search(path):
        return pictures.street_map(256, 256, path)
    if name == "marker-shadow":
        return pictures.blank(41, 41)
    if name.startswith("marker-icon"):
        return pictures.pin(50, 82) if name.endswith("2x") else pictures.pin(25, 41)
    if re.search(r"logo|icon|\.ico$|\.svg$|/rsrc\.php/", path.lower()):
        # No size can be told, and a small mark upsets a toolbar least.
        return pictures.label(*_size(address, 32, 32), "●", pictures.shade(url), "#fff")
    width, height = _size(address, 640, 480)
    if width == height <= _LARGEST_EMBLEM or re.search("avatar|portrait", path.lower()):
        return pictures.emblem(width, height, _subject(address))
    return pictures.scene(width, height, url)


def _subject(address: _Address) -> str:
    """The URL without its size, so that someone looks the same in a list and on their own page."""
    _, host, path, query = address
    if host.endswith(_SIZED_HOSTS) and (found := _SIZED_PATH.match(path)):
        path = path[: found.start(1)]
    # GitHub's `v` is the same for everybody, and would pass for the number that counts people.
    values = (value for name, value in query.items() if name not in (*_SIZE_NAMES, "v"))
    return " ".join((host, path, *values))


def _initials(address: _Address) -> bytes:
    query = address.query
    name = query.get("name") or query.get("seed") or "?"
    words = name.replace("+", " ").split()
    letters = words[0][0] + words[-1][0] if len(words) > 1 else name.strip()[:2]
    background = query.get("background") or query.get("backgroundColor", "")
    foreground = query.get("color") or query.get("textColor", "")
    side = _PORTRAIT_SIDES.get(address.host, 64)
    return pictures.label(
        *_size(address, side, side),
        letters.upper(),
        _colour(background, pictures.shade(name)),
        _colour(foreground, "#fff"),
    )


def _colour(text: str, otherwise: str) -> str:
    text = re.split("[,.]", text)[0].removeprefix("#").lower()
    if re.fullmatch("[0-9a-f]{3}|[0-9a-f]{6}", text):
        return f"#{text}"
    return text if re.fullmatch("[a-z]{3,20}", text) and text not in _NOT_COLOURS else otherwise


def _size(address: _Address, usual_width: int, usual_height: int) -> tuple[int, int]:
    """What the query asks for, else the path. One side alone keeps the usual proportions."""
    width = _number(address.query, "w", "width", "size", "s")
    height = _number(address.query, "h", "height", "size", "s")
    if not width and not height:
        width, height = _size_in_path(address)
    if not width and not height:
        return usual_width, usual_height
    width = width or height * usual_width // usual_height
    height = height or width * usual_height // usual_width
    scale = min(1, MAX_SIDE / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _size_in_path(address: _Address) -> tuple[int, int]:
    host, path = address.host, address.path
    if host.endswith(_SIZED_HOSTS) and (found := _SIZED_PATH.match(path)):
        return int(found[1]), int(found[2] or found[1])
    for pattern in (*_PATH_SIZES, _ONE_SIDE) if host in _LABEL_HOSTS else _PATH_SIZES:
        if found := pattern.search(path):
            return int(found[1]), int(found[2]) if pattern.groups == 2 else 0
    return 0, 0


def _number(query: dict[str, str], *names: str) -> int:
    values = (query.get(name, "") for name in names)
    return next((int(value) for value in values if re.fullmatch(_NUMBER, value)), 0)
