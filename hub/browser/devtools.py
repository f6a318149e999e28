"""Chromium's DevTools protocol, over the pair of pipes that it was started with.

It is spoken directly because a step is little more than a few small messages and a screenshot, and
relaying those through Playwright's driver costs as much as the browser's own work on them.
"""

import asyncio
import itertools
import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from hub.errors import HubError

Message = dict[str, Any]
#: Given an event's method and parameters. It must not wait for anything.
Listener = Callable[[str, Message], None]

_decode = msgspec.json.Decoder().decode


class CommandError(HubError):
    """Chromium refused a command, as it does when a page is replaced during one."""


class SessionEnded(HubError):
    """The tab was closed or has crashed, or Chromium has ended."""


class Session:
    """The line to one target, such as a tab. The browser's own has no id."""

    def __init__(self, connection: "Connection", id: str) -> None:
        self._connection, self.id = connection, id
        self._waiting: dict[int, asyncio.Future[Message]] = {}
        self.listener: Listener = _ignore
        self.ended: str | None = None

    def send(self, method: str, /, **params: Any) -> "asyncio.Future[Message]":
        """Sent at once, so commands keep their order and need not be awaited."""
        reply: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        if self.ended:
            _fail(reply, SessionEnded(self.ended))
        else:
            self._waiting[self._connection.write(self.id, method, params)] = reply
        return reply

    async def until_ended(self) -> None:
        if not self.ended:
            # No command has this number, so only `end` answers it.
            self._waiting[0] = asyncio.get_running_loop().create_future()
            with suppress(SessionEnded):
                await self._waiting[0]

    def end(self, reason: str) -> None:
        self.ended, self.listener = self.ended or reason, _ignore
        self._connection.sessions.pop(self.id, None)
        waiting, self._waiting = self._waiting, {}
        for reply in waiting.values():
            if not reply.done():
                _fail(reply, SessionEnded(reason))

    def receive(self, message: Message) -> None:
        if "id" not in message:
            self.listener(message["method"], message.get("params", {}))
        elif (reply := self._waiting.pop(message["id"], None)) and not reply.done():
            if error := message.get("error"):
                _fail(reply, CommandError(error["message"]))
            else:
                reply.set_result(message["result"])


class Connection(asyncio.Protocol):
    def __init__(self, on_lost: Callable[[], None]) -> None:
        self.browser = Session(self, "")
        self.sessions = {"": self.browser}
        self._on_lost = on_lost
        self._ids = itertools.count(1)
        self._unread = bytearray()
        self._pipes: list[Any] = []

    async def open(self, writing: int, reading: int) -> None:
        loop = asyncio.get_running_loop()
        out, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(writing, "wb", 0))
        self._pipes.append(out)
        back, _ = await loop.connect_read_pipe(lambda: self, os.fdopen(reading, "rb", 0))
        self._pipes.append(back)

    def session(self, id: str) -> Session:
        return self.sessions.get(id) or self.sessions.setdefault(id, Session(self, id))

    def write(self, session: str, method: str, params: Message) -> int:
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params}
        if session:
            message["sessionId"] = session
        self._pipes[0].write(json.dumps(message).encode() + b"\0")
        return number

    def close(self) -> None:
        for pipe in self._pipes:
            pipe.close()

    def data_received(self, data: bytes) -> None:
        *ends, rest = data.split(b"\0")
        for end in ends:
            text, self._unread = self._unread + end, bytearray()
            try:
                message = _decode(text)
            except msgspec.DecodeError:
                # A page's text may hold half of a surrogate pair, which only this parser takes.
                message = json.loads(text)
            if session := self.sessions.get(message.get("sessionId", "")):
                session.receive(message)
        self._unread += rest

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_lost()
        for session in list(self.sessions.values()):
            session.end("Chromium ended")


def _ignore(method: str, params: Message) -> None:
    """An ended session has this, and so does not keep its tab in memory."""


def _fail(reply: "asyncio.Future[Message]", error: HubError) -> None:
    reply.set_exception(error)
    # Nobody may be waiting for it, and asyncio logs a failure that was never looked at.
    reply.exception()
