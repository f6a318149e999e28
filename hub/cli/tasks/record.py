"""`cua-hub tasks record`."""

import asyncio
import socket
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from hub.cli.task_options import choosing, chosen_tasks, playing, read_options
from hub.cli.tasks._listening import address_of, listen
from hub.cli.tasks._playing import (
    announced_engine,
    exit_if_only_errors,
    open_ledger,
    results_options,
)
from hub.cli.tasks._terminal import interruptible, run_async, say
from hub.reports.results import Row
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome

if TYPE_CHECKING:
    from hub.agents.recording.desk import Desk
    from hub.tasks.engine.engine import Engine
    from hub.tasks.engine.ledger import Ledger


@click.command()
@choosing
@click.option("--host", default="127.0.0.1", help="Where to listen.")
@click.option("--port", type=click.IntRange(0, 65535), default=8200, help="0 picks a free one.")
@results_options("recorded.jsonl")
@playing
def record(host: str, port: int, **flags: Any) -> None:
    """Solve the tasks at PATH yourself, from your own browser, and keep your actions."""
    options = replace(read_options(flags), max_steps=None)

    async def record_rest() -> list[Row]:
        async with (
            open_ledger(flags, tasks, options, {"agent": "human"}) as ledger,
            announced_engine(tasks, options, 1) as engine,
        ):
            await ledger.start((await engine.start()).builds, flags["rollouts"])
            plan = [(task, number) for task in tasks for number in range(flags["rollouts"])]
            await _record_all(engine, plan, ledger, listener)
        return ledger.rows

    with (
        interruptible("Stopped. Add --resume to record the rest."),
        listen(host, port) as listener,
        chosen_tasks(flags) as tasks,
    ):
        exit_if_only_errors(run_async(record_rest()))


async def _record_all(
    engine: "Engine", plan: list[tuple[Task, int]], ledger: "Ledger", listener: socket.socket
) -> None:
    import uvicorn

    from hub.agents.recording.desk import Desk

    class Server(uvicorn.Server):
        # Ctrl-C has to stop the recording, and not only its page.
        capture_signals = staticmethod(nullcontext)  # type: ignore[assignment]

    desk = Desk([(task.id, number) for task, number in plan], ledger.rows)
    server = Server(uvicorn.Config(desk.app, log_level="warning", lifespan="off", ws="none"))
    serving = asyncio.create_task(server.serve([listener]))
    click.echo(f"Open http://{address_of(listener)}{desk.path}/")
    port = listener.getsockname()[1]
    say(f"From another machine, first run: ssh -L {port}:127.0.0.1:{port} THIS_MACHINE")
    try:
        place = await desk.choose() if desk.next_place is None else desk.next_place
        while place is not None:
            place = await _record(engine, desk, ledger, place, *plan[place])
    finally:
        desk.close()
        server.should_exit = True
        await serving


async def _record(
    engine: "Engine", desk: "Desk", ledger: "Ledger", place: int, task: Task, number: int
) -> int | None:
    """Returns the place in the plan that the person wants next."""
    desk.clear()
    try:
        (rollout,) = await engine.group(task)
    except Exception as error:
        trace = Trace.of_unplayed(task, "human", Outcome.of_failure(error))
    else:
        trace = rollout.trace
        trace.agent = "human"
        async with rollout:
            if (instead := await desk.play(rollout, place)) is not None:
                return instead
            await rollout.finish()
    earlier = desk.rows.get(place)
    # A failure of the machinery must not cost them a recording.
    is_kept = trace.reward is not None or earlier is None or earlier.reward is None
    if is_kept:
        row = await ledger.add(task, number, trace, again=earlier is not None)
    else:
        row = Row(task.id, number, **trace.outcome.as_json())
    say(f"{row.status} {task.id} #{number}: {row.reason or row.reward}")
    desk.show(place, row, is_kept=is_kept)
    if row.status == "skipped" and desk.next_place is not None:
        return desk.next_place
    return await desk.choose()
