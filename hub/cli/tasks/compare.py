"""`cua-hub tasks compare`."""

import json
from pathlib import Path

import click

from hub.cli.tasks._terminal import print_table
from hub.reports.comparison import Comparison
from hub.reports.results import read_rows

_RESULTS = click.Path(exists=True, dir_okay=False, path_type=Path)
_MOST_LISTED = 20


@click.command()
@click.argument("a", type=_RESULTS)
@click.argument("b", type=_RESULTS)
@click.option("--json", "as_json", is_flag=True, help="Print every task's figures, as JSON.")
def compare(a: Path, b: Path, as_json: bool) -> None:
    """Say whether the results B are better than the results A, on the tasks that both have."""
    found = Comparison(read_rows(a), read_rows(b))
    if as_json:
        click.echo(json.dumps(found.as_json()))
        return
    changed = sorted(filter(found.gains.get, found.gains), key=lambda task: -abs(found.gains[task]))
    lines = [_line(task, *found.paired[task]) for task in changed[:_MOST_LISTED]]
    print_table(("task", "A", "B", "B - A"), [*lines, _line("all", *found.means)])
    gain, paired = found.gain, len(found.paired)
    verdict = (
        "B is better" if gain.low > 0 else "A is better" if gain.high < 0 else "No clear winner"
    )
    click.echo(
        f"{verdict}: B - A is {gain.value:+.3f}, "
        f"with a 95% interval of [{gain.low:+.3f}, {gain.high:+.3f}].\n"
        f"Tasks paired: {paired}. Better in B: {found.better}. Worse: {found.worse}. "
        f"Same: {paired - len(changed)}.\n"
        f"Tasks left out, with no reward in one run or both: {len(found.unpaired)}. "
        f"Errors: {found.errors[0]} in A, {found.errors[1]} in B."
    )
    if len(changed) > _MOST_LISTED:
        click.echo(f"The table has the {_MOST_LISTED} largest changes, and --json has them all.")


def _line(name: str, old: float, new: float) -> list[str]:
    return [name, f"{old:.3f}", f"{new:.3f}", f"{new - old:+.3f}"]
