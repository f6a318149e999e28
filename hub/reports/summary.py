"""What a whole run came to: in figures, and as a page that links its traces."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import get_args

from hub.pages import write_page
from hub.reports.exclusions import write_exclusions
from hub.reports.explanations import shortcomings
from hub.reports.figures import Figures, Listed
from hub.reports.results import Row, trace_folder
from hub.status import UNREAD, Status

SUMMARY_HEADS = ("app", "rollouts", *get_args(Status), "mean reward")


def summary_by_app(rows: Sequence[Row], tasks: Iterable[Listed]) -> list[list[str]]:
    """A line for each app, then one for all. A task across apps counts under each of them."""
    apps = {task.id: task.apps for task in tasks}
    groups: dict[str, list[Row]] = {}
    for row in rows:
        for app in apps.get(row.task) or ("(none)",):
            groups.setdefault(app, []).append(row)
    return [*(_figures(app, groups[app]) for app in sorted(groups)), _figures("all", rows)]


def _figures(name: str, rows: Sequence[Row]) -> list[str]:
    counts = Counter(row.status for row in rows)
    rewards = [row.reward for row in rows if row.reward is not None]
    mean = f"{fmean(rewards):.3f}" if rewards else "-"
    return [name, str(len(rows)), *(str(counts[status]) for status in get_args(Status)), mean]


def unread_warnings(rows: Sequence[Row]) -> list[str]:
    """For rollouts whose score says only that the model's replies were not understood."""
    reasons = (row.reason or "" for row in rows)
    counts = Counter(reason.partition("; ")[0] for reason in reasons if reason.startswith(UNREAD))
    return [f"In {count} of {len(rows)} rollouts, {said}" for said, count in counts.most_common(5)]


def write_run_page(
    rows: Sequence[Row], tasks: Iterable[Listed], folder: Path, agent: str | None = None
) -> Path:
    """Also writes the figures as report.json, and the tasks with no variance as a list."""
    figures = Figures(rows, tasks)
    (folder / "report.json").write_text(json.dumps(figures.as_json()) + "\n", encoding="utf-8")
    reasons = {task: f"every rollout got {same:g}" for task, same in figures.no_variance.items()}
    write_exclusions(reasons, folder / "no-variance.txt")
    skipped = Counter((row.task, row.reason or "") for row in rows if row.status == "skipped")
    return write_page(
        folder,
        "run.html",
        agent=agent,
        figures=figures,
        warnings=unread_warnings(rows),
        heads=["tasks", *get_args(Status), "mean reward", *(f"pass@{k}" for k in figures.sizes)],
        no_variance=reasons,
        played=[
            (row, _trace_page(row, folder), shortcomings(row, row.side_effects))
            for row in sorted(rows, key=lambda row: (row.task, row.rollout))
            if row.status != "skipped"
        ],
        skipped=sorted(skipped.items()),
    )


def _trace_page(row: Row, folder: Path) -> Path | None:
    page = trace_folder(row.task, row.rollout) / "index.html"
    return page if (folder / page).exists() else None
