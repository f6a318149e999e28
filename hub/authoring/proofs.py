"""Replaying recordings for `verify`, as proof that a task can be solved through its interface."""

from pathlib import Path

from hub.agents.verdicts import RECORDING, Check
from hub.authoring.recording import is_recording
from hub.errors import HubError
from hub.reports.explanations import with_shortcomings
from hub.reports.results import kept_rollouts
from hub.status import is_solved
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.replay import replay, replay_options
from hub.tasks.engine.traces.trace import read_trace
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.options import RunOptions


async def replayed_checks(
    results: Path, tasks: list[Task], options: RunOptions
) -> dict[str, Check]:
    """By task, what its best recording scores now. The task may have been edited since."""
    by_options: dict[RunOptions, dict[str, Path]] = {}
    for id, rollouts in kept_rollouts(results, [task.id for task in tasks]).items():
        for _, folder in rollouts:
            if is_recording(trace := read_trace(folder)):
                by_options.setdefault(replay_options(trace, options), {})[id] = folder
                break
    checks = {}
    for shaped, folders in by_options.items():
        async with Engine([task for task in tasks if task.id in folders], options=shaped) as engine:
            for id, folder in folders.items():
                try:
                    outcome = (await replay(engine, folder)).outcome
                except HubError as failure:
                    outcome = Outcome.of_failure(failure)
                checks[id] = _check(outcome, read_trace(folder).outcome)
    return checks


def _check(now: Outcome, then: Outcome) -> Check:
    detail = f"{now.reason}" if now.reward is None else f"scores {now.reward:g}"
    if is_solved(now.reward):
        return Check(RECORDING, "pass", detail, None)
    if is_solved(then.reward):
        detail = with_shortcomings(f"{detail}, and scored 1 when it was recorded", now)
        return Check(RECORDING, "fail", detail, None)
    return Check(RECORDING, "skip", f"{detail}, and never solved the task", None)
