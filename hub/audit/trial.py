"""Running a reward on a solution's mutants, and seeing which of them it lets through."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from hub.audit.draft import State
from hub.audit.guard import Guard
from hub.audit.mutants import FAILING, Kind, Mutant, Mutator
from hub.audit.solution import SolvedSession
from hub.state.diff import sides
from hub.state.places import Place

#: Gives the reward of these current states, or why the reward broke on them.
Reward = Callable[[dict[str, State]], Awaitable[float | str]]

_SHOWN_CHANGES = 20
#: Of a task's mutants, the most that go to leaving changes out.
_SHARE_LEFT_OUT = 0.4


@dataclass(frozen=True, kw_only=True)
class Bounds:
    #: A mutant survives if it scores within this of the solution.
    margin: float = 0.2
    #: For each task. Each costs one run of the reward.
    mutants: int = 20


@dataclass(frozen=True, kw_only=True)
class Tried:
    kind: Kind
    summary: str
    #: None if the reward broke, and then `trouble` says how.
    reward: float | None
    trouble: str | None
    survived: bool
    #: The first ways in which it differs from the solution: `app`, `path`, `old` and `new`.
    changes: list[dict[str, Any]]
    #: For one that survived, whether the lines that the page offers would stop it.
    trips_guard: bool = False

    @property
    def is_hole(self) -> bool:
        return self.survived and self.kind in FAILING


async def try_mutants(
    sessions: Sequence[SolvedSession],
    instruction: str,
    reward: Reward,
    *,
    solved: float,
    bounds: Bounds,
    guards: Sequence[Guard] = (),
) -> list[Tried]:
    """`solved` is the solution's reward. The same solution always has the same mutants."""

    async def attempt(mutant: Mutant) -> Tried:
        score = await reward(mutant.states)
        broke = isinstance(score, str)
        survived = not isinstance(score, str) and score >= solved - bounds.margin - 1e-9
        return Tried(
            kind=mutant.kind,
            summary=mutant.summary,
            reward=None if isinstance(score, str) else score,
            trouble=str(score) if broke else None,
            survived=survived,
            changes=_differences(sessions, mutant) if survived else [],
            trips_guard=survived and any(g.trips(mutant.states[g.name]) for g in guards),
        )

    async def attempt_all(mutants: list[Mutant]) -> list[Tried]:
        # None is left running when one fails: its setup is about to go.
        results = await asyncio.gather(*map(attempt, mutants), return_exceptions=True)
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return [result for result in results if isinstance(result, Tried)]

    mutator = Mutator(sessions, instruction, random.Random(0))
    changes = mutator.changes(max(1, int(bounds.mutants * _SHARE_LEFT_OUT)))
    partial = await attempt_all(list(map(mutator.without, changes)))
    costs = {
        change: max(0.0, solved - (tried.reward or 0))
        for change, tried in zip(changes, partial, strict=True)
    }
    others = islice(mutator.mutants(costs, bounds.margin), bounds.mutants - len(partial))
    return [*await attempt_all(list(others)), *partial]


def _differences(sessions: Sequence[SolvedSession], mutant: Mutant) -> list[dict[str, Any]]:
    found = (
        {"app": session.name, "path": edit.path, **sides(edit.old, edit.new)}
        for session in sessions
        for edit in Place(session.root.new, mutant.states[session.name]).edits()
    )
    return list(islice(found, _SHOWN_CHANGES))
