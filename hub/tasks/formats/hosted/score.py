"""Telling a script's answer from its failure, by the events that were noted inside it."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from hub.client import Event
from hub.errors import Abort
from hub.reports.explanations import other_changes
from hub.status import is_solved
from hub.tasks.formats.stage import ScriptRun

#: The forms of a printed score, as inside/prints.py names them. The first that was printed counts.
_FORMS = ("label", "label?", "other_case", "other_case?", "number", "phrase", "phrase?", "total",
          "total?", "float")  # fmt: skip
#: The events by which a reward may have seen the agent's work. A program may call the hub too.
_WAYS_TO_THE_WORK = ("called", "spawned", "read_leavings")


class NoScore(Abort):
    """The machinery was sound, yet the reward gave no score: its fault, or the state's."""


class Overran(NoScore):
    """It passed a limit, which a busy machine can also make it do."""


class OutOfRange(NoScore):
    pass


class WorkAbsent(NoScore):
    """It crashed for want of an upload or a download, which the agent was to make."""


@dataclass(frozen=True)
class Score:
    value: float
    checks: dict[str, float] = field(default_factory=dict)
    explanation: list[str] = field(default_factory=list)


class _Refusal(NamedTuple):
    method: str
    path: str
    status: int

    def __str__(self) -> str:
        return f"{self.method} {self.path} was answered {self.status}"

    @property
    def is_of_a_read(self) -> bool:
        return self.method in ("GET", "HEAD") and self.status < 500


def check_script(run: ScriptRun) -> None:
    """Raise unless a script that writes state finished, and its calls with it."""
    # A setup may look for things that are not there, but not lose a write or the hub.
    lost = [str(each) for each in _refusals(run) if not each.is_of_a_read or each.status != 404]
    _check_calls(run, run.details("refused"), lost)
    if run.finished.overran or run.finished.code:
        raise Abort(_how_it_failed(run))


def score_of(
    run: ScriptRun,
    hub_events: Iterable[Event],
    *,
    capped: bool = False,
    is_agents: Callable[[str], bool] = lambda text: False,
) -> Score:
    """The score that the reward meant. Raises `Abort`, or `NoScore` if the state may be the cause.

    `is_agents` says whether the agent wrote a text, such as a link that the reward then follows.
    """
    _check_machinery(run, list(hub_events), is_agents)
    finished, crashes = run.finished, run.details("crashed")
    if finished.overran:
        raise Overran(_how_it_failed(run))
    if finished.code and crashes:
        kinds = {"machine": Abort, "absent": WorkAbsent}
        raise kinds.get(crashes[-1], NoScore)(_how_it_failed(run))
    if not 0 <= finished.code < 126:
        # A signal, or a program that could not start.
        raise Abort(_how_it_failed(run))
    if handed := run.details("handed_over"):
        score = Score(*json.loads(handed[-1]))
    elif (printed := _printed_score(run)) is None:
        raise NoScore(_how_it_failed(run) if finished.code else f"{run.name} printed no score")
    elif printed <= 0 and not any(map(run.details, _WAYS_TO_THE_WORK)):
        first_line = finished.stdout.strip().partition("\n")[0][:200]
        raise Abort(f"{run.name} printed 0 without calling the hub: {first_line}")
    else:
        score = Score(printed)
    # Ten parts of 0.1 are a full score.
    value = round(score.value, 9)
    if not all(map(math.isfinite, (value, *score.checks.values()))):
        raise NoScore(f"{run.name} gave a score or a check that is not a finite number")
    if value > 1 and not capped:
        raise OutOfRange(f"{run.name} printed {value:g}, which is not a score from 0 to 1")
    found = () if is_solved(value) else map(json.loads, run.details("other_changes"))
    explanation = other_changes(change for changes in found for change in changes)
    # Penalties may add up to less than nothing, and an agent must not get an error by that.
    return Score(min(1.0, max(0.0, value)), score.checks, explanation)


def _number(text: str) -> float | None:
    value, _, out_of = text.partition("/")
    try:
        return round(float(value) / float(out_of or 1), 9)
    except (ValueError, ZeroDivisionError):
        return None


def _printed_score(run: ScriptRun) -> float | None:
    latest: dict[str, list[str]] = dict(map(json.loads, run.details("score")))
    if latest.get("number") != [run.finished.stdout.strip().rpartition("\n")[2].strip()]:
        latest.pop("number", None)
    texts = next((latest[form] for form in _FORMS if form in latest), [])
    values = set(map(_number, texts))
    if len(values) > 1:
        raise NoScore(f"{run.name} printed {' and '.join(texts)} in a way that hides its own score")
    return values.pop() if values else None


def _refusals(run: ScriptRun) -> list[_Refusal]:
    return [_Refusal(*json.loads(detail)) for detail in run.details("answered")]


def _check_machinery(
    run: ScriptRun, hub_events: list[Event], is_agents: Callable[[str], bool]
) -> None:
    def is_expected(refusal: _Refusal) -> bool:
        """A reward may ask for an upload, or follow a link, to see what the agent did."""
        below_app = refusal.path.lstrip("/").partition("/")[2]
        is_upload = refusal.status == 404 and below_app.lstrip("/").startswith("files/")
        return refusal.is_of_a_read and (is_upload or is_agents(below_app))

    refusals = _refusals(run)
    failures = [str(refusal) for refusal in refusals if not is_expected(refusal)]
    # The hub also sees the calls of clients that are not watched, such as curl.
    failures += [e.detail for e in hub_events if e.kind == "harness_error"][len(refusals) :]
    hosts = [host for host in run.details("refused") if not is_agents(host.rpartition(":")[0])]
    _check_calls(run, hosts, failures)
    unknown = [f"{e.sid!r} of {e.app}" for e in hub_events if e.kind == "unknown_sid"]
    if unknown := unknown or run.details("unknown_sid"):
        raise Abort(f"{run.name} read an unknown sid ({unknown[0]})")
    if failures := run.details("judge_failed"):
        raise Abort(f"{run.name}: the judge failed ({failures[0]})")
    if len(run.details("judge_began")) > len(run.details("judge_ended")):
        raise Abort(f"{_how_it_failed(run)}, while the judge was at work")


def _check_calls(run: ScriptRun, other_hosts: list[str], refused_by_hub: list[str]) -> None:
    if other_hosts:
        raise Abort(f"{run.name} tried to reach {other_hosts[0]}, which is not the hub")
    lost: list[str] = []
    for kind, detail in run.events:
        if kind == "unreachable":
            lost.append(detail)
        elif (kind, detail) == ("connected", "again"):
            lost.clear()
    if failures := [*lost, *run.details("failed"), *refused_by_hub]:
        raise Abort(f"{run.name}: a call to the hub failed ({failures[0]})")


def _how_it_failed(run: ScriptRun) -> str:
    finished = run.finished
    if finished.overran:
        return f"{run.name} {finished.overran}"
    # An exception's message may have several lines; its first follows the last frame.
    lines = (finished.stderr.strip() or finished.stdout.strip()).split("\n")
    frames = [index for index, line in enumerate(lines) if line.startswith('  File "')]
    after = [line for line in lines[frames[-1] :] if line[:1] != " "] if frames else []
    cause = (after[0] if after else lines[-1])[:300]
    return f"{run.name} crashed (exit code {finished.code}): {cause}".removesuffix(": ")
