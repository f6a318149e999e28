"""Telling a script's answer from its failure."""

import math
import re
from collections.abc import Iterable

from hub.client import Event
from hub.tasks.model import Abort
from hub.tasks.scripts.workspace import ScriptRun

_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf\b)"
_VALUE = rf"[ \t]*:[ \t]*({_NUMBER}|none\b)(?:[ \t]*/[ \t]*({_NUMBER}))?"
_REWARD = re.compile(rf"reward{_VALUE}", re.IGNORECASE)
_TOTAL = re.compile(rf"total score{_VALUE}", re.IGNORECASE)
_BARE = re.compile(rf"^[ \t]*({_NUMBER})()\s*\Z", re.IGNORECASE | re.MULTILINE)

# A reward may ask for an upload to find out whether the agent made it.
_MISSING_UPLOAD = re.compile(r"(GET|HEAD) \S*/files/.*\b404\b")


def check_script(run: ScriptRun) -> None:
    """Raise unless a script that writes state finished, and its calls with it."""
    _check_calls(run, [call for call in run.details("answered") if _must_succeed(call)])
    _check_exit(run)


def _must_succeed(call: str) -> bool:
    """A setup may look for things that are not there, but not lose a write or the hub."""
    return not re.match(r"(GET|HEAD) .* 404$", call)


def read_score(run: ScriptRun, hub_events: Iterable[Event], *, labelled: bool) -> float:
    """The score that the reward printed, if nothing went wrong on its way there."""
    unknown, refused = run.details("unknown_sid"), run.details("answered")
    for event in hub_events:
        if event.kind == "unknown_sid":
            unknown.insert(0, f"{event.sid!r} of {event.app}")
        elif event.kind == "harness_error":
            refused.append(event.detail)
    _check_calls(run, [call for call in refused if not _MISSING_UPLOAD.search(call)])
    if unknown:
        raise Abort(f"{run.name} read an unknown sid ({unknown[0]})")
    _check_judge(run)
    _check_exit(run)
    score = parse_score(run.finished.stdout, labelled=labelled)
    if score is None:
        raise Abort(f"{run.name} printed no score")
    if not math.isfinite(score) or score > 1:
        raise Abort(f"{run.name} printed {score:g}, which is not a score from 0 to 1")
    if score <= 0 and not (run.details("called") or run.details("spawned")):
        raise Abort(f"{run.name} printed 0 without calling the hub: {_first_line(run)}")
    # Penalties may add up to less than nothing, and an agent must not get an error by that.
    return max(0.0, score)


def parse_score(output: str, *, labelled: bool = True) -> float | None:
    """The last `REWARD: x`, else the last `Total score: x`, else a number as the last line.

    If the script has no such label of its own, one in its output is likely the agent's text.
    """
    for pattern in (_REWARD, _TOTAL, _BARE) if labelled else (_BARE, _TOTAL, _REWARD):
        if found := pattern.findall(output):
            value, out_of = found[-1]
            if value.lower() == "none" or (out_of and not float(out_of)):
                return None
            # Ten parts of 0.1 are a full score.
            return round(float(value) / float(out_of or 1), 9)
    return None


def _check_calls(run: ScriptRun, refused_by_hub: list[str]) -> None:
    if hosts := run.details("refused"):
        raise Abort(f"{run.name} tried to reach {hosts[0]}, which is not the hub")
    lost: list[str] = []
    for kind, detail in run.events:
        if kind == "unreachable":
            lost.append(detail)
        elif (kind, detail) == ("connected", "again"):
            lost.clear()
    if failures := [*lost, *run.details("failed"), *refused_by_hub]:
        raise Abort(f"{run.name}: a call to the hub failed ({failures[0]})")


def _check_judge(run: ScriptRun) -> None:
    failures = run.details("judge_failed")
    if run.details("judge_gave_zero"):
        failures += run.details("judge_trouble")
    if failures:
        raise Abort(f"{run.name}: the judge failed ({failures[0]})")


def _check_exit(run: ScriptRun) -> None:
    finished = run.finished
    if finished.overran:
        raise Abort(f"{run.name} {finished.overran}")
    if finished.code:
        # An exception's message may have several lines; its first follows the last frame.
        lines = (finished.stderr.strip() or finished.stdout.strip()).split("\n")
        frames = [index for index, line in enumerate(lines) if line.startswith('  File "')]
        after = [line for line in lines[frames[-1] :] if line[:1] != " "] if frames else []
        cause = (after[0] if after else lines[-1])[:300]
        raise Abort(f"{run.name} crashed (exit code {finished.code}): {cause}".removesuffix(": "))


def _first_line(run: ScriptRun) -> str:
    return run.finished.stdout.strip().partition("\n")[0][:200]
