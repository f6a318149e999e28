"""Many rollouts at once, on one hub and in a few Chromiums.

async with Engine("tasks/", apps="websites/") as engine:
    for rollout in await engine.group("task-id", 8):
        async with rollout:
            seen = await rollout.step({"type": "click", "x": 120, "y": 80})
            outcome = await rollout.finish()
"""

import asyncio
import os
from collections.abc import Hashable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from hub.errors import Abort, BadInput
from hub.tasks.engine.group import Group, pick_conditions
from hub.tasks.engine.lifecycle import Made
from hub.tasks.engine.machinery import Machinery
from hub.tasks.engine.rollout import Rollout
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.selection import Selection
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions
from hub.tasks.rig import Rig
from hub.tasks.sizing import Machine

Location = str | os.PathLike[str]

#: How many named groups may wait, with nobody playing, for members that may never come.
MOST_IDLE_GROUPS = 256


class Engine:
    """The tasks at `path`, or a list of them. Its hub and Chromium start when they are needed.

    Other keywords are the fields of `RunOptions`; see docs/engine.md.
    """

    def __init__(
        self,
        path: Location | list[Task],
        *,
        selection: Selection | None = None,
        apps: Location | None = None,
        capacity: int | None = None,
        traces: Location | None = None,
        options: RunOptions | None = None,
        **keywords: Any,
    ) -> None:
        if capacity is not None and capacity < 1:
            raise BadInput(f"the capacity is {capacity}: it must be 1 or more")
        if options and (keywords or apps):
            raise BadInput("give `options` or keywords, and not both")
        if apps is not None:
            keywords["hub_flags"] = (*keywords.get("hub_flags", ()), f"--apps={os.fspath(apps)}")
        keywords = {"max_steps": 50, "screenshots": traces is not None} | keywords
        options = options or RunOptions(**keywords)
        self.path = None if isinstance(path, list) else os.fspath(path)
        self.options = replace(options, source=self.path or options.source)
        self.capacity = capacity or Machine.here().capacity
        self._traces = None if traces is None else Path(traces)
        self._selection = selection or Selection()
        self._files = ExitStack()
        if not isinstance(path, list):
            path = self._files.enter_context(self._find(self._selection))
        self.tasks = {task.id: task for task in path}
        #: Those that can run.
        self.task_ids = tuple(task.id for task in path if not task.problem)
        self._machinery: Made[Machinery] | None = None
        #: The groups of `member` that await more, the oldest first.
        self._named: dict[Hashable, Group] = {}
        self._is_closed = False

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

    async def group(
        self,
        task: str | Task,
        count: int = 1,
        *,
        browser: bool = True,
        clock: str | None = None,
        seed: int | None = None,
        wait: bool = True,
    ) -> list[Rollout]:
        """`count` rollouts that share one setup, clock and random seed. Raises if the setup fails.

        With `wait=False` it returns at once, and a failed setup makes each rollout an `error`.
        With `browser=False` each has only `urls`, for a browser of the caller's, in real time.
        """
        machinery = await self._running()
        group = self._new_group(machinery, task, count, clock, seed, browser=browser)
        rollouts = [Rollout(group, browser=browser) for _ in range(count)]
        try:
            if wait:
                await group.setup()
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
            group = self._named[key] = self._new_group(machinery, task, size, clock, seed)
            group.on_idle = partial(self._forget_idle, key if together else None)
        rollout = Rollout(group)
        if not group.awaited:
            del self._named[key]
        return rollout

    def task(self, id: str) -> Task:
        chosen = self._selection
        if id not in self.tasks and self.path and not chosen.ids and chosen.shard == (1, 1):
            # An endless split has more tasks than can be listed. They have no files to keep.
            with suppress(BadInput), self._find(replace(chosen, ids=(id,))) as tasks:
                for found in tasks:
                    if found.id == id:
                        return found
        if id not in self.tasks:
            raise BadInput(f"there is no task {id!r}: task_ids lists them")
        return self.tasks[id]

    async def close(self) -> None:
        """End every rollout, unscored, and remove all that the engine made."""
        machinery, self._machinery, self._is_closed = self._machinery, None, True
        with self._files:
            if machinery:
                await machinery.close()

    async def _running(self) -> Machinery:
        if self._is_closed:
            raise Abort("the run was stopped")
        if self._machinery is None:
            apps = {app for id in self.task_ids for app in self.tasks[id].apps}
            self._machinery = Made(Machinery.start(self.options, apps, self.capacity, self._traces))
        made = self._machinery
        try:
            return await made.get()
        except Exception:
            # The cause may pass, as when the hub at `url` is not up yet.
            if self._machinery is made:
                self._machinery = None
            raise

    def _new_group(
        self,
        machinery: Machinery,
        task: str | Task,
        size: int,
        clock: str | None,
        seed: int | None,
        *,
        browser: bool = True,
    ) -> Group:
        if size < 1:
            raise BadInput(f"a group has 1 rollout or more, not {size}")
        task = self.task(task) if isinstance(task, str) else task
        clock = clock or self.options.clock or task.clock
        conditions = pick_conditions(self.options, clock, seed, browser=browser)
        return Group(machinery, task, conditions, size)

    async def _forget_idle(self, unwanted: Hashable) -> None:
        idle = [key for key, group in self._named.items() if not group.members]
        keys = [unwanted] if unwanted in idle else idle[: max(0, len(idle) - MOST_IDLE_GROUPS)]
        for group in [self._named.pop(key) for key in keys]:
            await group.close()

    def _find(self, selection: Selection) -> AbstractContextManager[list[Task]]:
        assert self.path is not None
        return open_tasks(Path(self.path), selection, isolation=self.options.isolation)
