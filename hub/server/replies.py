"""Building responses."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

import orjson
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from hub.pages import render
from hub.state import codec

_JSON_HEADERS = [
    (b"content-type", b"application/json; charset=utf-8"),
    (b"cache-control", b"no-store"),
]
_COPY_LIMIT = 32 * 1024
_BATCH_BYTES = 256 * 1024


class JsonReply(Response):
    """JSON that is already text, in parts. A large state is sent without being copied."""

    def __init__(
        self, *parts: bytes, status: int = 200, headers: Mapping[str, str] | None = None
    ) -> None:
        size = sum(map(len, parts))
        self.status_code = status
        self.raw_headers = [*_JSON_HEADERS, (b"content-length", b"%d" % size)]
        if headers:
            self.raw_headers += [(n.lower().encode(), v.encode()) for n, v in headers.items()]
        self._parts = parts if size > _COPY_LIMIT * len(parts) else (b"".join(parts),)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = {"status": self.status_code, "headers": self.raw_headers}
        await send({"type": "http.response.start", **start})
        for part in self._parts[:-1]:
            await send({"type": "http.response.body", "body": part, "more_body": True})
        await send({"type": "http.response.body", "body": self._parts[-1]})


def json_reply(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Text that is JSON already, such as a stored state, is given as an `orjson.Fragment`."""
    return JsonReply(written(value), status=status, headers=headers)


def written(value: Any) -> bytes:
    """orjson refuses integers beyond 64 bits and halves of surrogate pairs. The codec does not."""
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        if type(value) is dict:
            return codec.join({key: written(member) for key, member in value.items()})
        if type(value) is list:
            return b"[%b]" % b",".join(map(written, value))
        return codec.dumps(value)


async def list_reply(
    name: str, items: Iterator[bytes], headers: Mapping[str, str] | None = None
) -> Response:
    """`{name: [items]}`, of any length: each batch is made in a thread once the last was sent."""

    def batch() -> bytes:
        texts, size = [], 0
        while size < _BATCH_BYTES and (text := next(items, None)):
            texts.append(text)
            size += len(text)
        return b",".join(texts)

    # Before the status is sent, so that a failure here is still an ordinary error.
    opening = b"{%b:[%b" % (codec.dumps(name), await asyncio.to_thread(batch))
    if len(opening) < _BATCH_BYTES:
        return JsonReply(opening, b"]}", headers=headers)

    async def parts() -> AsyncIterator[bytes]:
        yield opening
        while texts := await asyncio.to_thread(batch):
            yield b"," + texts
        yield b"]}"

    response = StreamingResponse(parts(), headers=headers)
    response.raw_headers += _JSON_HEADERS
    return response


def plain_page(template: str, status: int = 200, **values: Any) -> Response:
    """A page of the hub's own."""
    page = render(template, **values)
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-store"}
    return HTMLResponse(page.encode(errors="replace"), status, headers)


def notice(title: str, text: str, status: int = 200) -> Response:
    return plain_page("plain.html", status, title=title, text=text)


def redirect(location: str, status: int = 307) -> Response:
    return Response(status_code=status, headers={"Location": location, "Cache-Control": "no-store"})
