"""Auditing one task's reward, from the end state of a solution."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from hub.audit.draft import State
from hub.audit.end_state import EndState
from hub.audit.mutants import FAILING
from hub.audit.scorer import open_scorer
from hub.audit.solution import SolvedSession
from hub.audit.trial import Bounds, Tried, try_mutants
from hub.catalog import App
from hub.errors import Abort, HubError, Skip
from hub.incidental import incidental_paths
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig

Result = Literal["fail", "error", "pass", "skip"]


@dataclass(frozen=True)
class Finding:
    task: str
    result: Result
    reason: str | None
    #: Where the solution came from, and what it scores.
    solution: str | None = None
    reward: float | None = None
    tried: list[Tried] = field(default_factory=list)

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
            solved = await reward({})
            if isinstance(solved, str):
                raise Abort(solved)
            if played is not None and solved != played:
                raise Abort(
                    f"the solution scored {played:g}, and its end state alone scores {solved:g}: "
                    "the reward depends on something else"
                )
            if solved <= self.bounds.margin:
                raise Abort(f"the solution scores {solved:g}, which is no more than the margin")
            own = task.rule and task.rule.allowed
            sessions = [
                SolvedSession(
                    name, s.initial, s.current, own or incidental_paths(s.app, self.catalog)
                )
                for name, s in end.sessions.items()
            ]
            tried = await try_mutants(
                sessions, task.instruction, reward, solved=solved, bounds=self.bounds
            )
        return Finding(task.id, *weigh(tried), reward=solved, tried=tried)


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
