"""`cua-hub tasks record`."""

import asyncio
import socket
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hub.cli.task_options import choosing, chosen_tasks, playing, read_options
from hub.cli.tasks._listening import address_of, listen
from hub.cli.tasks._playing import announced_engine
from hub.cli.tasks._terminal import interruptible, run_async, say
from hub.reports import summary
from hub.reports.fingerprints import fingerprints_of, settings_of
from hub.reports.results import ResultsFile, Row, WriteMode, open_results
from hub.tasks.engine.traces.folders import keep_trace
from hub.tasks.engine.traces.trace import Trace, trace_folder
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome

if TYPE_CHECKING:
    from hub.agents.recording.desk import Desk
    from hub.tasks.engine.engine import Engine


@click.command()
@choosing
@click.option("--host", default="127.0.0.1", help="Where to listen.")
@click.option("--port", type=click.IntRange(0, 65535), default=8200, help="0 picks a free one.")
@click.option("--rollouts", type=click.IntRange(1), default=1, help="Recordings of each task.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="recorded.jsonl",
    help="The results file. Traces go into a folder beside it.",
)
@click.option("--resume", is_flag=True, help="Record only the rollouts that have no reward yet.")
@click.option("--overwrite", is_flag=True, help="Replace earlier recordings.")
@playing
def record(
    host: str, port: int, rollouts: int, out: Path, resume: bool, overwrite: bool, **flags: Any
) -> None:
    """Solve the tasks at PATH yourself, from your own browser, and keep your actions."""
    if resume and overwrite:
        raise click.UsageError("--resume keeps the results that --overwrite replaces: give one")
    options = replace(read_options(flags), max_steps=None)
    settings = {"agent": "human"} | settings_of(options, flags["catalog"])
    mode: WriteMode = "resume" if resume else "overwrite" if overwrite else "new"

    async def record_rest() -> None:
        async with announced_engine(tasks, options, 1) as engine:
            wanted = {(task.id, n) for task in tasks for n in range(rollouts)}
            results.start(settings, wanted, fingerprints_of(tasks, {}, options.judge))
            done = {(row.task, row.rollout) for row in results.rows}
            plan = [(t, n) for t in tasks for n in range(rollouts) if (t.id, n) not in done]
            # Each trace links back to this page.
            summary.write_run_page(results.rows, tasks, results.traces)
            try:
                if plan:
                    await _record_all(engine, plan, results, listener)
            finally:
                page = summary.write_run_page(results.rows, tasks, results.traces)
                click.echo(f"Results: {out}\nTraces: {page}")

    with (
        interruptible("Stopped. Add --resume to record the rest."),
        listen(host, port) as listener,
        chosen_tasks(flags) as tasks,
        open_results(out, mode, settings) as results,
    ):
        run_async(record_rest())
    if {row.status for row in results.rows} - {"skipped"} == {"error"}:
        raise SystemExit(1)


async def _record_all(
    engine: "Engine", plan: list[tuple[Task, int]], results: ResultsFile, listener: socket.socket
) -> None:
    import uvicorn

    from hub.agents.recording.desk import Desk

    class Server(uvicorn.Server):
        # Ctrl-C has to stop the recording, and not only its page.
        capture_signals = staticmethod(nullcontext)  # type: ignore[assignment]

    desk = Desk()
    server = Server(uvicorn.Config(desk.app, log_level="warning", lifespan="off", ws="none"))
    serving = asyncio.create_task(server.serve([listener]))
    click.echo(f"Open http://{address_of(listener)}{desk.path}/")
    port = listener.getsockname()[1]
    say(f"From another machine, first run: ssh -L {port}:127.0.0.1:{port} THIS_MACHINE")
    try:
        for place, (task, number) in enumerate(plan, 1):
            trace = await _record(engine, desk, task, f"{place} of {len(plan)}")
            folder = results.traces / trace_folder(task.id, number)
            keep_trace(trace, folder, engine.options.keep_traces)
            results.add(row := Row(task.id, number, **vars(trace.outcome)))
            desk.show(task.id, trace.outcome)
            say(f"{row.status} {task.id} #{number}: {row.reason or row.reward}")
    finally:
        desk.close()
        server.should_exit = True
        await serving


async def _record(engine: "Engine", desk: "Desk", task: Task, place: str) -> Trace:
    while True:
        try:
            (rollout,) = await engine.group(task)
        except Exception as error:
            return Trace.of_unplayed(task, "human", Outcome.of_failure(error))
        rollout.trace.agent = "human"
        async with rollout:
            if await desk.play(rollout, place):
                await rollout.finish()
                return rollout.trace
