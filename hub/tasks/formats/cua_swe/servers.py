"""A copy's running app and its backing service, each in a sandbox and a network of its own.

Ports are literal inside each sandbox. Between sandboxes, and to the browser, they are Unix sockets.
"""

import asyncio
import json
import re
import socket
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx2

from hub.browser.requests import Request, Response
from hub.errors import Abort
from hub.sandbox import Mount, View
from hub.sandbox.program import Program
from hub.settings import MIB
from hub.tasks.formats.cua_swe.project import CodeFailure, Project
from hub.tasks.formats.cua_swe.tunnel import Streams
from hub.tasks.formats.stage import ScriptRun

_RELAY = Mount(Path(__file__).with_name("inside") / "relay.py", "/cua/relay.py")
_LARGEST_REPLY = 64 * MIB
_POLL = 0.05
#: A verifier may listen on the ports next to the app's, so the service keeps far from those.
_PORTS_APART = 12_345
_DOWN = Response(502, {"Content-Type": "text/plain"}, b"The app did not answer.")
_REFRAMED = ("connection", "content-encoding", "content-length", "transfer-encoding")


class Door(NamedTuple):
    """The way to one server."""

    port: int
    #: Holds its socket. No sandbox can write there, and so swap it for a link to another.
    folder: Path

    @property
    def socket(self) -> str:
        return str(self.folder / "socket")


class Servers:
    def __init__(self, project: Project, folder: Path, *, runs_service: bool = True) -> None:
        """Unless it `runs_service`, a verifier serves at that door."""
        self._project, self._spec, self._sandbox = project, project.spec, project.sandbox
        self._folder, self._runs_service = folder, runs_service
        self.app = self._door(self._spec.port)
        self.service = self._door((self._spec.port + _PORTS_APART) % 30_000 + 1024)
        self._app: Program | None = None
        self._service: Program | None = None

    @property
    def service_has_ended(self) -> bool:
        return self._service is not None and self._service.has_ended

    @property
    def doors(self) -> list[Door]:
        return [self.app, self.service] if self._spec.service else [self.app]

    async def start(self, repo: Path, mounts: Sequence[Mount] = ()) -> None:
        """The app runs in `repo`. The service is started too, unless it is running."""
        service = self._spec.service if self._runs_service else None
        if service and (not self._service or self._service.has_ended):
            await self.stop()
            task = self._project.task.folder
            tmp = Path(tempfile.mkdtemp(dir=self._folder))
            view = View(
                [Mount(task, "/task")], task, tmp, {"TZ": self._project.rig.options.timezone}
            )
            self._service = self.launch(self._fill(service.command), view, self.service, [])
            if fault := await self._wait_for(self._service, self.service, service.health_path):
                raise Abort(f"the backing service {fault}")
        if not self._sandbox.confines:
            scripts = self._project.scripts()
            self._project.set_scripts(repo, {k: self._fill(v) for k, v in scripts.items()})
        first, *others = commands = [self._fill(command) for command in self._spec.launch]
        command = "".join(f"({each}\n) & " for each in commands) + "wait" if others else first
        view = self._project.view(repo, mounts)
        self._app = self.launch(command, view, self.app, self.doors[1:])
        if fault := await self._wait_for(self._app, self.app, "/"):
            raise CodeFailure(f"the app {fault}")

    def launch(self, command: str, view: View, own: Door | None, used: list[Door]) -> Program:
        """A program that serves at its `own` door, and can call those in `used`."""
        argv = ["/bin/sh", "-c", command]
        if not self._sandbox.confines:
            return self._sandbox.start(argv, view, limits=self._project.limits)
        with ExitStack() as stack:
            offers = []
            if own:
                Path(own.socket).unlink(missing_ok=True)
                listener = stack.enter_context(socket.socket(socket.AF_UNIX))
                listener.bind(own.socket)
                listener.listen(128)
                offers.append((listener.fileno(), own.port))
            mounts = [Mount(door.folder, f"/cua/{door.port}") for door in used]
            uses = [(door.port, f"/cua/{door.port}/socket") for door in used]
            links = json.dumps({"offers": offers, "uses": uses})
            return self._sandbox.start(
                [sys.executable, "-I", "-S", _RELAY.seen, links, *argv],
                replace(view, mounts=[*view.mounts, _RELAY, *mounts]),
                fds=[fd for fd, _ in offers],
                limits=self._project.limits,
            )

    def launch_verifier(self, command: str, view: View) -> Program:
        if self._runs_service:
            return self.launch(command, view, None, self.doors)
        return self.launch(command, view, self.service, [self.app])

    def addresses(self) -> dict[str, str]:
        """The variables by which a verifier finds the start page, and where to run the service."""
        start = urlsplit(self._spec.url)._replace(netloc=f"127.0.0.1:{self.app.port}")
        env = {"CUA_SWE_WEB_URL": start.geturl(), "CUA_SWE_WEB_PORT": str(self.app.port)}
        if not self._runs_service:
            env["CUA_SWE_CONTRACT_SERVICE_PORT"] = str(self.service.port)
        return env

    async def connect_to_app(self) -> Streams:
        if self._sandbox.confines:
            return await asyncio.open_unix_connection(self.app.socket)
        return await asyncio.open_connection("127.0.0.1", self.app.port)

    async def answer(self, request: Request) -> Response | None:
        """A browser's request. Any that is not for the app is refused."""
        if not re.match(rf"http://(127\.0\.0\.1|localhost):{self._spec.port}/", request.url):
            return None
        # Sooner than the engine would give up on the page: the app is the agent's code.
        seconds = self._project.rig.options.page_timeout / 2
        return await self._call(self.app, request, seconds) or _DOWN

    async def passed_limit(self) -> str | None:
        """How the app went beyond its disk, memory or processes, if it did."""
        ended = await self._app.stop() if self._app and self._app.has_ended else None
        return ended.overran if ended and ended.exhausted else None

    async def stop_app(self) -> list[ScriptRun]:
        app, self._app = self._app, None
        return [ScriptRun("app", await app.stop())] if app else []

    async def stop(self) -> list[ScriptRun]:
        """Returns what the app printed, for the trace."""
        service, self._service = self._service, None
        try:
            return await self.stop_app()
        finally:
            if service:
                await service.stop()

    def _door(self, port: int) -> Door:
        if not self._sandbox.confines:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
        return Door(port, Path(tempfile.mkdtemp(prefix="", dir=self._folder)))

    def _fill(self, command: str) -> str:
        command = re.sub(rf"(?<!\d){self._spec.port}(?!\d)", "{app_port}", command)
        command = command.replace("{app_port}", str(self.app.port))
        return command.replace("{service_port}", str(self.service.port))

    async def _wait_for(self, program: Program, door: Door, path: str) -> str | None:
        """Until it answers. Returns what it did instead."""
        seconds = self._project.rig.options.limits.seconds
        request = Request("GET", f"http://127.0.0.1:{door.port}{path}", {}, b"")
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not program.has_ended:
                    if await self._call(door, request, seconds):
                        return None
                    await asyncio.sleep(_POLL)
                return (await program.stop()).failure
        return f"did not answer in {seconds:g} s"

    async def _call(self, door: Door, request: Request, seconds: float) -> Response | None:
        parts = urlsplit(request.url)
        url = parts._replace(netloc=f"127.0.0.1:{door.port}", fragment="").geturl()
        headers = {"Host": parts.netloc, **request.headers, "Accept-Encoding": "identity"}
        uds = door.socket if self._sandbox.confines else None
        # A bare transport keeps no cookies, follows no redirect and asks no proxy.
        with suppress(httpx2.HTTPError, httpx2.InvalidURL, UnicodeError, OSError):
            async with (
                asyncio.timeout(seconds),
                httpx2.AsyncHTTPTransport(uds=uds, verify=False) as transport,
            ):
                sent = httpx2.Request(request.method, url, headers=headers, content=request.body)
                reply = await transport.handle_async_request(sent)
                body = bytearray()
                async for chunk in reply.aiter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_REPLY:
                        return None
                kept = [pair for pair in reply.headers.multi_items() if pair[0] not in _REFRAMED]
                return Response(reply.status_code, kept, bytes(body))
        return None
