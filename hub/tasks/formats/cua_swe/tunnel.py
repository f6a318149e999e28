"""The browser's way to the app for what is no plain request, such as a WebSocket.

It is a SOCKS5 proxy (RFC 1928) that knows one destination.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_NO_LOGIN = b"\5\0"
#: The version, "connect", a reserved byte, and "by name", which is how Chromium gives any host.
_CONNECT = b"\5\1\0\3"
_GRANTED = b"\5\0\0\1" + bytes(6)
_HOSTS = (b"127.0.0.1", b"localhost")


class Tunnel:
    def __init__(self, port: int, connect: Callable[[], Awaitable[Streams]]) -> None:
        """A connection that asks for `port` on loopback is joined to one from `connect`."""
        self._port, self._connect = port, connect
        self._server: asyncio.Server | None = None
        self._writers: set[asyncio.StreamWriter] = set()

    async def open(self) -> str:
        """Returns its address, as a browser's proxy."""
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        if self._server:
            self._server.close()
        for writer in self._writers:
            writer.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writers.add(writer)
        # Python 3.11 logs a handler that is cancelled as its loop ends.
        with closing(writer), suppress(OSError, EOFError, asyncio.CancelledError):
            if await self._asks_for_the_app(reader, writer):
                from_app, to_app = await self._connect()
                writer.write(_GRANTED)
                await asyncio.gather(_copy(reader, to_app), _copy(from_app, writer))
        self._writers.discard(writer)

    async def _asks_for_the_app(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> bool:
        _, logins = await reader.readexactly(2)
        await reader.readexactly(logins)
        writer.write(_NO_LOGIN)
        if await reader.readexactly(4) != _CONNECT:
            return False
        (length,) = await reader.readexactly(1)
        host, port = await reader.readexactly(length), await reader.readexactly(2)
        return host in _HOSTS and int.from_bytes(port) == self._port


async def _copy(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
    with closing(target), suppress(OSError):
        while data := await source.read(65536):
            target.write(data)
            await target.drain()
