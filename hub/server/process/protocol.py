"""uvicorn's HTTP protocol, with the limits that it lacks on a request's head, and fewer writes.

The class is not public in uvicorn, so pyproject.toml allows only versions that have been tested.
"""

import asyncio
import os
from typing import ClassVar, cast

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from hub.server.bodies import WHOLE_BODY

MAX_HEAD_BYTES = 1024 * 1024
#: More than this is not held back. The system takes at least 1,024 parts in a call.
_HELD_BYTES = 4 * 1024 * 1024
_HELD_PARTS = 256


class _JoinedWrites:
    """Sends what was written in one turn of the event loop by one system call, with no copy.

    A write that has to wake its reader costs more than all the rest of a small request.
    """

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport = transport
        self._descriptor: int = transport.get_extra_info("socket").fileno()
        self._loop = loop
        self._held: list[bytes] = []
        self._size = 0
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if not self._held:
            self._loop.call_soon(self.flush)
        self._held.append(data)
        self._size += len(data)
        if self._size > _HELD_BYTES or len(self._held) > _HELD_PARTS:
            self.flush()

    def flush(self) -> None:
        held, self._held, self._size, sent = self._held, [], 0, 0
        if not held or self.is_closing():
            return
        if not self._transport.get_write_buffer_size():
            # The transport takes what is left, and meets any failure itself.
            try:  # noqa: SIM105
                sent = os.writev(self._descriptor, held)
            except OSError:
                pass
        for part in held:
            if sent < len(part) and not self.is_closing():
                self._transport.write(memoryview(part)[max(sent, 0) :])
            sent -= len(part)

    def close(self) -> None:
        self.flush()
        self._transport.close()


class GuardedProtocol(HttpToolsProtocol):
    """Closes a connection that sends no whole head in time, or an endless one."""

    read_timeout: ClassVar[float] = 10

    _in_head = True
    _head_bytes = 0
    #: The head of a request that offered another protocol, without the offer.
    _plain_head = b""
    #: Requests begun, now and when the watch last looked.
    _requests = 0
    _requests_seen = 0
    _watch: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._writes = _JoinedWrites(transport, self.loop)
        self._watch = self.loop.call_later(self.read_timeout, self._look)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._watch:
            self._watch.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self._parse(data)
        except HttpParserError:
            self.send_400_response("This is not a valid HTTP request.")
        if self._in_head:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                self.transport.abort()

    def _parse(self, data: bytes | memoryview) -> None:
        """The parser skips the body after `Upgrade: h2c`, so that request is read again without."""
        while True:
            try:
                self.parser.feed_data(data)
                return
            except HttpParserUpgrade as upgrade:
                data = memoryview(data)[upgrade.args[0] :]
            head, self._plain_head = self._plain_head, b""
            self.parser = HttpRequestParser(self)
            self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            self.parser.feed_data(head)

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade() and (method := self.parser.get_method()) != b"CONNECT":
            start = b"%b %b HTTP/%b" % (method, self.url, self.parser.get_http_version().encode())
            headers = (b"%b: %b" % header for header in self.headers if header[0] != b"upgrade")
            self._plain_head = b"\r\n".join([start, *headers, b"", b""])
            return
        self._in_head, self._head_bytes = False, 0
        self._requests += 1
        super().on_headers_complete()
        self.cycle.transport = cast(asyncio.Transport, self._writes)

    def eof_received(self) -> None:
        self._writes.flush()

    def shutdown(self) -> None:
        self._writes.flush()
        super().shutdown()

    def on_message_complete(self) -> None:
        if self._plain_head:
            return
        self._in_head = True
        cast("dict[str, object]", self.scope)[WHOLE_BODY] = True
        super().on_message_complete()

    def _look(self) -> None:
        """One timer a connection, not one a request. A handler times its own body."""
        answering = self.cycle is not None and not self.cycle.response_complete
        # Between requests, uvicorn's own keep-alive timer is running.
        if answering or self.timeout_keep_alive_task or self._requests != self._requests_seen:
            self._requests_seen = self._requests
            self._watch = self.loop.call_later(self.read_timeout, self._look)
        else:
            self.transport.close()
