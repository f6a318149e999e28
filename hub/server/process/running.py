"""Running a hub until it is told to stop."""

import asyncio
import contextlib
import gc
import signal
import socket
import sys
from collections.abc import Awaitable, Callable

import uvicorn

from hub.bundles.ports import app_ports
from hub.bundles.sites import Sites
from hub.server import logs
from hub.server.addressing import Addressing
from hub.server.app import create_app
from hub.server.dispatch import Dispatcher
from hub.server.process import sockets
from hub.server.process.protocol import GuardedProtocol
from hub.server.process.workers import run_workers
from hub.server.services import Services
from hub.settings import Settings

_SHUTDOWN_SECONDS = 20
_LARGE_BLOCK = 8 * 1024 * 1024
_SWITCH_SECONDS = 0.0002
# Longer than clients and proxies keep an idle connection, so that they are the ones to close it.
_KEEP_ALIVE_SECONDS = 75

Started = Callable[[Services, str], Awaitable[None]]


def run(settings: Settings, started: Started) -> None:
    """`started` is called in each worker with the hub's local URL, once its store is open."""
    logs.configure(settings)
    _allow_many_connections()
    ports = app_ports(settings, Sites(settings))
    with contextlib.ExitStack() as stack:
        listeners = [
            stack.enter_context(listener)
            for port in (settings.port, *ports)
            for listener in sockets.listen(settings.host, port)
        ]
        url = _local_url(listeners[0])

        def serve_one() -> None:
            # uvicorn raises the signal again once it has finished, which would end the process.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, _exit)
            asyncio.run(_serve(settings, listeners, url, started))

        def release() -> None:
            for listener in listeners:
                listener.close()

        run_workers(settings.workers, serve_one, release)


async def _serve(
    settings: Settings, listeners: list[socket.socket], url: str, started: Started
) -> None:
    app = create_app(settings)
    hub: Services = app.state.hub
    GuardedProtocol.read_timeout = settings.read_timeout
    config = uvicorn.Config(
        # Not through Starlette's layer for errors, which would have none left to handle.
        Dispatcher(app, hub, Addressing(hub)),
        http=GuardedProtocol,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=sockets.BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    # Started here, not by uvicorn, so that a failure is one line and no traceback.
    await hub.start()
    try:
        await started(hub, url)
        # Parsing a state makes many objects and no cycles, so collections would find nothing.
        gc.freeze()
        gc.set_threshold(50_000)
        # Once glibc has freed a block this large, it stops mapping fresh pages for every read.
        bytes(_LARGE_BLOCK)
        # Beside a busy thread, the event loop waits this long after each of its system calls.
        sys.setswitchinterval(_SWITCH_SECONDS)
        await uvicorn.Server(config).serve(listeners)
    finally:
        await hub.stop()


def _exit(*_: object) -> None:
    raise SystemExit(0)


def _local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "127.0.0.1" if host == "0.0.0.0" else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _allow_many_connections() -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
