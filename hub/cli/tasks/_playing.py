"""What the commands that play rollouts share."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich import progress as bars
from rich.console import Console

from hub.cli.options import F
from hub.cli.task_options import together
from hub.cli.tasks._terminal import say
from hub.reports.results import Row
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions
from hub.tasks.sizing import Machine

if TYPE_CHECKING:
    from hub.agents.runner import Plan, Played
    from hub.tasks.engine.engine import Engine
    from hub.tasks.engine.ledger import Ledger


def results_options(default: str) -> Callable[[F], F]:
    options = (
        click.option("--rollouts", type=click.IntRange(1), default=1, help="For each task."),
        click.option(
            "--out",
            type=click.Path(path_type=Path),
            default=default,
            help="The results file. Traces go into a folder beside it.",
        ),
        click.option("--resume", is_flag=True, help="Play only the rollouts that lack a reward."),
        click.option("--overwrite", is_flag=True, help="Replace the results of an earlier run."),
    )
    return together(*options)


@asynccontextmanager
async def open_ledger(
    flags: dict[str, Any], tasks: list[Task], options: RunOptions, agent: dict[str, Any]
) -> AsyncIterator["Ledger"]:
    from hub.tasks.engine.ledger import Ledger

    if flags["resume"] and flags["overwrite"]:
        raise click.UsageError("--resume keeps the results that --overwrite replaces: give one")
    if flags.get("solutions") and not flags["side_effects"]:
        raise click.UsageError("--solutions is for --side-effects: add report or zero")
    names = ("out", "resume", "overwrite", "side_effects", "solutions", "jobs")
    ledger = Ledger(tasks, options, agent, **{name: flags[name] for name in names if name in flags})
    try:
        yield ledger
    finally:
        await ledger.close()
        if ledger.page:
            click.echo(f"Results: {flags['out']}\nTraces: {ledger.page}")


def exit_if_only_errors(rows: list[Row]) -> None:
    if {row.status for row in rows} - {"skipped"} == {"error"}:
        raise SystemExit(1)


def fitting(jobs: int, tasks: Iterable[Task]) -> int:
    """The default of --jobs suits web tasks, and a desktop takes more memory."""
    machine = Machine.here().playing(task.rollout_bytes for task in tasks if not task.problem)
    source = click.get_current_context().get_parameter_source("jobs")
    is_given = source is click.core.ParameterSource.COMMANDLINE
    return jobs if is_given or machine == Machine.here() else machine.in_memory(jobs)


@asynccontextmanager
async def announced_engine(
    tasks: list[Task], options: RunOptions, jobs: int
) -> AsyncIterator["Engine"]:
    from hub.tasks.engine.engine import Engine

    async with Engine(tasks, options=options, capacity=fitting(jobs, tasks)) as engine:
        rig = await engine.start()
        say(str(rig.sandbox))
        for app in sorted({app for task in tasks if not task.problem for app in task.apps}):
            if rig.kind(app) == "stand_in":
                say(f"{app} is served by a built-in stand-in, which looks different.")
        yield engine


def played_with_bar(
    engine: "Engine", plan: "Plan"
) -> AbstractAsyncContextManager[AsyncIterator["Played"]]:
    from hub.agents.runner import play

    return with_bar(play(engine, plan), plan, hidden=not engine.options.headless)


@asynccontextmanager
async def with_bar(
    played: AsyncGenerator["Played", None], plan: "Plan", *, hidden: bool = False
) -> AsyncIterator[AsyncIterator["Played"]]:
    """The attempts as they end, under a progress bar."""
    console = Console(stderr=True)
    columns = (
        *(bars.BarColumn(), bars.MofNCompleteColumn()),
        *(bars.TimeElapsedColumn(), bars.TimeRemainingColumn()),
    )
    hidden = hidden or not console.is_terminal
    bar = bars.Progress(*columns, console=console, transient=True, disable=hidden)
    line = bar.add_task("", total=sum(len(attempts) for _, attempts in plan))

    async def counted() -> AsyncIterator["Played"]:
        async for each in played:
            bar.advance(line)
            yield each

    with bar:
        async with aclosing(played):
            yield counted()
