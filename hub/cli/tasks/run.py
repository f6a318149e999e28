"""`cua-hub tasks run`."""

from pathlib import Path
from typing import Any

import click

from hub.cli.task_options import choosing, chosen_tasks, playing, read_options
from hub.cli.tasks._figures import print_figures
from hub.cli.tasks._playing import announced_rig, played_with_bar
from hub.cli.tasks._terminal import interruptible, say


@click.command()
@choosing
@click.option("--agent", required=True, help="noop, golden, oracle, human or MODULE:CALLABLE.")
@click.option("--rollouts", type=click.IntRange(1), default=1, help="Rollouts of each task.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="results.jsonl",
    help="The results file. Traces go into a folder beside it.",
)
@click.option("--resume", is_flag=True, help="Play only the rollouts that have no reward yet.")
@click.option("--overwrite", is_flag=True, help="Replace the results of an earlier run.")
@playing
def run(agent: str, rollouts: int, out: Path, resume: bool, overwrite: bool, **flags: Any) -> None:
    """Play the tasks at PATH with an agent, and write a row and a trace for each rollout.

    Exits with 1 if there were errors and no rollout got a reward.
    """
    if resume and overwrite:
        raise click.UsageError("--resume keeps the results that --overwrite replaces: give one")
    options = read_options(flags, headless=agent != "human")
    from hub.tasks.agents.players import load_agent
    from hub.tasks.agents.runner import Attempt
    from hub.tasks.reports import summary as reports
    from hub.tasks.reports.results import Row, open_results

    player = load_agent(agent)
    settings = {"agent": agent} | {name: flags[name] for name in ("timezone", "clock", "seed")}
    with (
        interruptible("Stopped. Add --resume to play the rest."),
        chosen_tasks(flags) as tasks,
        open_results(
            out, "resume" if resume else "overwrite" if overwrite else "new", settings
        ) as results,
        announced_rig(options, tasks) as rig,
    ):
        results.start(settings, {(task.id, n) for task in tasks for n in range(rollouts)})
        done = {(row.task, row.rollout) for row in results.rows}
        attempts = [Attempt(number, agent, player) for number in range(rollouts)]
        plan = [(task, [a for a in attempts if (task.id, a.label) not in done]) for task in tasks]
        jobs = flags["jobs"] if options.headless else 1
        # Each trace links back to this page.
        reports.write_run_page(results.rows, tasks, results.traces)
        try:
            with played_with_bar(rig, plan, jobs, results.traces) as played:
                for task, label, trace in played:
                    row = Row(task.id, int(label), **vars(trace.outcome))
                    results.add(row)
                    if row.reason and row.status != "skipped":
                        say(f"{row.status} {task.id} #{label}: {row.reason}")
        finally:
            print_figures(results.rows, tasks)
            page = reports.write_run_page(results.rows, tasks, results.traces)
            click.echo(f"Results: {out}\nTraces: {page}")
    if {row.status for row in results.rows} - {"skipped"} == {"error"}:
        raise SystemExit(1)
