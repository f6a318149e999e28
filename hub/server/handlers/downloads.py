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
from hub.errors import NotFound
from hub.server.access import admit, check_private
from hub.server.call import Call
from hub.server.masks import masked
from hub.sessions.episodes import EPISODE_KEY

_SHARED = "_default"
_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")


async def download(call: Call) -> Response:
    """The sid is in the path here, so this route admits its caller itself."""
    sid, name = call.arguments
    content = await _find_default(call, name) if sid == _SHARED else None
    if content is None:
        await admit(call, "session", sid)
        content = await call.hub.store.get_upload(call.key, name)
    if content is None and sid == _SHARED:
        call.key = call.key._replace(sid="")
        check_private(call, await call.session())
        content = await call.hub.store.get_upload(call.key, name)
    if content is None:
        raise NotFound(f"there is no file {name[:200]!r} in this session: upload it first")

    if call.guarded and call.episode:
        content = await asyncio.to_thread(_without_secrets, call, content)
    headers = {
        # An upload is never run as a page: a link downloads it, and a frame gets no scripts.
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store" if call.by_cookie else "private, no-cache",
    }
    content_type = media_type(name) or "application/octet-stream"
    if isinstance(content, Path):
        return FileResponse(content, headers=headers, media_type=content_type)
    return _ranged(call, content, headers | {"Accept-Ranges": "bytes"}, content_type)


async def _find_default(call: Call, name: str) -> Path | bytes | None:
    site = call.site
    if site.bundle and "/" not in name:
        path = site.bundle.folder / ".mock-files" / _SHARED / name
        if os.path.isfile(path):
            return path
    if name in site.page.default_files or name in site.app.default_files:
        return await asyncio.to_thread(placeholder, name)
    return None


def _without_secrets(call: Call, content: Path | bytes) -> Path | bytes:
    if isinstance(content, bytes):
        return masked(call, content)
    if content.stat().st_size == 0:
        return content
    with content.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
        is_clean = EPISODE_KEY.search(view) is None
    return content if is_clean else masked(call, content.read_bytes())


def _ranged(call: Call, content: bytes, headers: dict[str, str], content_type: str) -> Response:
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
