"""`cua-hub tasks list`."""

import json
from collections import Counter
from typing import Any

import click

from hub.cli.task_options import choosing, chosen_tasks, isolating
from hub.cli.tasks._terminal import cell, say
from hub.errors import Skip
from hub.tasks.formats.task import Task


@click.command("list")
@choosing
@isolating
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each task.")
def list_tasks(as_json: bool, **flags: Any) -> None:
    """Show the tasks at PATH, and why any of them cannot run."""
    with chosen_tasks(flags) as tasks:
        entries = [_entry(task) for task in tasks]
    lines = []
    for entry in entries:
        note = f"{entry['status']}: {entry['reason']}" if entry["reason"] else entry["instruction"]
        cells = (entry["id"], ",".join(entry["apps"]), entry["difficulty"], note)
        lines.append(json.dumps(entry) if as_json else "\t".join(map(cell, cells)))
    click.echo("".join(f"{line}\n" for line in lines), nl=False)
    counts = Counter(entry["status"] for entry in entries)
    say(f"{counts['ready']} ready, {counts['skipped']} skipped, {counts['error']} malformed")
    _sum_up([task.lacking() for task in tasks])


def _sum_up(lacks: list[list[str]]) -> None:
    """What installing each thing would add."""
    for thing, count in Counter(thing for each in lacks for thing in each).most_common():
        needing = "1 task needs" if count == 1 else f"{count:,} tasks need"
        say(f"  {thing}: {needing} it, and {lacks.count([thing]):,} lack nothing else")


def _entry(task: Task) -> dict[str, Any]:
    status = "skipped" if isinstance(task.problem, Skip) else "error" if task.problem else "ready"
    return {
        **{name: getattr(task, name) for name in ("id", "kind", "apps", "difficulty", "split")},
        "instruction": task.instruction,
        "status": status,
        "reason": task.problem and str(task.problem),
    }
