"""What a whole run or verification came to: in figures, and as a page that links its traces."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from statistics import fmean
from typing import get_args

from hub.tasks.model import Status, Task
from hub.tasks.reports.results import Row
from hub.tasks.reports.trace import trace_folder
from hub.tasks.reports.verify import Check, Verdict
from hub.tasks.reports.views import badge, table, write_page

SUMMARY_HEADS = ("app", "rollouts", *get_args(Status), "mean reward")


def summary_by_app(rows: Sequence[Row], tasks: Iterable[Task]) -> list[list[str]]:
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


def write_run_page(rows: Sequence[Row], tasks: Iterable[Task], folder: Path) -> Path:
    summary = [[escape(cell) for cell in line] for line in summary_by_app(rows, tasks)]
    listed = [
        (
            f'<a href="{trace_folder(row.task, row.rollout)}/index.html">{escape(row.task)}</a>',
            str(row.rollout),
            badge(row.status),
            "" if row.reward is None else f"{row.reward:g}",
            escape(row.reason or ""),
        )
        for row in sorted(rows, key=lambda row: (row.task, row.rollout))
        if row.status != "skipped"
    ]
    heads = ("task", "rollout", "status", "reward", "reason")
    return write_page(folder, "Rollouts", table(SUMMARY_HEADS, summary) + table(heads, listed))


def count_verdicts(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.result for verdict in verdicts)
    return f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped"


def write_verify_page(verdicts: Sequence[Verdict], folder: Path) -> Path:
    order = ("fail", "pass", "skip")
    listed = [
        (
            escape(verdict.task),
            badge(verdict.result),
            " ".join(map(_check, verdict.checks)) + _reasons(verdict),
        )
        for verdict in sorted(verdicts, key=lambda each: (order.index(each.result), each.task))
    ]
    intro = (
        f"<p>{count_verdicts(verdicts)}. Each check links to its trace. "
        '<a href="exclude.txt">exclude.txt</a> lists the tasks that did not pass.</p>'
    )
    return write_page(folder, "Verified tasks", intro + table(("task", "result", "checks"), listed))


def _check(check: Check) -> str:
    mark = {"pass": "✓", "fail": "✗", "skip": "–"}[check.result]
    label = badge(check.result, f"{mark} {check.name}")
    return f'<a href="{check.trace}/index.html" title="{escape(check.detail)}">{label}</a>'


def _reasons(verdict: Verdict) -> str:
    if verdict.result == "skip":
        return escape(verdict.reason or "")
    failed = (check for check in verdict.checks if check.result == "fail")
    return "".join(f'<p class="reason">{escape(f"{c.name}: {c.detail}")}</p>' for c in failed)
