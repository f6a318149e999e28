"""Whether a task deserves training time."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from hub.pages import write_page
from hub.reports.exclusions import write_exclusions
from hub.reports.explanations import with_shortcomings
from hub.reports.results import trace_folder
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.formats.task import Task

REPORT_VERSION = 2

RECORDING = "recording"

Result = Literal["pass", "fail", "skip"]


@dataclass(frozen=True)
class Check:
    name: str
    result: Result
    detail: str
    #: The folder of its trace, from the report's. None if that was not kept.
    trace: str | None


@dataclass(frozen=True)
class Verdict:
    task: str
    result: Result
    reason: str | None
    checks: list[Check]

    @property
    def solved_by(self) -> Literal["interface", "patch"] | None:
        """A patch shows that the reward can be earned, and not that anyone can earn it."""
        passed = {check.name for check in self.checks if check.result == "pass"}
        if passed & {"oracle", RECORDING}:
            return "interface"
        return "patch" if "golden" in passed else None

    def with_check(self, check: Check | None) -> "Verdict":
        if check is None or self.result == "skip":
            return self
        return _verdict(self.task, [*self.checks, check])


def verdict_of(task: Task, traces: Mapping[int | str, Trace]) -> Verdict:
    """`traces` are those of the task's attempts, by label, in the order to report them."""
    noop = traces["noop"]
    if noop.outcome.status == "skipped":
        return Verdict(task.id, "skip", noop.outcome.reason, [])
    checks = []

    def add(name: str, label: str, passed: bool | None, detail: str | None) -> None:
        result: Result = "skip" if passed is None else "pass" if passed else "fail"
        checks.append(Check(name, result, detail or "", check_folder(task.id, label)))

    # Each stage needs the one before it, so only the first to fail has anything to say.
    stages = {"setup": noop.rendered is not None, "renders": noop.rendered, "seed": noop.seed_kept}
    reached = True
    for name, passed in stages.items():
        detail = noop.outcome.reason if reached and not passed else None
        add(name, "noop", bool(passed) if reached else None, detail)
        reached = reached and bool(passed)
    for label in map(str, traces):
        if not stages["setup"] or not (reached or traces[label].rendered is None):
            add(label, label, None, None)
        else:
            add(label, label, *_weigh(label, traces[label]))
    return _verdict(task.id, checks)


def check_folder(task: str, label: int | str) -> str:
    return Path("traces", trace_folder(task, label)).as_posix()


def _verdict(task: str, checks: list[Check]) -> Verdict:
    failures = [f"{check.name}: {check.detail}" for check in checks if check.result == "fail"]
    return Verdict(task, "fail" if failures else "pass", "; ".join(failures) or None, checks)


def _weigh(label: str, trace: Trace) -> tuple[bool, str | None]:
    outcome, is_negative = trace.outcome, label.startswith("negatives/")
    if outcome.status == "invalid":
        return is_negative, f"invalid ({outcome.reason})"
    # A negative that breaks off scores below 1 and proves nothing.
    if outcome.reward is None or trace.trouble:
        return False, outcome.reason
    if label == "oracle" and trace.unseen:
        return False, f"it never had {trace.unseen[0]!r} on screen, which must_see asks for"
    if is_negative:
        passed, wanted = outcome.reward < 1, "below 1"
    elif label == "noop":
        passed, wanted = outcome.reward == 0, "0"
    else:
        passed, wanted = outcome.reward == 1, "1"
    detail = f"scores {outcome.reward:.9g}" + ("" if passed else f", not {wanted}")
    return passed, with_shortcomings(detail, outcome) if wanted == "1" else detail


def write_report(verdicts: Iterable[Verdict], folder: Path) -> None:
    """Write report.json, and exclude.txt for `--exclude`."""
    verdicts = sorted(verdicts, key=lambda verdict: verdict.task)
    tasks = [asdict(verdict) | {"solved_by": verdict.solved_by} for verdict in verdicts]
    report = {"version": REPORT_VERSION, "tasks": tasks}
    (folder / "report.json").write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")
    reasons = {each.task: each.reason or "" for each in verdicts if each.result != "pass"}
    write_exclusions(reasons, folder / "exclude.txt")


def count_verdicts(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.result for verdict in verdicts)
    return f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped"


def write_verify_page(verdicts: Sequence[Verdict], folder: Path) -> Path:
    order = ("fail", "pass", "skip")
    listed = sorted(verdicts, key=lambda each: (order.index(each.result), each.task))
    return write_page(folder, "verify.html", verdicts=listed, counts=count_verdicts(verdicts))
