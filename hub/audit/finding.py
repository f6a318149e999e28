"""Auditing one task's reward, from the end state of a solution."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from hub.audit.draft import State
from hub.audit.end_state import EndState
from hub.audit.guard import Guard, guards_of, module_lines, script_lines
from hub.audit.mutants import FAILING
from hub.audit.scorer import open_scorer, reward_name
from hub.audit.solution import SolvedSession
from hub.audit.trial import Bounds, Tried, try_mutants
from hub.catalog import App
from hub.errors import Abort, HubError, Skip
from hub.incidental import incidental_paths
from hub.reports.explanations import with_shortcomings
from hub.tasks.formats.module.loading import ModuleTask
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig

Result = Literal["fail", "error", "pass", "skip"]


class Remedy(NamedTuple):
    """Lines for the reward, and where in it they go."""

    lines: str
    where: str

    @classmethod
    def of(cls, task: Task, guards: Sequence[Guard]) -> "Remedy | None":
        """A reward that is data has no place for any."""
        if task.rule or not guards:
            return None
        if isinstance(task, ModuleTask) and task.variant:
            where = "first in evaluate(variant, sessions), in task.py"
            return cls(module_lines(guards, task.variant.name, task.own_names), where)
        return cls(script_lines(guards), f"into {reward_name(task)}, before it prints a score")


@dataclass(frozen=True)
class Finding:
    task: str
    result: Result
    reason: str | None
    #: Where the solution came from, and what it scores.
    solution: str | None = None
    reward: float | None = None
    tried: list[Tried] = field(default_factory=list)
    remedy: Remedy | None = None
    #: The folder of the solution's trace, if there is one.
    trace: Path | None = None

    @classmethod
    def of_unsolved(cls, task: Task, outcome: Outcome) -> "Finding":
        if outcome.status == "skipped":
            return cls(task.id, "skip", outcome.reason)
        return cls(task.id, "error", f"the solution was not scored: {outcome.reason}")


@dataclass(frozen=True)
class Auditor:
    rig: Rig
    catalog: Mapping[str, App]
    bounds: Bounds
    #: Rewards that run at a time.
    jobs: int

    async def audit(
        self, task: Task, solution: str, end: EndState, reward: float | None
    ) -> Finding:
        """`reward` is what this reward gave the solution as it was played, if that is known."""
        try:
            finding = await self._audit(task, end, reward)
        except Skip as skip:
            finding = Finding(task.id, "skip", str(skip))
        except HubError as failure:
            finding = Finding(task.id, "error", str(failure))
        if finding.result == "error":
            await self.rig.in_thread(self.rig.check_hub)
        return replace(finding, solution=solution)

    async def _audit(self, task: Task, end: EndState, played: float | None) -> Finding:
        turns = asyncio.Semaphore(self.jobs)
        async with open_scorer(self.rig, task, end) as scorer:

            async def reward(states: dict[str, State]) -> float | str:
                async with turns:
                    outcome, _ = await scorer.score(states)
                return str(outcome.reason) if outcome.reward is None else outcome.reward

            # If the solution itself scored less this way, every mutant would seem to be caught.
            outcome, _ = await scorer.score()
            if (solved := outcome.reward) is None:
                raise Abort(str(outcome.reason))
            if played is not None and solved != played:
                raise Abort(
                    f"the solution scored {played:g}, and its end state alone scores {solved:g}: "
                    "the reward depends on something else"
                )
            sessions = self._sessions(task, end)
            guards = guards_of(sessions)
            remedy = Remedy.of(task, guards)
            if solved <= self.bounds.margin:
                low = f"the solution scores {solved:g}, which is no more than the margin"
                reason = with_shortcomings(
                    low + f": {outcome.reason}" * bool(outcome.reason), outcome
                )
                # A script's explanation is the other changes that it found.
                return Finding(
                    task.id, "error", reason, remedy=remedy if outcome.explanation else None
                )
            tried = await try_mutants(
                list(sessions),
                task.instruction,
                reward,
                solved=solved,
                bounds=self.bounds,
                guards=guards,
            )
        result, why = weigh(tried)
        remedy = remedy if result == "fail" else None
        return Finding(task.id, result, why, reward=solved, tried=tried, remedy=remedy)

    def _sessions(self, task: Task, end: EndState) -> dict[SolvedSession, list[str]]:
        """Each with its incidental paths."""
        sessions = {}
        for name, each in end.sessions.items():
            paths = (task.rule and task.rule.allowed) or incidental_paths(each.app, self.catalog)
            sessions[SolvedSession(name, each.initial, each.current, paths)] = paths
        return sessions


def weigh(tried: list[Tried]) -> tuple[Result, str | None]:
    holes = {each.kind: each for each in reversed(tried) if each.is_hole}
    if holes:
        firsts = (holes[kind] for kind in FAILING if kind in holes)
        return "fail", "; ".join(f"{h.kind} scores {h.reward:g} ({h.summary})" for h in firsts)
    if broken := next((each for each in tried if each.trouble), None):
        return "error", f"a mutant got no score ({broken.summary}): {broken.trouble}"
    if not any(each.kind in FAILING for each in tried):
        return "skip", "its states have no records to make mutants of"
    return "pass", None
