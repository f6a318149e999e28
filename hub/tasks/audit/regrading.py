"""Scoring a run's kept end states again, with the rewards as they are now."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from hub.client import Event
from hub.errors import BadInput, HubError
from hub.tasks.audit.end_state import EndState
from hub.tasks.audit.scorer import open_scorer
from hub.tasks.audit.side_effects import zeroed
from hub.tasks.model import Abort, Outcome, Task
from hub.tasks.reports.results import Row
from hub.tasks.reports.trace import Step, Trace, read_states, read_trace
from hub.tasks.scripts.rig import Rig


async def regrade(
    rig: Rig, task: Task | None, row: Row, folder: Path, *, zero_side_effects: bool
) -> tuple[Outcome, Trace | None]:
    """The row's new outcome and trace. A score that cannot be made again becomes an `error`.

    `folder` is where the row's trace is, if it was kept.
    """
    outcome, trace = Outcome(row.status, row.reward, row.reason, row.checks), None
    try:
        if not folder.is_dir():
            raise Abort("its trace was not kept")
        record = read_trace(folder)
        trace = _trace_of(record, folder)
        if task is None:
            raise Abort("the task is no longer there")
        if task.problem:
            raise task.problem
        # The reward runs only if the rollout was sound, so any other error stands.
        reached_reward = any(run["name"] == task.reward.name for run in record["scripts"])
        if row.status == "scored" or (row.status == "error" and reached_reward):
            async with open_scorer(rig, task, EndState.read(folder)) as scorer:
                outcome, trace.scripts = await scorer.score()
            outcome = zeroed(outcome, row.side_effects if zero_side_effects else [])
    except HubError as failure:
        if row.status == "scored":
            outcome = Outcome("error", None, f"it was not regraded: {failure}")
    if outcome.status == "error":
        await rig.in_thread(rig.check_hub)
    if trace:
        trace.outcome = outcome
    return outcome, trace


def _trace_of(record: dict[str, Any], folder: Path) -> Trace:
    def step(kept: dict[str, Any]) -> Step:
        known: dict[str, Any] = {f.name: kept[f.name] for f in fields(Step) if f.name in kept}
        if name := kept["screenshot"]:
            known["screenshot"] = (folder / Path(name).name).read_bytes()
        return Step(**known)

    same = ("task", "agent", "instruction", "changes", "page_errors", "setup", "answer")
    try:
        return Trace(
            **{name: record[name] for name in same},
            steps=list(map(step, record["steps"])),
            events=[Event(**event) for event in record["events"]],
            states=read_states(folder),
            downloads=record["files"],
        )
    except (OSError, LookupError, TypeError) as error:
        raise BadInput(f"{folder} cannot be read as a trace: {error}") from None
