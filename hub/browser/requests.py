"""Answering a window's requests from Python, for pages that have no server within its reach."""

import base64
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

from hub.browser.devtools import Message, Session


class Request(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]
    body: bytes


class Response(NamedTuple):
    status: int
    #: A header that is repeated needs the list.
    headers: Mapping[str, str] | list[tuple[str, str]]
    body: bytes


#: None refuses the request.
Handler = Callable[[Request], Awaitable[Response | None]]


async def answer_request(session: Session, paused: Message, handler: Handler) -> None:
    sent, name = paused["request"], paused["requestId"]
    parts = (base64.b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ()))
    response = None
    try:
        response = await handler(
            Request(sent["method"], sent["url"], sent["headers"], b"".join(parts))
        )
    finally:
        if response is None:
            session.send("Fetch.failRequest", requestId=name, errorReason="ConnectionRefused")
    if response is not None:
        status, headers, body = response
        pairs = headers.items() if isinstance(headers, Mapping) else headers
        session.send(
            "Fetch.fulfillRequest",
            requestId=name,
            responseCode=status,
            responseHeaders=[{"name": key, "value": value} for key, value in pairs],
            body=base64.b64encode(body).decode(),
        )
