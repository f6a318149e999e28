"""Many rollouts at once, on one hub and in a few Chromiums.

async with Engine("tasks/", apps="websites/") as engine:
    for rollout in await engine.group("task-id", 8):
        async with rollout:
            seen = await rollout.step({"type": "click", "x": 120, "y": 80})
            outcome = await rollout.finish()
"""

import asyncio
import os
from collections.abc import Hashable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from hub.errors import Abort, BadInput
from hub.reports.results import Row
from hub.tasks.engine.group import Group, pick_conditions
from hub.tasks.engine.ledger import Ledger
from hub.tasks.engine.lifecycle import Made
from hub.tasks.engine.machinery import Machinery
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.traces.trace import Script
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.own_settings import read_tags, with_settings
from hub.tasks.formats.selection import Selection
from hub.tasks.formats.task import Task
from hub.tasks.keywords import CHOOSING, options_of, selection_of, several
from hub.tasks.model import Outcome
from hub.tasks.options import RunOptions
from hub.tasks.rig import Rig
from hub.tasks.sizing import Machine

Location = str | os.PathLike[str]

#: How many named groups may wait, with nobody playing, for members that may never come.
MOST_IDLE_GROUPS = 256


class Engine:
    """The tasks at a path, or at several. Its hub and Chromium start when they are needed.

    Other keywords are the flags of `tasks run` and the fields of `RunOptions`; see docs/engine.md.
    """

    def __init__(
        self,
        path: Location | Sequence[Location] | list[Task],
        *,
        selection: Selection | None = None,
        capacity: int | None = None,
        rollouts: int = 1,
        agent: str = "engine",
        out: Location | None = None,
        resume: bool = False,
        overwrite: bool = False,
        traces: Location | None = None,
        side_effects: str | None = None,
        solutions: Location | None = None,
        options: RunOptions | None = None,
        **keywords: Any,
    ) -> None:
        if (capacity := keywords.pop("jobs", capacity)) is not None and capacity < 1:
            raise BadInput(f"the capacity is {capacity}: it must be 1 or more")
        self._rollouts, self._agent = rollouts, agent
        choosing = {name: keywords.pop(name) for name in CHOOSING if name in keywords}
        also = several(keywords.pop("also", None))
        if (options and keywords) or (selection and choosing):
            raise BadInput("give `options` and `selection`, or their keywords, and not both")
        self._selection = selection or selection_of(choosing)
        defaults = {"max_steps": 50, "screenshots": bool(out) or traces is not None}
        options = options or options_of(**defaults | keywords)
        tasks = [each for each in path if isinstance(each, Task)] if isinstance(path, list) else []
        self._paths = () if tasks else (*several(path), *also)
        self.options = options = replace(options, sources=self._paths or options.sources)
        with ExitStack() as files:
            if self._paths:
                tasks = files.enter_context(self._find(self._selection))
            sizes = (task.rollout_bytes for task in tasks if not task.problem)
            self.capacity = capacity or Machine.here().playing(sizes).capacity
            self._ledger = Ledger(
                tasks,
                options,
                {"agent": agent},
                out=Path(out) if out else None,
                resume=resume,
                overwrite=overwrite,
                traces=None if traces is None else Path(traces),
                side_effects=side_effects,
                solutions=Path(solutions) if solutions else None,
                jobs=self.capacity,
            )
            self._files = files.pop_all()
        self.tasks = {task.id: task.under(options) for task in tasks}
        #: Those that can run.
        self.task_ids = tuple(task.id for task in tasks if not task.problem)
        self._machinery: Made[Machinery] | None = None
        #: The groups of `member` that await more, the oldest first.
        self._named: dict[Hashable, Group] = {}
        self._is_closed = False

    @property
    def rows(self) -> list[Row]:
        """Those of `out`, with an earlier run's if it was resumed."""
        return self._ledger.rows

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self.close()

    async def start(self) -> Rig:
        """Start the hub now, unless it is running."""
        return (await self._running()).rig

    def sample(self, count: int = 1, *, seed: int | None = None) -> list[str]:
        """Ids of tasks to train on. Those whose rewards have differed so far are the likeliest."""
        seed = self.options.seed if seed is None else seed
        return self._ledger.sampler.draw(count, seed or 0)

    async def group(
        self,
        task: str | Task,
        count: int | None = None,
        *,
        browser: bool = True,
        clock: str | None = None,
        seed: int | None = None,
        viewport: tuple[int, int] | None = None,
        max_steps: int | None = None,
        tags: Mapping[str, object] | None = None,
        wait: bool = True,
    ) -> list[Rollout]:
        """`count` rollouts that share one setup, clock and random seed. Raises if the setup fails.

        `clock`, `viewport`, `max_steps` and `tags` come before the task's own.
        With `wait=False` it returns at once, and a failed setup makes each rollout an `error`.
        With `browser=False` each has only `urls`, for a browser of the caller's, in real time.
        """
        machinery, count = await self._running(), self._rollouts if count is None else count
        own = {"clock": clock, "viewport": viewport, "max_steps": max_steps, "tags": tags}
        group = self._new_group(machinery, task, count, seed, own, browser=browser)
        rollouts = [self._new_rollout(group, browser=browser) for _ in range(count)]
        try:
            if wait:
                await self._await_setup(group, rollouts)
            if not browser:
                await asyncio.gather(*(rollout.start() for rollout in rollouts))
        except BaseException:
            for rollout in rollouts:
                machinery.tidy(rollout.close())
            raise
        return rollouts

    async def member(
        self,
        name: str,
        task: str,
        size: int,
        *,
        clock: str | None = None,
        seed: int | None = None,
        together: bool = False,
    ) -> Rollout:
        """The next rollout of a group, for a trainer that asks for them one at a time.

        After `size` of them, the name starts a new group. With `together`, all are asked for
        before any ends, so the setup is not kept for latecomers.
        """
        machinery, key = await self._running(), (name, task, size, clock, seed)
        if (group := self._named.get(key)) is None:
            group = self._named[key] = self._new_group(
                machinery, task, size, seed, {"clock": clock}
            )
            group.on_idle = partial(self._forget_idle, key if together else None)
        rollout = self._new_rollout(group)
        if not group.awaited:
            del self._named[key]
        return rollout

    def task(self, id: str) -> Task:
        chosen = self._selection
        if id not in self.tasks and self._paths and not chosen.ids and chosen.shard == (1, 1):
            # An endless split has more tasks than can be listed. They have no files to keep.
            with suppress(BadInput), self._find(replace(chosen, ids=(id,))) as tasks:
                for found in tasks:
                    if found.id == id:
                        return found.under(self.options)
        if id not in self.tasks:
            raise BadInput(f"there is no task {id!r}: task_ids lists them")
        return self.tasks[id]

    async def close(self) -> None:
        """End every rollout, unscored, and remove all that the engine made."""
        machinery, self._machinery, self._is_closed = self._machinery, None, True
        with self._files:
            try:
                if machinery:
                    await machinery.close()
            finally:
                await self._ledger.close()

    async def _running(self) -> Machinery:
        if self._is_closed:
            raise Abort("the run was stopped")
        if self._machinery is None:
            self._machinery = Made(self._start())
        made = self._machinery
        try:
            return await made.get()
        except Exception:
            # The cause may pass, as when the hub at `url` is not up yet.
            if self._machinery is made:
                self._machinery = None
            raise

    async def _start(self) -> Machinery:
        apps = {app for id in self.task_ids for app in self.tasks[id].apps}
        machinery = await Machinery.start(self.options, apps, self.capacity, self._ledger)
        try:
            await self._ledger.start(machinery.rig.builds)
        except BaseException:
            await machinery.close()
            raise
        return machinery

    def _new_group(
        self,
        machinery: Machinery,
        task: str | Task,
        size: int,
        seed: int | None,
        own: Mapping[str, Any],
        *,
        browser: bool = True,
    ) -> Group:
        if size < 1:
            raise BadInput(f"a group has 1 rollout or more, not {size}")
        task = self.task(task) if isinstance(task, str) else task.under(self.options)
        task = with_settings(task, own)
        clock = task.clock if own.get("clock") else None
        conditions = pick_conditions(self.options, task, clock, seed, browser=browser)
        group = Group(machinery, task, conditions, size)
        group.tags = read_tags(own.get("tags"))
        return group

    def _new_rollout(self, group: Group, *, browser: bool = True) -> Rollout:
        rollout = Rollout(group, browser=browser)
        rollout.trace.agent = self._agent
        return rollout

    async def _await_setup(self, group: Group, rollouts: list[Rollout]) -> None:
        """If it fails, nobody will finish the rollouts, and yet the results should show them."""
        try:
            await group.setup()
        except Exception as error:
            for rollout in rollouts:
                rollout.trace.outcome = Outcome.of_failure(error)
                rollout.trace.scripts = list(map(Script.of, group.scripts))
                await self._ledger.add(group.task, rollout.number, rollout.trace)
            raise

    async def _forget_idle(self, unwanted: Hashable) -> None:
        idle = [key for key, group in self._named.items() if not group.members]
        keys = [unwanted] if unwanted in idle else idle[: max(0, len(idle) - MOST_IDLE_GROUPS)]
        for group in [self._named.pop(key) for key in keys]:
            await group.close()

    def _find(self, selection: Selection) -> AbstractContextManager[list[Task]]:
        paths, options = list(map(Path, self._paths)), self.options
        return open_tasks(paths, selection, options.catalog, options.isolation)
