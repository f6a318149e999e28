"""The checks' names, and what came of each."""

from dataclasses import dataclass, field
from typing import Any, Literal

CHECKS = {
    "renders": "The app renders",
    "seed_shown": "It shows a marked seed",
    "clean_load": "The diff is empty after loading a partial seed",
    "clean_reload": "The diff is empty after a reload",
    "input_saved": "A real click or typed text reaches /go at once",
    "sids_apart": "Two sids never mix",
    "new_tab": "A new tab keeps the sid",
    "reset_holds": "reset holds through a reload",
    "stays_inside": "No request leaves the hub",
}

Result = Literal["pass", "fail", "skip"]


@dataclass(frozen=True)
class CheckResult:
    result: Result
    detail: str
    screenshot: bytes | None = field(default=None, repr=False)


#: Outcomes by app, then by check.
ResultsByApp = dict[str, dict[str, CheckResult]]


def passed(detail: str) -> CheckResult:
    return CheckResult("pass", detail)


def failed(detail: str) -> CheckResult:
    return CheckResult("fail", detail)


def skipped(detail: str) -> CheckResult:
    return CheckResult("skip", detail)


def having(result: Result, outcomes: dict[str, CheckResult]) -> list[str]:
    return [check for check, outcome in outcomes.items() if outcome.result == result]


def summary(results: ResultsByApp) -> str:
    failing = sum(bool(having("fail", outcomes)) for outcomes in results.values())
    whole = sum(len(having("pass", outcomes)) == len(CHECKS) for outcomes in results.values())
    return (
        f"{len(results)} checked: {whole} passed every check, "
        f"{len(results) - whole - failing} passed with skips, {failing} failed"
    )


def as_json(results: ResultsByApp) -> dict[str, Any]:
    return {
        "apps": {
            app: {check: {"result": o.result, "detail": o.detail} for check, o in outcomes.items()}
            for app, outcomes in results.items()
        }
    }
