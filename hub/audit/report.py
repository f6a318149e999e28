"""An audit's findings as report.json, an exclusion list and a page."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote

from hub.audit.finding import Finding, Result
from hub.audit.trial import Tried
from hub.pages import write_page
from hub.reports.exclusions import write_exclusions

REPORT_VERSION = 1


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
    counts = count_findings(findings)
    traces = {
        each.task: quote(os.path.relpath(each.trace.resolve() / "index.html", folder.resolve()))
        for each in findings
        if each.trace
    }
    return write_page(
        folder, "audit.html", findings=findings, counts=counts, margin=margin, traces=traces
    )


def _entry(finding: Finding) -> dict[str, Any]:
    def fields(tried: Tried, *names: str) -> dict[str, Any]:
        return {name: getattr(tried, name) for name in ("kind", "reward", "summary", *names)}

    return {
        **{name: getattr(finding, name) for name in ("result", "reason", "solution", "reward")},
        "survivors": [fields(each, "changes") for each in finding.tried if each.survived],
        "caught": [fields(each, "trouble") for each in finding.tried if not each.survived],
    }
