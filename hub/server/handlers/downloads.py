"""Serving uploads, and the files that an app's demo data links."""

import asyncio
import mmap
import os
import re
from pathlib import Path
from urllib.parse import quote

from starlette.responses import FileResponse, Response

from hub.bundles.assets import media_type
from hub.bundles.placeholders import placeholder
from hub.bundles.sites import Site, is_inside
from hub.errors import NotFound
from hub.server.call import Call, HubCall
from hub.server.masks import masked
from hub.sessions.episodes import EPISODE_KEY

_SHARED = "_default"
_REVALIDATE = "private, no-cache"
_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")


async def download(call: Call) -> Response:
    sid, name = call.arguments
    content = await call.hub.store.get_upload(call.key, name)
    if content is None and sid == _SHARED:
        content = await call.hub.store.get_upload((await call.to_shared_session()).key, name)
    if content is None:
        raise NotFound(f"there is no file {name[:200]!r} in this session: upload it first")
    if call.place.is_page_url:
        content = await asyncio.to_thread(_without_secrets, call, content)
    return _attachment(call, name, content, "no-store" if call.by_cookie else _REVALIDATE)


def is_demo_file(site: Site, sid: str, name: str) -> bool:
    """Whether this is a file that the app's demo data links, which is in no session."""
    is_listed = name in site.page.default_files or name in site.app.default_files
    return sid == _SHARED and (is_listed or _shipped(site, name) is not None)


async def demo_file(call: HubCall) -> Response:
    name = call.arguments[1]
    if path := _shipped(call.site, name):
        return _attachment(call, name, path, _REVALIDATE)
    return _attachment(call, name, await asyncio.to_thread(placeholder, name), _REVALIDATE)


def _shipped(site: Site, name: str) -> Path | None:
    if site.bundle is None or "/" in name:
        return None
    folder = site.bundle.folder / ".mock-files" / _SHARED
    path = folder / name
    return path if os.path.isfile(path) and is_inside(path, folder.resolve()) else None


def _attachment(call: HubCall, name: str, content: Path | bytes, caching: str) -> Response:
    headers = {
        # An upload is never run as a page: a link downloads it, and a frame gets no scripts.
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": caching,
    }
    content_type = media_type(name) or "application/octet-stream"
    if isinstance(content, Path):
        return FileResponse(content, headers=headers, media_type=content_type)
    return _ranged(call, content, headers | {"Accept-Ranges": "bytes"}, content_type)


def _without_secrets(call: Call, content: Path | bytes) -> Path | bytes:
    if isinstance(content, bytes):
        return masked(call, content)
    if content.stat().st_size == 0:
        return content
    with content.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
        is_clean = EPISODE_KEY.search(view) is None
    return content if is_clean else masked(call, content.read_bytes())


def _ranged(call: HubCall, content: bytes, headers: dict[str, str], content_type: str) -> Response:
    """Starlette serves ranges only of files. A request for several gets the whole."""
    wanted, size = _RANGE.fullmatch(call.header(b"range")), len(content)
    if wanted is None or wanted[0] == "bytes=-" or b"if-range" in call.headers:
        return Response(content, headers=headers, media_type=content_type)
    first, last = wanted.groups()
    start = int(first) if first else max(size - int(last), 0)
    end = min(int(last) + 1, size) if first and last else size
    if start >= end:
        return Response(status_code=416, headers={"Content-Range": f"bytes */{size}"})
    headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    return Response(content[start:end], 206, headers, content_type)
