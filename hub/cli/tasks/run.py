"""`cua-hub tasks run`."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hub.agents.models import ModelAgent
from hub.cli.task_options import choosing, chosen_tasks, playing, read_options
from hub.cli.tasks._figures import print_figures
from hub.cli.tasks._model_options import model_options, model_settings, read_model
from hub.cli.tasks._playing import (
    announced_engine,
    exit_if_only_errors,
    open_ledger,
    played_with_bar,
    results_options,
    with_bar,
)
from hub.cli.tasks._terminal import interruptible, run_async, say
from hub.errors import BadInput
from hub.reports.results import ResultsFile, Row, recorded_time
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions

if TYPE_CHECKING:
    from hub.agents.players import Agent
    from hub.agents.runner import Plan, Played

#: Plays a plan whose rows will go into these results.
Play = Callable[["Plan", ResultsFile], AbstractAsyncContextManager[AsyncIterator["Played"]]]
#: With it, the build of each app, where this process knows it.
Ready = tuple[Play, dict[str, str]]


@click.command()
@choosing
@click.option("--agent", help="noop, golden, oracle, human or MODULE:CALLABLE.")
@model_options
@results_options("results.jsonl")
@click.option("--ray", metavar="ADDRESS", help="Play on this Ray cluster, --jobs on each node.")
@click.option(
    "--side-effects",
    type=click.Choice(("report", "zero")),
    help="List the seeded records that a rollout harmed; zero also scores it 0.",
)
@click.option(
    "--solutions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="For --side-effects: a results file whose solved rollouts are known solutions too.",
)
@playing
def run(agent: str | None, **flags: Any) -> None:
    """Play the tasks at PATH with an agent or a model. Each rollout gets a row and a trace.

    Exits with 1 if there were errors and no rollout got a reward.
    """
    if (agent is None) == (flags["model"] is None):
        raise click.UsageError("give --agent or --model, and not both")
    if agent == "human" and flags["ray"]:
        raise click.UsageError("--agent human plays on this machine: leave out --ray")
    if model := read_model(flags):
        # The key and the URL are found here, so that a cluster's workers get them too.
        model = ModelAgent(model).model
    if flags["resume"]:
        flags["time"] = flags["time"] or recorded_time(flags["out"])
    options = read_options(flags, headless=agent != "human")
    from hub.agents.players import load_agent
    from hub.agents.runner import Attempt

    name = model.name if model else str(agent)
    load = partial(ModelAgent, model) if model else partial(load_agent, name)
    player = load()
    settings = (model_settings(model, options) if model else {}) | {"agent": name}

    async def play_all(tasks: list[Task]) -> list[Row]:
        place = (
            _on_cluster(flags, options, name, load)
            if flags["ray"]
            else _here(flags, options, tasks)
        )
        async with open_ledger(flags, tasks, options, settings) as ledger, place as (play, builds):
            rest = await ledger.start(builds, flags["rollouts"])
            assert ledger.results
            plan = [(task, [Attempt(n, name, player) for n in numbers]) for task, numbers in rest]
            try:
                async with play(plan, ledger.results) as played:
                    async for task, number, trace in played:
                        row = await ledger.add(task, int(number), trace)
                        if row.reason and row.status != "skipped":
                            say(f"{row.status} {row.task} #{row.rollout}: {row.reason}")
            finally:
                print_figures(ledger.rows, tasks)
        return ledger.rows

    with interruptible("Stopped. Add --resume to play the rest."), chosen_tasks(flags) as tasks:
        exit_if_only_errors(run_async(play_all(tasks)))


@asynccontextmanager
async def _here(
    flags: dict[str, Any], options: RunOptions, tasks: list[Task]
) -> AsyncIterator[Ready]:
    jobs = flags["jobs"] if options.headless else 1
    async with announced_engine(tasks, options, jobs) as engine:
        builds = (await engine.start()).builds
        yield lambda plan, _: played_with_bar(engine, plan), builds


@asynccontextmanager
async def _on_cluster(
    flags: dict[str, Any], options: RunOptions, name: str, load: Callable[[], "Agent"]
) -> AsyncIterator[Ready]:
    if not find_spec("ray"):
        raise BadInput("--ray needs Ray: install cua-hub with its extra, pip install '.[ray]'")
    from hub.integrations.ray import Job, connected, play_on_cluster

    source = click.get_current_context().get_parameter_source("jobs")
    job = Job(
        open_tasks=partial(chosen_tasks, flags),
        load_agent=load,
        agent_name=name,
        options=replace(options, token=os.environ.get("CUA_GYM_ADMIN_TOKEN")),
        capacity=None if source is click.core.ParameterSource.DEFAULT else flags["jobs"],
    )
    with connected(flags["ray"]):
        yield lambda plan, to: with_bar(play_on_cluster(job, plan, to, warn=say), plan), {}
