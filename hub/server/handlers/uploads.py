"""Taking uploads, in the standard shape and in those that some bundles expect."""

import asyncio
import hashlib
import io
import os
import re
import unicodedata
from collections.abc import AsyncGenerator
from datetime import UTC, datetime
from email.message import Message
from email.utils import collapse_rfc2231_value
from typing import IO, Any, NamedTuple
from urllib.parse import quote

from python_multipart.multipart import parse_options_header
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.responses import Response

from hub.bundles.assets import media_type
from hub.errors import NO_SPACE, BadInput, DiskFull, Forbidden, Unavailable
from hub.server.bodies import chunks, read_body
from hub.server.call import Call
from hub.server.masks import files_path, shown_sid
from hub.server.replies import json_reply
from hub.sessions.pages import REASONS
from hub.state.flags import Flag

_LONGEST_STEM = 100
_END_BYTES = 4096
_LONGEST_HEADER = 8192


class _File(NamedTuple):
    name: str
    content: IO[bytes]
    content_type: str | None


class _FormParser(MultiPartParser):
    """Also reads `filename*`, which is how .NET and older urllib3 send a name beyond ASCII."""

    _value = b""

    def on_header_value(self, data: bytes, start: int, end: int) -> None:
        self._value += data[start:end]
        if len(self._value) > _LONGEST_HEADER:
            raise MultiPartException(f"a part's header is over {_LONGEST_HEADER} bytes")

    def on_header_end(self) -> None:
        value, self._value = _with_plain_filename(self._value), b""
        super().on_header_value(value, 0, len(value))
        super().on_header_end()


async def upload(call: Call) -> Response:
    content_type = call.header(b"content-type")
    if content_type.lower().startswith("multipart/form-data"):
        return json_reply({"success": True, "files": await _store_form(call)})
    if call.site.page.uploads in ("multipart", "none") and call.param("filename") is None:
        raise BadInput("an upload must be multipart/form-data, or name its file with ?filename=")
    file = await _store_body(call)
    # One reply that has the fields of every raw shape.
    named = {"filename": file["stored_name"], "url": file["url"]}
    return json_reply({"success": True, "sid": shown_sid(call) or None, **named, "files": [file]})


async def upload_from_page(call: Call) -> Response:
    if call.episode and call.episode.sealed:
        await call.hub.pages.refuse(call.key, Flag.SEALED_WRITE)
        raise Forbidden(f"the hub {REASONS[Flag.SEALED_WRITE]}")
    return await upload(call)


async def listing(call: Call) -> Response:
    files = [
        {
            "name": file.name,
            "size": file.size,
            "url": _url(call, file.name),
            "updatedAt": datetime.fromtimestamp(file.time, UTC).isoformat(timespec="milliseconds"),
        }
        for file in await call.hub.store.uploads(call.key)
    ]
    return json_reply({"sid": shown_sid(call) or None, "files": files})


async def _store_form(call: Call) -> list[dict[str, Any]]:
    try:
        form = await _FormParser(Headers(scope=call.scope), _whole_form(call)).parse()
    except MultiPartException as error:
        raise BadInput(f"the upload cannot be read: {error.message}") from None
    except OSError as error:
        if error.errno in NO_SPACE:
            raise DiskFull("the disk for temporary files is full: free some space") from None
        raise Unavailable(f"cannot hold the upload in a temporary file: {error.strerror}") from None
    try:
        files = [part for _, part in form.multi_items() if isinstance(part, UploadFile)]
        if not files:
            raise BadInput("the upload has no file in it: give a part a filename")
        return await _store(call, [_File(f.filename or "", f.file, f.content_type) for f in files])
    finally:
        await form.close()


def _with_plain_filename(header: bytes) -> bytes:
    """Repeats a `filename*` at the end as a `filename`, where it overrides any other."""
    if b"filename*" not in header.lower():
        return header
    message = Message()
    message["Content-Type"] = header.decode("latin-1")
    try:
        for key, value in message.get_params() or ():
            if key == "filename" and isinstance(value, tuple):
                name = collapse_rfc2231_value(value)
                header += b'; filename="%b"' % re.sub(r'["\\]', r"\\\g<0>", name).encode()
    except (TypeError, ValueError):
        raise MultiPartException("write its filename* like UTF-8''a%20b.pdf") from None
    return header


async def _whole_form(call: Call) -> AsyncGenerator[bytes, None]:
    """Starlette's parser has no limit on a file's size, and takes a body that stops short."""
    end = b""
    async for chunk in chunks(call, call.hub.settings.max_upload, "--max-upload"):
        end = (end + chunk[-_END_BYTES:])[-_END_BYTES:]
        yield chunk
    boundary = parse_options_header(call.header(b"content-type"))[1][b"boundary"]
    if b"--%b--" % boundary not in end:
        raise BadInput("the upload is cut short: its last part has no closing boundary")


async def _store_body(call: Call) -> dict[str, Any]:
    content = await read_body(call, call.hub.settings.max_upload, "--max-upload")
    name = call.param("filename") or call.header(b"x-filename") or "upload"
    [stored] = await _store(call, [_File(name, io.BytesIO(content), call.header(b"content-type"))])
    return stored


async def _store(call: Call, files: list[_File]) -> list[dict[str, Any]]:
    """All of them, or none."""
    described = await asyncio.to_thread(lambda: [_described(call, file) for file in files])
    pairs = zip(described, files, strict=True)
    await call.hub.sessions.upload(call.key, {d["stored_name"]: f.content for d, f in pairs})
    return described


def _described(call: Call, file: _File) -> dict[str, Any]:
    digest, size = _measure(file.content)
    # By content, not by chance, so that the same actions give the same state.
    stored_name = f"{digest[:8]}_{_safe_name(file.name)}"
    return {
        "original_name": file.name,
        "stored_name": stored_name,
        "size": size,
        "content_type": file.content_type or media_type(file.name) or "application/octet-stream",
        "url": _url(call, stored_name),
    }


def _measure(content: IO[bytes]) -> tuple[str, int]:
    digest = hashlib.sha256()
    while block := content.read(1024 * 1024):
        digest.update(block)
    size = content.tell()
    content.seek(0)
    return digest.hexdigest(), size


def _safe_name(name: str) -> str:
    """Letters, marks and digits of any script stay, so that a download keeps its name."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    kept = "".join(c if c in "._-" or unicodedata.category(c)[0] in "LMN" else "_" for c in name)
    stem, suffix = os.path.splitext(kept)
    return stem[:_LONGEST_STEM] + suffix[:20] or "file"


def _url(call: Call, name: str) -> str:
    return files_path(shown_sid(call)) + quote(name)
