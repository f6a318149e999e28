"""Loads that any server of the state API can be put under."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import urlsplit

from benchmarks.servers import Server
from benchmarks.states import Workload, confirm
from benchmarks.wire import Connection, WrongAnswer, connect

Result = TypeVar("Result")

CONNECTIONS = 16
WRITES_PER_EPISODE = 20
RESET = b'{"action":"reset"}'


@dataclass
class Tally:
    """What one server did in one round."""

    server: Server
    done: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    latencies: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        cpu, start = self.server.cpu_seconds(), time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start
        self.cpu_seconds += self.server.cpu_seconds() - cpu

    async def timed(self, request: Awaitable[Result]) -> Result:
        start = time.perf_counter()
        result = await request
        self.latencies.append(time.perf_counter() - start)
        return result


@dataclass(frozen=True)
class Effort:
    seconds: float
    episodes: int


@dataclass
class _Writer:
    connection: Connection
    workload: Workload
    sid: str = field(default_factory=lambda: str(uuid.uuid4()))
    mark: bytes = b""

    async def write(self, action: str = "set_current") -> None:
        self.mark = await self.workload.write(self.connection, self.sid, action)

    async def go(self) -> None:
        await self.connection.get(f"/go?sid={self.sid}")

    async def confirm(self) -> None:
        await confirm(self.connection, self.sid, self.mark)


async def episodes(server: Server, workload: Workload, effort: Effort) -> Tally:
    """All episodes start at once, each on a connection of its own."""
    tally = Tally(server)
    assets = await server.assets()

    async def episode() -> None:
        async with contextlib.AsyncExitStack() as stack:

            async def begin() -> _Writer:
                writer = _Writer(await stack.enter_async_context(connect(server.url)), workload)
                await writer.write("set")
                return writer

            writer = await tally.timed(begin())
            for path in (f"{urlsplit(server.url).path}/?sid={writer.sid}", *assets):
                await tally.timed(writer.connection.browse(path))
            await tally.timed(writer.connection.get(f"/state?sid={writer.sid}"))
            for _ in range(WRITES_PER_EPISODE):
                await tally.timed(writer.write())
            await tally.timed(writer.confirm())
            await tally.timed(writer.connection.post(writer.sid, RESET))

    async def attempt() -> None:
        try:
            await episode()
            tally.done += 1
        except WrongAnswer as error:
            tally.errors.append(str(error))

    with tally.running():
        await asyncio.gather(*(attempt() for _ in range(effort.episodes)))
    return tally


async def set_current(server: Server, workload: Workload, effort: Effort) -> Tally:
    return await _repeat("write", server, workload, effort)


async def go_unchanged(server: Server, workload: Workload, effort: Effort) -> Tally:
    return await _repeat("go", server, workload, effort)


async def go_after_write(server: Server, workload: Workload, effort: Effort) -> Tally:
    """Writes and reads take turns, and only the reads are on the clock."""
    tally = Tally(server)
    async with _writers(server, workload) as writers:
        while tally.seconds < effort.seconds / 2:
            await asyncio.gather(*(writer.write() for writer in writers))
            with tally.running():
                await asyncio.gather(*(tally.timed(writer.confirm()) for writer in writers))
    tally.done = len(tally.latencies)
    return tally


async def _repeat(step: str, server: Server, workload: Workload, effort: Effort) -> Tally:
    tally = Tally(server)

    async def loop(writer: _Writer) -> None:
        while time.perf_counter() < deadline:
            await tally.timed(writer.write() if step == "write" else writer.go())

    async with _writers(server, workload) as writers:
        deadline = time.perf_counter() + effort.seconds
        with tally.running():
            await asyncio.gather(*map(loop, writers))
    tally.done = len(tally.latencies)
    return tally


@contextlib.asynccontextmanager
async def _writers(server: Server, workload: Workload) -> AsyncIterator[list[_Writer]]:
    """Sessions that differ from their baselines, checked before and after their use."""

    async def prepare(writer: _Writer) -> None:
        await writer.write("set")
        await writer.write()
        await writer.confirm()

    async def finish(writer: _Writer) -> None:
        await writer.confirm()
        await writer.connection.post(writer.sid, RESET)

    async with contextlib.AsyncExitStack() as stack:
        writers = [
            _Writer(await stack.enter_async_context(connect(server.url)), workload)
            for _ in range(CONNECTIONS)
        ]
        await asyncio.gather(*map(prepare, writers))
        yield writers
        await asyncio.gather(*map(finish, writers))
