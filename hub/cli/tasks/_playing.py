"""What the commands that play rollouts share."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich import progress as bars
from rich.console import Console

from hub.cli.tasks._terminal import say
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions

if TYPE_CHECKING:
    from hub.agents.runner import Plan, Played
    from hub.tasks.engine.engine import Engine


@asynccontextmanager
async def announced_engine(
    tasks: list[Task], options: RunOptions, jobs: int
) -> AsyncIterator["Engine"]:
    from hub.tasks.engine.engine import Engine

    async with Engine(tasks, options=options, capacity=jobs) as engine:
        rig = await engine.start()
        say(str(rig.sandbox))
        for app in sorted({app for task in tasks if not task.problem for app in task.apps}):
            if rig.kind(app) == "stand_in":
                say(f"{app} is served by a built-in stand-in, which looks different.")
        yield engine


def played_with_bar(
    engine: "Engine", plan: "Plan", traces: Path | None
) -> AbstractAsyncContextManager[AsyncIterator["Played"]]:
    from hub.agents.runner import play

    return with_bar(play(engine, plan, traces), plan, hidden=not engine.options.headless)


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
