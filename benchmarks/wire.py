"""An HTTP client that costs far less than the servers with which it shares the cores."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import httptools

# One buffer serves every connection: each read is parsed before the next one starts.
_SCRATCH = memoryview(bytearray(1 << 20))


class WrongAnswer(Exception):
    """A server failed or did not do the work, so its figure would mean nothing."""


class _Reply:
    """Has no `on_body`, so the parser skips the body without copying it."""

    def __init__(self) -> None:
        self.complete: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.chunks: list[bytes] = []

    def on_message_complete(self) -> None:
        self.complete.set_result(None)


class _KeptReply(_Reply):
    def on_body(self, chunk: bytes) -> None:
        self.chunks.append(chunk)


class Connection(asyncio.BufferedProtocol):
    """One keep-alive connection to an app, with one request in flight at a time."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self.url = url
        self._host = parts.netloc
        self._prefix = parts.path.rstrip("/")
        self._reply: _Reply | None = None

    async def open(self) -> None:
        parts, loop = urlsplit(self.url), asyncio.get_running_loop()
        try:
            await loop.create_connection(lambda: self, parts.hostname or "", parts.port or 80)
        except OSError as error:
            raise WrongAnswer(f"cannot connect to {self.url}: {error}") from None

    def close(self) -> None:
        self._transport.close()

    async def get(self, route: str, *, keep: bool = False) -> bytes:
        return await self._send(f"GET {self._prefix}{route}", "", (), keep)

    async def post(self, sid: str, *body: bytes) -> None:
        headers = f"Content-Type: application/json\r\nContent-Length: {sum(map(len, body))}\r\n"
        await self._send(f"POST {self._prefix}/post?sid={sid}", headers, body, keep=False)

    async def browse(self, path: str) -> None:
        """Fetch a whole path with the encodings that a browser accepts over plain http."""
        await self._send(f"GET {path}", "Accept-Encoding: gzip, deflate\r\n", (), keep=False)

    async def _send(self, request: str, headers: str, body: tuple[bytes, ...], keep: bool) -> bytes:
        if self._transport.is_closing():
            # A server may close an idle connection.
            await self.open()
        reply = self._reply = _KeptReply() if keep else _Reply()
        self._parser = httptools.HttpResponseParser(reply)
        head = f"{request} HTTP/1.1\r\nHost: {self._host}\r\nAccept: */*\r\n{headers}\r\n"
        self._transport.write(b"".join((head.encode(), *body)))
        await reply.complete
        if (status := self._parser.get_status_code()) != 200:
            raise WrongAnswer(f"{self._host} answered {request} with {status}")
        return b"".join(reply.chunks)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport

    def get_buffer(self, sizehint: int) -> memoryview:
        return _SCRATCH

    def buffer_updated(self, nbytes: int) -> None:
        self._parser.feed_data(_SCRATCH[:nbytes])

    def connection_lost(self, error: Exception | None) -> None:
        if self._reply and not self._reply.complete.done():
            self._reply.complete.set_exception(WrongAnswer(f"{self._host} hung up: {error}"))


@contextlib.asynccontextmanager
async def connect(url: str) -> AsyncIterator[Connection]:
    connection = Connection(url)
    await connection.open()
    try:
        yield connection
    finally:
        connection.close()
