"""What the commands that play rollouts share."""

from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich import progress as bars
from rich.console import Console

from hub.cli.tasks._terminal import say
from hub.tasks.model import Task
from hub.tasks.scripts.options import RunOptions
from hub.tasks.scripts.rig import Rig, open_rig

if TYPE_CHECKING:
    from hub.tasks.agents.runner import Plan, Played


@contextmanager
def announced_rig(options: RunOptions, tasks: list[Task]) -> Iterator[Rig]:
    with open_rig(options, tasks) as rig:
        say(str(rig.isolation))
        for app in sorted({app for task in tasks if not task.problem for app in task.apps}):
            if rig.kind(app) == "stand_in":
                say(f"{app} is served by a built-in stand-in, which looks different.")
        yield rig


def played_with_bar(
    rig: Rig, plan: "Plan", jobs: int, traces: Path | None
) -> AbstractContextManager[Iterator["Played"]]:
    from hub.tasks.agents.runner import play

    played = play(rig, plan, jobs=jobs, traces=traces)
    return with_bar(played, plan, hidden=not rig.options.headless)


@contextmanager
def with_bar(
    played: Generator["Played", None, None], plan: "Plan", *, hidden: bool = False
) -> Iterator[Iterator["Played"]]:
    """The attempts as they end, under a progress bar."""
    console = Console(stderr=True)
    columns = (
        *(bars.BarColumn(), bars.MofNCompleteColumn()),
        *(bars.TimeElapsedColumn(), bars.TimeRemainingColumn()),
    )
    hidden = hidden or not console.is_terminal
    bar = bars.Progress(*columns, console=console, transient=True, disable=hidden)
    total = sum(len(attempts) for _, attempts in plan)
    with bar, closing(played):
        yield iter(bar.track(played, total=total))
