"""What a whole run or verification came to: in figures, and as a page that links its traces."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from statistics import fmean
from typing import get_args

from hub.tasks.model import Status, Task
from hub.tasks.reports.estimates import Estimate, is_solved
from hub.tasks.reports.exclusions import write_exclusions
from hub.tasks.reports.figures import Figures, Tally
from hub.tasks.reports.results import Row
from hub.tasks.reports.trace import trace_folder
from hub.tasks.reports.verify import Check, Verdict
from hub.tasks.reports.views import badge, outcome_badge, table, write_page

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
    """Also writes the figures as report.json, and the tasks with no variance as a list."""
    figures = Figures(rows, tasks)
    (folder / "report.json").write_text(json.dumps(figures.as_json()) + "\n", encoding="utf-8")
    reasons = {task: f"every rollout got {same:g}" for task, same in figures.no_variance.items()}
    write_exclusions(reasons, folder / "no-variance.txt")
    parts = (_estimates(figures), _no_variance(reasons), _rollouts(rows, folder), _skipped(rows))
    return write_page(folder, "Rollouts", "\n".join(parts))


def _estimates(figures: Figures) -> str:
    def line(name: str, tally: Tally) -> list[str]:
        estimates = map(_estimate, (tally.mean_reward, *tally.pass_at.values()))
        return [escape(name), str(tally.tasks), *map(str, tally.statuses.values()), *estimates]

    heads = ("tasks", *get_args(Status), "mean reward", *(f"pass@{k}" for k in figures.sizes))
    parts = [
        "<p><small>Ranges are 95% confidence intervals. A rollout passes with a reward of 1. "
        "Errors and skipped rollouts have no reward, and are in no estimate.</small></p>",
        table(("", *heads), [line("all", figures.overall)], "figures"),
    ]
    for heading, groups in figures.by.items():
        lines = [line(name, tally) for name, tally in groups.items()]
        parts.append(table((escape(heading), *heads), lines, "figures"))
    if figures.pairs.count:
        lines = [
            [escape(name), str(pairs.count), _estimate(pairs.success)]
            for name, pairs in (*figures.pairs_by.items(), ("all", figures.pairs))
        ]
        parts.append(table(("pair", "pairs", "both solved"), lines))
    return "\n".join(parts)


def _estimate(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    return f"{estimate.value:.3f} <small>{estimate.low:.2f}–{estimate.high:.2f}</small>"


def _no_variance(reasons: dict[str, str]) -> str:
    if not reasons:
        return ""
    listed = table(("task", "why"), [(escape(task), why) for task, why in reasons.items()])
    return (
        "<h2>Tasks with no variance</h2><p>No rollout of these did better than another, so they "
        'teach nothing. <code>--exclude</code> reads <a href="no-variance.txt">no-variance.txt</a>.'
        f"</p><details><summary>{len(reasons)} in all</summary>{listed}</details>"
    )


def _rollouts(rows: Sequence[Row], folder: Path) -> str:
    def name(row: Row) -> str:
        page = trace_folder(row.task, row.rollout) / "index.html"
        kept = (folder / page).exists()
        return f'<a href="{page}">{escape(row.task)}</a>' if kept else escape(row.task)

    listed = [
        (
            name(row),
            str(row.rollout),
            outcome_badge(row.status, row.reward),
            "<br>".join(map(escape, _shortcomings(row))),
        )
        for row in sorted(rows, key=lambda row: (row.task, row.rollout))
        if row.status != "skipped"
    ]
    return "<h2>Traces</h2>" + table(("task", "rollout", "outcome", "reason"), listed)


def _shortcomings(row: Row) -> list[str]:
    failed = [name for name, score in row.checks.items() if not is_solved(score)]
    lines = [
        row.reason,
        failed and f"Failed checks: {'; '.join(failed)}",
        row.side_effects and f"Side effects: {len(row.side_effects)}, listed in its row",
    ]
    return [line for line in lines if line]


def _skipped(rows: Sequence[Row]) -> str:
    counts = Counter((row.task, row.reason or "") for row in rows if row.status == "skipped")
    listed = [(escape(task), str(n), escape(why)) for (task, why), n in sorted(counts.items())]
    return "<h2>Skipped</h2>" + table(("task", "rollouts", "reason"), listed) if listed else ""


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
