"""An audit's findings as report.json, an exclusion list and a page."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any, get_args

from hub.tasks.audit.finding import Finding, Result
from hub.tasks.audit.trial import Tried
from hub.tasks.reports.exclusions import write_exclusions
from hub.tasks.reports.views import badge, table, write_page

REPORT_VERSION = 1

_LONGEST_VALUE = 300


def count_findings(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.result for finding in findings)
    return (
        f"{counts['pass']} passed, {counts['fail']} failed, "
        f"{counts['error']} could not be audited, {counts['skip']} skipped"
    )


def write_report(findings: Iterable[Finding], margin: float, folder: Path) -> Path:
    """Returns the page."""
    findings = sorted(findings, key=lambda each: (get_args(Result).index(each.result), each.task))
    tasks = {finding.task: _entry(finding) for finding in findings}
    report = {"version": REPORT_VERSION, "margin": margin, "tasks": tasks}
    (folder / "report.json").write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")
    unfit = {f.task: f.reason or "" for f in findings if f.result in ("fail", "error")}
    write_exclusions(unfit, folder / "exclude.txt")
    return write_page(folder, "Audited rewards", _body(findings, margin))


def _entry(finding: Finding) -> dict[str, Any]:
    def fields(tried: Tried, *names: str) -> dict[str, Any]:
        return {name: getattr(tried, name) for name in ("kind", "reward", "summary", *names)}

    return {
        **{name: getattr(finding, name) for name in ("result", "reason", "solution", "reward")},
        "survivors": [fields(each, "changes") for each in finding.tried if each.survived],
        "caught": [fields(each, "trouble") for each in finding.tried if not each.survived],
    }


def _body(findings: Sequence[Finding], margin: float) -> str:
    intro = (
        f"<p>{count_findings(findings)}. A mutant is a solution's end state, changed as a bad "
        f"policy would. It survives if it scores within {margin:g} of the solution. "
        '<a href="exclude.txt">exclude.txt</a> lists the tasks that failed or could not be '
        "audited.</p>"
    )
    sections = [_section(each) for each in findings if each.result != "skip"]
    if skipped := [
        (escape(f.task), escape(f.reason or "")) for f in findings if f.result == "skip"
    ]:
        sections.append(f"<h2>Skipped</h2>{table(('task', 'reason'), skipped)}")
    return "\n".join([intro, *sections])


def _section(finding: Finding) -> str:
    parts = [f"<h2>{escape(finding.task)} {badge(finding.result)}</h2>"]
    if finding.result == "error":
        parts.append(f'<p class="reason">{escape(finding.reason or "")}</p>')
    if finding.tried:
        parts.append(
            f"<p>The solution ({escape(finding.solution or '')}) scores {finding.reward:g}. "
            f"{len(finding.tried)} mutants were tried.</p>"
        )
    if holes := [each for each in finding.tried if each.is_hole]:
        parts.append(_mutants(holes, "fail"))
    others = {
        ("Notes: changes that the reward does not count", "partial"): [
            each for each in finding.tried if each.survived and not each.is_hole
        ],
        ("Caught", "pass"): [each for each in finding.tried if not each.survived],
    }
    for (title, style), listed in others.items():
        if listed:
            heading = f"<summary>{title} ({len(listed)})</summary>"
            parts.append(f"<details>{heading}{_mutants(listed, style)}</details>")
    return "\n".join(parts)


def _mutants(listed: Iterable[Tried], style: str) -> str:
    rows = [
        (
            badge(style, tried.kind),
            "-" if tried.reward is None else f"{tried.reward:g}",
            _described(tried),
        )
        for tried in listed
    ]
    return table(("kind", "reward", "mutant"), rows, "mutants")


def _described(tried: Tried) -> str:
    if not tried.changes:
        return escape(": ".join(filter(None, (tried.summary, tried.trouble))))
    rows = [
        (f"<code>{escape(change['path'])}</code>", _value(change, "old"), _value(change, "new"))
        for change in tried.changes
    ]
    diff = table(("Path", "In the solution", "In the mutant"), rows, "diff")
    return f"<details><summary>{escape(tried.summary)}</summary>{diff}</details>"


def _value(change: dict[str, Any], side: str) -> str:
    if side not in change:
        return "<small>absent</small>"
    text = json.dumps(change[side], ensure_ascii=False)
    more = "…" * (len(text) > _LONGEST_VALUE)
    return f'<code class="{side}">{escape(text[:_LONGEST_VALUE])}{more}</code>'
