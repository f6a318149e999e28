"""Finding a rollout's side effects, for which its task's own solutions are played once."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from hub.catalog import load_catalog
from hub.reports.explanations import name_side_effects
from hub.reports.results import kept_rollouts
from hub.reports.side_effects import KnownSolutions, SideEffect
from hub.status import is_solved
from hub.tasks.engine.group import Group, pick_conditions
from hub.tasks.engine.machinery import Machinery
from hub.tasks.engine.playing.solutions import play_one, player_for
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.traces.trace import Trace, read_states
from hub.tasks.formats.hosted.task import HostedTask
from hub.tasks.formats.task import Solution, Task
from hub.tasks.model import Outcome
from hub.tasks.options import RunOptions

logger = logging.getLogger("hub.tasks")


class SideEffects:
    """Solutions have machinery of their own, so they never wait for a policy to give up a turn."""

    def __init__(
        self, tasks: Sequence[Task], options: RunOptions, solutions: Path | None, jobs: int
    ) -> None:
        # Two private hubs cannot share a state folder.
        folder = options.state_dir if options.url else None
        self._options = replace(options, headless=True, screenshots=False, state_dir=folder)
        self._known = KnownSolutions(load_catalog(options.catalog))
        kept = kept_rollouts(Path(solutions), [task.id for task in tasks]) if solutions else {}
        for id, rollouts in kept.items():
            for row, folder in rollouts:
                if is_solved(row.reward) and not row.side_effects:
                    self._known.add(id, read_states(folder))
        self._jobs, self._places = jobs, asyncio.Semaphore(jobs)
        self._studying, self._studied = asyncio.Lock(), set[str]()
        self._machinery: Machinery | None = None
        #: By task, the playing of its solutions.
        self._learning: dict[str, asyncio.Task[None]] = {}

    async def start(self, first: Sequence[Task]) -> None:
        """The solutions of `first` are played at once, and any other task's when it is met."""
        self._machinery = await Machinery.start(self._options, (), self._jobs, None)
        await self._learn([task for task in first if not task.problem])

    async def find(self, task: Task, trace: Trace) -> list[SideEffect]:
        await self._learn([task])
        return await asyncio.to_thread(self._known.side_effects, task.id, trace.states)

    async def close(self) -> None:
        for learning in self._learning.values():
            learning.cancel()
        if self._machinery:
            await self._machinery.close()

    async def _learn(self, tasks: Sequence[Task]) -> None:
        new = [task for task in tasks if task.id not in self._learning]
        self._learning |= {task.id: asyncio.create_task(self._play_all(task)) for task in new}
        await asyncio.shield(asyncio.gather(*(self._learning[task.id] for task in tasks)))
        if unknown := [task.id for task in new if task.id not in self._known]:
            logger.warning(
                "Side effects are not looked for in %d tasks, such as %r, since no solution of "
                "theirs scores 1. `cua-hub tasks record` makes one for --solutions.",
                *(len(unknown), unknown[0]),
            )

    async def _play_all(self, task: Task) -> None:
        has_records = task.rule or isinstance(task, HostedTask)
        solutions = (task.golden, task.oracle) if has_records else ()
        try:
            if has_records and (any(solutions) or task.id in self._known):
                await self._learn_paths(task)
            for solution in filter(None, solutions):
                async with self._places:
                    # A failure may pass, and would change the reward of every later rollout.
                    if await self._play(task, solution) == "error":
                        await self._play(task, solution)
        except Exception:
            del self._learning[task.id]
            raise

    async def _learn_paths(self, task: Task) -> None:
        # Learning plays the app on an engine of its own, so it lies above this package.
        learnt = import_module("hub.mining.learnt")
        async with self._studying:
            if task.rule or not self._studied.issuperset(task.apps):
                known = self._known
                known.catalog = await learnt.with_learnt_paths(known.catalog, [task], self._options)
                self._studied.update(() if task.rule else task.apps)

    async def _play(self, task: Task, solution: Solution) -> str:
        machinery = self._machinery
        assert machinery
        rollout = Rollout(Group(machinery, task, pick_conditions(self._options, task), 1))
        await play_one(rollout, player_for(solution))
        if is_solved(rollout.trace.reward):
            self._known.add(task.id, rollout.trace.states)
        elif rollout.trace.status == "error":
            await machinery.rig.in_thread(machinery.rig.check_hub)
        return rollout.trace.status


def zeroed(outcome: Outcome, side_effects: list[SideEffect]) -> Outcome:
    if not side_effects or outcome.status != "scored":
        return outcome
    reason = (
        f"it scored {outcome.reward:g}, but had side effects: {name_side_effects(side_effects)}"
    )
    return replace(
        outcome, reward=0.0, reason=reason, checks=outcome.checks | {"no side effects": 0.0}
    )
