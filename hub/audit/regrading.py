"""Scoring a run's kept end states again, with the rewards as they are now."""

from pathlib import Path

from hub.audit.end_state import EndState
from hub.audit.scorer import open_scorer, reward_name
from hub.errors import Abort, HubError
from hub.reports.results import Row
from hub.tasks.engine.side_effects import zeroed
from hub.tasks.engine.traces.trace import Script, Trace
from hub.tasks.formats.desktop.task import DesktopTask
from hub.tasks.formats.stage import Ending
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig


async def regrade(
    rig: Rig, task: Task | None, row: Row, folder: Path, *, zero_side_effects: bool
) -> tuple[Outcome, Trace | None]:
    """The row's new outcome and trace. A score that cannot be made again becomes an `error`.

    `folder` is where the row's trace is, if it was kept.
    """
    stored = Outcome(row.status, row.reward, row.reason, row.checks, row.explanation)
    outcome, trace = stored, None
    try:
        if not folder.is_dir():
            raise Abort("its trace was not kept")
        trace = Trace.read(folder)
        if task is None:
            raise Abort("the task is no longer there")
        if task.problem:
            raise task.problem
        # The reward runs only if the rollout was sound, so any other error stands.
        reached_reward = any(script.name == reward_name(task) for script in trace.scripts)
        if isinstance(task, DesktopTask):
            # After an error, its files may lack a save.
            if row.status == "scored":
                outcome = await _score_files(rig, task, trace)
        elif row.status == "scored" or (row.status == "error" and reached_reward):
            async with open_scorer(rig, task, EndState.of(trace)) as scorer:
                outcome, scripts = await scorer.score()
            trace.scripts = list(map(Script.of, scripts))
            outcome = zeroed(outcome, row.side_effects if zero_side_effects else [])
    except HubError as failure:
        if row.status == "scored":
            outcome = Outcome("error", None, f"it was not regraded: {failure}")
    if outcome.status == "error":
        await rig.in_thread(rig.check_hub)
    if trace is None:
        return outcome, None
    trace.outcome, trace.side_effects = stored, row.side_effects
    if outcome is not stored:
        trace.take_score(outcome)
    return trace.outcome, trace


async def _score_files(rig: Rig, task: Task, trace: Trace) -> Outcome:
    """On a desktop with no program open, so the task is not set up again."""
    if not trace.packed:
        raise Abort("its files were too large for its trace to keep")
    end = EndState.of(trace)
    stage = await (await task.set_up(rig, end.conditions, [])).fork()
    try:
        await stage.restore(trace.packed)
        return await stage.score(Ending(answer=end.answer, agent_status=end.agent_status))
    finally:
        trace.scripts = list(map(Script.of, stage.evidence.scripts)) or trace.scripts
        await stage.close()
