"""`cua-hub tasks replay`."""

from pathlib import Path
from typing import Any

import click

from hub.cli.options import settings_options
from hub.cli.task_options import hosting, read_options
from hub.cli.tasks._terminal import interruptible, one_line, run_async
from hub.errors import BadInput
from hub.tasks.formats.selection import Selection
from hub.tasks.model import Outcome

_DIFFERENCES_SHOWN = 10


@click.command()
@click.argument("trace", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--tasks", multiple=True, help="Where the task is, if it has moved since the trace was made."
)
@settings_options("catalog")
@hosting
def replay(trace: Path, tasks: tuple[str, ...], **flags: Any) -> None:
    """Play the actions of TRACE again, and say whether the state and the reward match.

    TRACE is a rollout's folder, or its trace.json. Exits with 1 if either differs.
    """
    options = read_options(flags)
    from hub.tasks.engine import replay as replaying
    from hub.tasks.engine.engine import Engine

    folder = trace if trace.is_dir() else trace.parent
    recorded = replaying.replayable(folder)
    if not (tasks or recorded.setup.path):
        raise BadInput(f"{folder} does not say where its task is: add --tasks PATH")
    paths = tasks or (str(recorded.setup.path), *recorded.setup.also)

    async def play() -> replaying.Replayed:
        same, chosen = (
            replaying.replay_options(recorded, options),
            Selection(ids=(recorded.task,)),
        )
        async with Engine(paths, selection=chosen, options=same) as engine:
            return await replaying.replay(engine, folder)

    with interruptible("Stopped."):
        found = run_async(play())
    click.echo(f"The state {'differs:' if found.differences else 'matches.'}")
    for difference in found.differences[:_DIFFERENCES_SHOWN]:
        click.echo(f"  {one_line(difference)}")
    if found.same_reward:
        click.echo(f"The reward matches: {_shown(found.outcome)}.")
    else:
        click.echo(
            f"The reward differs: {_shown(found.outcome)}, and was {_shown(found.recorded)}."
        )
    if found.differences or not found.same_reward:
        raise SystemExit(1)


def _shown(outcome: Outcome) -> str:
    if outcome.reward is None:
        return one_line(f"{outcome.status} ({outcome.reason})")
    return f"{outcome.status} {outcome.reward:g}"
