"""Reading request bodies, within the limits on size and time."""

import asyncio
import zlib
from collections.abc import AsyncGenerator
from typing import TypeVar

import msgspec
from starlette.types import Message

from hub.errors import BadInput, TooLarge, TooSlow
from hub.server.request import Request
from hub.state import codec
from hub.state.limits import check_values
from hub.store.offload import LARGE, sized_call

T = TypeVar("T")

#: A key that the hub's own server sets in the scope once the whole request has arrived.
WHOLE_BODY = "hub.whole_body"

_COMPRESSED = ("gzip", "x-gzip", "deflate")


async def chunks(call: Request, limit: int, flag: str) -> AsyncGenerator[bytes, None]:
    """The body as it was sent."""
    declared = call.headers.get(b"content-length", b"")
    if declared.isdigit() and int(declared) > limit:
        raise _too_large(limit, flag)
    size, more = 0, True
    seconds = call.hub.settings.read_timeout
    while more:
        try:
            async with asyncio.timeout(seconds):
                message = await call.receive()
        except TimeoutError:
            raise TooSlow(f"the body stalled for {seconds:g} s (--read-timeout)") from None
        chunk, more = _content(message), message.get("more_body", False)
        if (size := size + len(chunk)) > limit:
            raise _too_large(limit, flag)
        yield chunk


async def read_body(call: Request, limit: int = 0, flag: str = "--max-body") -> bytes:
    limit = limit or call.hub.settings.max_body
    encoding = call.header(b"content-encoding").strip().lower()
    if encoding not in ("", "identity", *_COMPRESSED):
        raise BadInput(f"the body's encoding is {encoding[:50]!r}: use gzip, or none")
    if WHOLE_BODY in call.scope:
        # Nothing can stall, which saves most requests a timer.
        body = _content(await call.receive())
        if len(body) > limit:
            raise _too_large(limit, flag)
    else:
        body = b"".join([chunk async for chunk in chunks(call, limit, flag)])
    if encoding not in _COMPRESSED and not (flag == "--max-body" and body[:2] == b"\x1f\x8b"):
        return body
    if len(body) < LARGE and (small := _inflate(body, min(LARGE, limit))) is not None:
        return small
    # One at a time, so that many small bombs cannot add up.
    async with call.hub.turns("inflate"):
        if (large := await asyncio.to_thread(_inflate, body, limit)) is None:
            raise _too_large(limit, flag)
    return large


async def read_as(call: Request, kind: type[T]) -> T:
    """A JSON object with the fields of `kind`. No body is an empty object."""
    return await parse_as(call, await read_body(call), kind)


async def parse_as(call: Request, body: bytes, kind: type[T]) -> T:
    # A page's changes take three levels for each one of the state.
    depth = 3 * call.hub.settings.max_depth + 8

    def parse() -> T:
        check_values(body, call.hub.settings.max_body, "the body")
        text = codec.read_state(body.strip() or codec.EMPTY, "the body", max_depth=depth)
        try:
            return msgspec.convert(codec.loads(text), kind)
        except (ValueError, msgspec.ValidationError) as error:
            raise BadInput(f"the body is not as expected: {error}") from None

    return await sized_call(len(body), parse)


def _content(message: Message) -> bytes:
    if message["type"] != "http.request":
        raise BadInput("the connection closed before the whole body had arrived")
    content: bytes = message.get("body", b"")
    return content


def _inflate(data: bytes, limit: int) -> bytes | None:
    """None if the result would be over `limit`. A gzip file may have several members."""
    parts, size, at = [], 0, 0
    view = memoryview(data)
    try:
        while at < len(data):
            inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
            while not inflater.eof:
                # In slices, or each of many small members would copy all that follow it.
                if not (piece := view[at : at + 4096]):
                    raise BadInput("the compressed body is cut short")
                parts.append(inflater.decompress(piece))
                at += len(piece) - len(inflater.unused_data)
                if (size := size + len(parts[-1])) > limit:
                    return None
    except zlib.error as error:
        raise BadInput(f"the body is not valid gzip: {error}") from None
    return b"".join(parts)


def _too_large(limit: int, flag: str) -> TooLarge:
    return TooLarge(f"the body is over the limit of {limit} bytes: send less, or raise {flag}")
