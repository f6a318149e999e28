"""`cua-hub tasks serve`."""

import asyncio
import os
import socket
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hub.cli.task_options import choosing, paths_of, playing, read_options
from hub.cli.tasks._listening import address_of, listen
from hub.cli.tasks._playing import fitting
from hub.cli.tasks._terminal import interruptible, say
from hub.errors import BadInput
from hub.tasks.keywords import selection_of
from hub.tasks.sizing import Machine

if TYPE_CHECKING:
    from hub.tasks.engine.engine import Engine


@click.command(context_settings={"default_map": {"jobs": lambda: max(64, Machine.here().capacity)}})
@choosing
@click.option("--host", default="127.0.0.1", help="Where to listen. The server has no login.")
@click.option("--port", type=click.IntRange(0, 65535), default=8100, help="0 picks a free one.")
@click.option(
    "--traces", type=click.Path(file_okay=False, path_type=Path), help="A folder for traces."
)
@playing
def serve(host: str, port: int, jobs: int, traces: Path | None, **flags: Any) -> None:
    """Serve the tasks at PATH to OpenEnv's clients, on the WebSocket /ws."""
    # OpenEnv imports Gradio, which would report its use.
    os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
    if not find_spec("openenv"):
        raise BadInput(
            "this needs OpenEnv: install cua-hub with its extra, pip install '.[openenv]'"
        )
    options = read_options(flags)
    options = replace(options, screenshots=options.screenshots and traces is not None)
    from hub.tasks.engine.engine import Engine

    with interruptible("Stopped."), listen(host, port) as listener:
        engine = Engine(
            paths_of(flags),
            selection=selection_of(flags),
            options=options,
            capacity=jobs,
            traces=traces,
        )
        engine.capacity = fitting(jobs, engine.tasks.values())
        asyncio.run(_serve(engine, engine.capacity, listener))


async def _serve(engine: "Engine", sessions: int, listener: socket.socket) -> None:
    import uvicorn

    from hub.integrations.openenv import make_app

    async with engine:
        say(str((await engine.start()).sandbox))
        app = make_app(engine, sessions)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5)
        click.echo(f"Serving {len(engine.task_ids)} tasks on ws://{address_of(listener)}/ws")
        await uvicorn.Server(config).serve([listener])
