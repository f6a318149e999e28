"""Small valid files, for those that an app's demo data links but its folder lacks."""

import hashlib
import html
import io
import json
import wave
import zipfile
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import PurePosixPath

from hub.bundles import office
from hub.bundles.pictures import scene


@lru_cache(maxsize=128)
def placeholder(name: str) -> bytes:
    """A file of the type that `name` ends in, or plain text if that type is unknown."""
    path = PurePosixPath(name)
    title = "".join(filter(str.isprintable, path.stem.replace("_", " "))) or "Untitled"
    return _MAKERS.get(path.suffix.lower(), _text)(title)


def _text(title: str) -> bytes:
    return f"{title}\n".encode()


def _json(title: str) -> bytes:
    return json.dumps({"title": title}, indent=2).encode()


def _csv(title: str) -> bytes:
    return ('title\r\n"' + title.replace('"', '""') + '"\r\n').encode()


def _html(title: str) -> bytes:
    text = html.escape(title)
    return f'<!doctype html><meta charset="utf-8"><title>{text}</title><h1>{text}</h1>'.encode()


def _svg(title: str) -> bytes:
    return scene(640, 400, title)


def _raster(image_format: str, title: str) -> bytes:
    from PIL import Image, ImageDraw  # Slow to import, and most hubs never need it.

    shade = tuple(48 + byte // 2 for byte in hashlib.sha256(title.encode()).digest()[:3])
    image = Image.new("RGB", (640, 400), shade)
    ImageDraw.Draw(image).text((320, 200), title, fill="white", anchor="mm", font_size=32)
    output = io.BytesIO()
    image.save(output, image_format)
    return output.getvalue()


def _wav(title: str) -> bytes:
    output = io.BytesIO()
    with wave.open(output, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    return output.getvalue()


def _pdf(title: str) -> bytes:
    # A hexadecimal string needs no escaping.
    text = f"BT /F1 24 Tf 72 700 Td <{title.encode('cp1252', 'replace').hex()}> Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R"
        " /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(text)} >>\nstream\n{text}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    body = "%PDF-1.4\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n"
    return f"{body}{table}{trailer}%%EOF\n".encode()


def _archive(parts: Mapping[str, str | bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in parts.items():
            # A bare ZipInfo has a fixed date, so the bytes are the same in every rollout.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def _fig(title: str) -> bytes:
    """The zip container only: the format of the drawing inside it is not published."""
    return _archive({"meta.json": _json(title), "thumbnail.png": _raster("PNG", title)})


_MAKERS: dict[str, Callable[[str], bytes]] = {
    ".csv": _csv,
    ".docx": lambda title: _archive(office.document(title)),
    ".fig": _fig,
    ".gif": partial(_raster, "GIF"),
    ".html": _html,
    ".ico": partial(_raster, "ICO"),
    ".jpeg": partial(_raster, "JPEG"),
    ".jpg": partial(_raster, "JPEG"),
    ".json": _json,
    ".pdf": _pdf,
    ".png": partial(_raster, "PNG"),
    ".pptx": lambda title: _archive(office.presentation(title)),
    ".svg": _svg,
    ".wav": _wav,
    ".webp": partial(_raster, "WEBP"),
    ".xlsx": lambda title: _archive(office.workbook(title)),
    ".zip": lambda title: _archive({"README.txt": _text(title)}),
}
