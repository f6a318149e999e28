"""`--side-effects` of `cua-hub tasks run`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hub.catalog import load_catalog
from hub.cli.options import F
from hub.cli.tasks._playing import played_with_bar
from hub.cli.tasks._terminal import say
from hub.reports.results import Row
from hub.tasks.engine.traces.folders import keep_trace
from hub.tasks.engine.traces.trace import trace_folder
from hub.tasks.formats.task import Task
from hub.tasks.model import is_solved
from hub.tasks.options import RunOptions

if TYPE_CHECKING:
    from hub.agents.runner import Played
    from hub.audit.side_effects import KnownSolutions


def side_effect_options(function: F) -> F:
    solutions = click.option(
        "--solutions",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="For --side-effects: a results file whose solved rollouts are known solutions too.",
    )
    side_effects = click.option(
        "--side-effects",
        type=click.Choice(("report", "zero")),
        help="List the seeded records that a rollout harmed; zero also scores it 0.",
    )
    return side_effects(solutions(function))


async def row_maker(
    flags: dict[str, Any], options: RunOptions, tasks: list[Task], traces: Path
) -> Callable[["Played"], Row]:
    """With --side-effects, this first plays the tasks' own solutions."""
    from hub.audit.end_state import EndState
    from hub.audit.side_effects import zeroed

    if flags["solutions"] and not flags["side_effects"]:
        raise click.UsageError("--solutions is for --side-effects: add report or zero")
    known = await _known_solutions(flags, options, tasks) if flags["side_effects"] else None

    def row(played: "Played") -> Row:
        task, label, trace = played
        found = []
        if known and trace.outcome.status == "scored" and task.id in known:
            found = known.side_effects(task.id, EndState.of(trace))
        if found and flags["side_effects"] == "zero":
            trace.outcome = zeroed(trace.outcome, found)
            keep_trace(trace, traces / trace_folder(task.id, label), options.keep_traces)
        return Row(task.id, int(label), **vars(trace.outcome), side_effects=list(found))

    return row


async def _known_solutions(
    flags: dict[str, Any], options: RunOptions, tasks: list[Task]
) -> "KnownSolutions":
    from hub.audit.end_state import EndState
    from hub.audit.side_effects import KnownSolutions
    from hub.audit.solutions import kept_rollouts, solving_attempts
    from hub.tasks.engine.engine import Engine

    known = KnownSolutions(load_catalog(flags["catalog"]))
    if flags["solutions"]:
        for id, rollouts in kept_rollouts(flags["solutions"], tasks).items():
            for row, folder in rollouts:
                if is_solved(row.reward) and not row.side_effects:
                    known.add(id, EndState.read(folder))
    if solvable := [task for task in tasks if not task.problem and (task.golden or task.oracle)]:
        plan = [(task, solving_attempts(task)) for task in solvable]
        unseen = replace(options, headless=True, screenshots=False)
        async with (
            Engine(solvable, options=unseen, capacity=flags["jobs"]) as engine,
            played_with_bar(engine, plan, None) as played,
        ):
            async for task, _, trace in played:
                if is_solved(trace.outcome.reward):
                    known.add(task.id, EndState.of(trace))
    if unknown := [task.id for task in tasks if not task.problem and task.id not in known]:
        say(
            f"Side effects are not looked for in {len(unknown)} tasks, such as {unknown[0]}, since "
            "no solution of theirs scores 1. `cua-hub tasks record` makes one for --solutions."
        )
    return known
