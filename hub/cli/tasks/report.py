"""`cua-hub tasks report`."""

import json
from pathlib import Path
from typing import Any

import click

from hub.cli.task_options import choosing, chosen_tasks
from hub.cli.tasks._figures import print_figures
from hub.cli.tasks._terminal import say
from hub.errors import BadInput
from hub.reports.figures import Figures
from hub.reports.results import read_rows


@click.command()
@choosing
@click.argument(
    "results", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as in report.json.")
def report(results: tuple[Path, ...], as_json: bool, **flags: Any) -> None:
    """Give the figures of the tasks at PATH, from RESULTS files such as the shards of a run."""
    found = [row for file in {file.resolve() for file in results} for row in read_rows(file)]
    with chosen_tasks(flags) as tasks:
        chosen = {task.id for task in tasks}
    rows = [row for row in found if row.task in chosen]
    if not rows:
        raise BadInput(f"the results have none of the {len(tasks)} tasks at {flags['path']}")
    if others := len(found) - len(rows):
        say(f"Rollouts of other tasks, left out: {others}")
    if missing := len(chosen - {row.task for row in rows}):
        say(f"Tasks with no rollout in the results: {missing}")
    if as_json:
        click.echo(json.dumps(Figures(rows, tasks).as_json()))
    else:
        print_figures(rows, tasks)
