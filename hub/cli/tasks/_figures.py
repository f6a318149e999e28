"""A run's figures, for the terminal."""

from collections import Counter
from collections.abc import Sequence

import click

from hub.cli.tasks._terminal import one_line, print_table
from hub.reports.figures import Figures
from hub.reports.results import Row
from hub.reports.summary import SUMMARY_HEADS, summary_by_app, unread_warnings
from hub.tasks.formats.task import Task


def print_figures(rows: Sequence[Row], tasks: Sequence[Task]) -> None:
    print_table(SUMMARY_HEADS, summary_by_app(rows, tasks))
    figures = Figures(rows, tasks)
    if figures.overall.mean_reward:
        _print_estimates(figures)
    if figures.pairs.count:
        lines = [
            [name, str(pairs.count), str(pairs.success)]
            for name, pairs in (*figures.pairs_by.items(), ("all", figures.pairs))
        ]
        click.echo()
        print_table(("pair", "pairs", "both solved"), lines)
    if figures.no_variance:
        click.echo(f"Tasks with no variance, which teach nothing: {len(figures.no_variance)}")
    for warning in unread_warnings(rows):
        click.echo(one_line(warning))
    skips = Counter(row.reason for row in rows if row.status == "skipped")
    for reason, count in skips.most_common(5):
        click.echo(f"{count} skipped: {one_line(reason or '')}")


def _print_estimates(figures: Figures) -> None:
    sizes = sorted({1, figures.sizes[-1]})
    groups = [
        (f"{heading}: {name}", tally)
        for heading, by in figures.by.items()
        for name, tally in by.items()
        if len(by) > 1
    ]
    lines = [
        [name, *(str(each or "-") for each in (tally.mean_reward, *map(tally.pass_at.get, sizes)))]
        for name, tally in (*groups, ("all", figures.overall))
    ]
    click.echo()
    print_table(("95% intervals", "mean reward", *(f"pass@{k}" for k in sizes)), lines)
