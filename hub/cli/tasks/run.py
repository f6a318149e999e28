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
from hub.cli.tasks._playing import announced_engine, played_with_bar, with_bar
from hub.cli.tasks._side_effects import row_maker, side_effect_options
from hub.cli.tasks._terminal import interruptible, run_async, say
from hub.errors import BadInput
from hub.reports.results import ResultsFile, open_results, recorded_time
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions

if TYPE_CHECKING:
    from hub.agents.players import Agent
    from hub.agents.runner import Plan, Played

#: Plays a plan, and writes its traces into the folder of these results.
Play = Callable[["Plan", ResultsFile], AbstractAsyncContextManager[AsyncIterator["Played"]]]
#: With it, the build of each app, where this process knows it.
Ready = tuple[Play, dict[str, str]]


@click.command()
@choosing
@click.option("--agent", help="noop, golden, oracle, human or MODULE:CALLABLE.")
@model_options
@click.option("--rollouts", type=click.IntRange(1), default=1, help="Rollouts of each task.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="results.jsonl",
    help="The results file. Traces go into a folder beside it.",
)
@click.option("--resume", is_flag=True, help="Play only the rollouts that have no reward yet.")
@click.option("--overwrite", is_flag=True, help="Replace the results of an earlier run.")
@click.option("--ray", metavar="ADDRESS", help="Play on this Ray cluster, --jobs on each node.")
@side_effect_options
@playing
def run(
    agent: str | None, rollouts: int, out: Path, resume: bool, overwrite: bool, **flags: Any
) -> None:
    """Play the tasks at PATH with an agent or a model. Each rollout gets a row and a trace.

    Exits with 1 if there were errors and no rollout got a reward.
    """
    if resume and overwrite:
        raise click.UsageError("--resume keeps the results that --overwrite replaces: give one")
    if (agent is None) == (flags["model"] is None):
        raise click.UsageError("give --agent or --model, and not both")
    if agent == "human" and flags["ray"]:
        raise click.UsageError("--agent human plays on this machine: leave out --ray")
    if model := read_model(flags):
        # The key and the URL are found here, so that a cluster's workers get them too.
        model = ModelAgent(model).model
    if resume:
        flags["time"] = flags["time"] or recorded_time(out)
    options = read_options(flags, headless=agent != "human")
    from hub.agents.players import load_agent
    from hub.agents.runner import Attempt
    from hub.reports import summary as reports
    from hub.reports.fingerprints import fingerprints_of, settings_of

    name = model.name if model else str(agent)
    load = partial(ModelAgent, model) if model else partial(load_agent, name)
    player = load()
    settings = (model_settings(model, options) if model else {}) | {"agent": name}
    settings |= settings_of(options, flags["catalog"]) | {"side-effects": flags["side_effects"]}

    async def play_all() -> None:
        row_of = await row_maker(flags, options, tasks, results.traces)
        place = (
            _on_cluster(flags, options, name, load)
            if flags["ray"]
            else _here(flags, options, tasks)
        )
        async with place as (play, builds):
            wanted = {(task.id, n) for task in tasks for n in range(rollouts)}
            results.start(settings, wanted, fingerprints_of(tasks, builds, options.judge))
            done = {(row.task, row.rollout) for row in results.rows}
            attempts = [Attempt(number, name, player) for number in range(rollouts)]
            plan = [(t, [a for a in attempts if (t.id, a.label) not in done]) for t in tasks]
            # Each trace links back to this page.
            reports.write_run_page(results.rows, tasks, results.traces)
            try:
                async with play(plan, results) as played:
                    async for each in played:
                        results.add(row := row_of(each))
                        if row.reason and row.status != "skipped":
                            say(f"{row.status} {row.task} #{row.rollout}: {row.reason}")
            finally:
                print_figures(results.rows, tasks)
                page = reports.write_run_page(results.rows, tasks, results.traces)
                click.echo(f"Results: {out}\nTraces: {page}")

    with (
        interruptible("Stopped. Add --resume to play the rest."),
        chosen_tasks(flags) as tasks,
        open_results(
            out, "resume" if resume else "overwrite" if overwrite else "new", settings
        ) as results,
    ):
        run_async(play_all())
    if {row.status for row in results.rows} - {"skipped"} == {"error"}:
        raise SystemExit(1)


@asynccontextmanager
async def _here(
    flags: dict[str, Any], options: RunOptions, tasks: list[Task]
) -> AsyncIterator[Ready]:
    jobs = flags["jobs"] if options.headless else 1
    async with announced_engine(tasks, options, jobs) as engine:
        builds = (await engine.start()).builds
        yield lambda plan, results: played_with_bar(engine, plan, results.traces), builds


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
        yield (
            lambda plan, to: with_bar(play_on_cluster(job, plan, to, warn=say), plan),
            {},
        )
