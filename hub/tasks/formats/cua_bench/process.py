"""A task's main.py, running in its sandbox, and the calls that it makes on its session."""

import asyncio
import json
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import msgspec

from hub.errors import Abort
from hub.sandbox import Mount, View
from hub.sandbox.program import Finished, Program
from hub.sandbox.sandbox import Sandbox
from hub.sandbox.view import BUNDLE
from hub.settings import MIB
from hub.tasks.formats.cua_bench import sdk

_LARGEST_CALL = 64 * MIB


class _Call(msgspec.Struct, tag_field="call", tag=str.lower):
    pass


class Launch(_Call):
    html: str | None = None
    files: dict[str, bytes] = {}


class Script(_Call):
    source: str
    #: None is the one in front.
    window: int | None = None


class Act(_Call):
    actions: list[dict[str, Any]]
    window: int | None = None


class Screenshot(_Call):
    pass


class Unsupported(_Call):
    what: str


class Returned(_Call):
    reward: float | None = None


class Raised(_Call):
    error: str


Call = Launch | Script | Act | Screenshot | Unsupported | Returned | Raised


class TaskProcess:
    def __init__(
        self, program: Program, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._program, self._reader, self._writer = program, reader, writer

    @classmethod
    async def start(cls, sandbox: Sandbox, files: Path, tmp: Path, timezone: str) -> Self:
        task = Mount(files, BUNDLE, writable=True)
        view = View([task], files, tmp, {"CUA_BUNDLE": sandbox.path_of(task), "TZ": timezone})
        ours, theirs = socket.socketpair()
        with theirs:
            reader, writer = await asyncio.open_connection(sock=ours, limit=_LARGEST_CALL)
            try:
                argv = [sys.executable, *sdk.ARGUMENTS, str(theirs.fileno())]
                return cls(sandbox.start(argv, view, fds=[theirs.fileno()]), reader, writer)
            except BaseException:
                writer.close()
                raise

    def tell(self, **message: Any) -> None:
        self._writer.write(json.dumps(message).encode() + b"\n")

    async def next_call(self, seconds: float) -> Call:
        try:
            with suppress(ConnectionError):
                if line := await asyncio.wait_for(self._reader.readline(), seconds):
                    call: Call = msgspec.json.decode(line, type=Call, strict=False)
                    return call
        except TimeoutError:
            raise Abort(f"main.py made no call for {seconds:g} s") from None
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise Abort(f"main.py made a call that cannot be read: {error}") from None
        finished = await self._program.wait(seconds)
        raise Abort(
            f"main.py {finished.overran or f'ended: {finished.last_line}'}".removesuffix(": ")
        )

    async def stop(self) -> Finished:
        """It ends by itself when its socket closes, having written what it printed."""
        self._writer.close()
        return await self._program.wait(2)
