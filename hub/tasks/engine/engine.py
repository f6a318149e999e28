"""Many rollouts at once, on one hub and in one Chromium.

async with Engine("tasks/", apps="websites/") as engine:
    for rollout in await engine.group("task-id", 8):
        async with rollout:
            seen = await rollout.step({"type": "click", "x": 120, "y": 80})
            outcome = await rollout.finish()
"""

import asyncio
import os
import uuid
from collections.abc import Coroutine
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from hub.errors import BadInput
from hub.settings import clock_start
from hub.tasks.engine.browsers import Browsers
from hub.tasks.engine.group import Group, pick_conditions
from hub.tasks.engine.rollout import Rollout
from hub.tasks.formats.base import Setup
from hub.tasks.formats.discover import Selection, open_tasks
from hub.tasks.model import Task
from hub.tasks.reports.keeping import keep_trace
from hub.tasks.reports.trace import Trace, trace_folder
from hub.tasks.scripts.options import RunOptions
from hub.tasks.scripts.rig import Rig, open_rig

Location = str | os.PathLike[str]

#: Seconds for closing to go on with no progress. What a frozen hub keeps, it expires itself.
_PATIENCE = 3


class Engine:
    """The tasks at `path`. Other keywords are the fields of `RunOptions`; see docs/engine.md."""

    rig: Rig
    browsers: Browsers

    def __init__(
        self,
        path: Location | None,
        *,
        selection: Selection | None = None,
        apps: Location | None = None,
        capacity: int = 16,
        traces: Location | None = None,
        options: RunOptions | None = None,
        **keywords: Any,
    ) -> None:
        if capacity < 1:
            raise BadInput(f"the capacity is {capacity}: it must be 1 or more")
        if options is None:
            if apps is not None:
                keywords["hub_flags"] = (
                    *keywords.get("hub_flags", ()),
                    f"--apps={os.fspath(apps)}",
                )
            defaults = {"time": "stepped", "max_steps": 50, "screenshots": traces is not None}
            for name, value in defaults.items():
                keywords.setdefault(name, value)
            options = RunOptions(**keywords)
        elif keywords or apps:
            raise BadInput("give `options` or keywords, and not both")
        self.path = None if path is None else os.fspath(path)
        self.options = replace(options, source=self.path or options.source)
        self._owns_rig = False
        #: Rollouts beyond the capacity wait here.
        self.turns = asyncio.Semaphore(capacity)
        self._traces = traces
        self._stack = ExitStack()
        self._groups: set[Group] = set()
        self._rollouts: set[Rollout] = set()
        self._tidying: set[asyncio.Task[None]] = set()
        self._selection = selection or Selection()
        found = [] if path is None else self._find(self._selection)
        self.tasks = {task.id: task for task in found}
        #: Those that can run.
        self.task_ids = tuple(task.id for task in found if not task.problem)

    @classmethod
    def on(cls, rig: Rig, *, capacity: int) -> Self:
        """An engine on a rig that the caller has opened, for tasks that the caller has loaded."""
        engine = cls(None, capacity=capacity, options=rig.options)
        engine.rig, engine.browsers = rig, Browsers(rig)
        return engine

    @property
    def hub_url(self) -> str:
        return self.rig.client.url

    async def __aenter__(self) -> Self:
        if not hasattr(self, "rig"):
            opening = open_rig(self.options, self.tasks.values())
            entering = asyncio.ensure_future(asyncio.to_thread(self._stack.enter_context, opening))
            try:
                self.rig = await asyncio.shield(entering)
            except BaseException:
                await asyncio.wait([entering])
                self._stack.close()
                raise
            self.browsers, self._owns_rig = Browsers(self.rig), True
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self.close()

    async def group(
        self,
        task: str | Task,
        count: int = 1,
        *,
        browser: bool = True,
        clock: str | None = None,
        seed: int | None = None,
    ) -> list[Rollout]:
        """`count` rollouts that share one setup, clock and random seed. Raises if the setup fails.

        With `browser=False` each has only `urls`, for a browser of the caller's, in real time.
        """
        if count < 1:
            raise BadInput(f"a group has 1 rollout or more, not {count}")
        group = self.new_group(
            self.task(task) if isinstance(task, str) else task, clock, seed, browser=browser
        )
        group.hold()
        try:
            await group.setup()
            rollouts = [self.add_rollout(group, browser=browser) for _ in range(count)]
            if not browser:
                await asyncio.gather(*(rollout.start() for rollout in rollouts))
            return rollouts
        finally:
            self.tidy(group.release())

    def task(self, id: str) -> Task:
        chosen = self._selection
        if id not in self.tasks and self.path and not chosen.ids and chosen.shard == (1, 1):
            # An endless split has more tasks than can be listed.
            with suppress(BadInput):
                for found in self._find(replace(chosen, ids=(id,))):
                    if found.id == id:
                        return found
        if id not in self.tasks:
            raise BadInput(f"there is no task {id!r}: task_ids lists them")
        return self.tasks[id]

    def new_group(
        self,
        task: Task,
        clock: str | None = None,
        seed: int | None = None,
        *,
        browser: bool = True,
        ready: Setup | None = None,
    ) -> Group:
        """Start a setup. It is closed when the last to hold it has released it."""
        if not hasattr(self, "rig"):
            raise BadInput("the engine has not started: use it in `async with Engine(…)`")
        clock_start(clock, self.options.timezone)
        conditions = pick_conditions(self.rig, clock, seed, browser=browser)
        group = Group(self.rig, task, conditions, self._groups.discard, ready)
        self._groups.add(group)
        return group

    def add_rollout(self, group: Group, *, browser: bool = True) -> Rollout:
        self._rollouts.add(rollout := Rollout(self, group, browser=browser))
        return rollout

    def forget(self, rollout: Rollout) -> None:
        self._rollouts.discard(rollout)

    def tidy(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        """Work that has to finish even if its caller is cancelled. `close` waits for it."""
        self._tidying.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tidying.discard)
        return task

    async def keep_trace(self, trace: Trace) -> None:
        if self._traces is not None:
            folder = Path(self._traces, trace_folder(trace.task, uuid.uuid4().hex[:12]))
            await self.rig.in_thread(keep_trace, trace, folder, self.options.keep_traces)

    async def close(self) -> None:
        """End every rollout, unscored, and remove all that the engine made."""
        with self._stack:
            if not hasattr(self, "browsers"):
                return
            self.browsers.close()
            if self._owns_rig:
                self.rig.processes.stop()
            for rollout in list(self._rollouts):
                self.tidy(rollout.close())
            if await self._tidied():
                for group in list(self._groups):
                    self.tidy(group.close())
                await self._tidied()
            for task in self._tidying:
                task.cancel()

    async def _tidied(self) -> bool:
        while self._tidying:
            first = asyncio.FIRST_COMPLETED
            if not (await asyncio.wait(self._tidying, timeout=_PATIENCE, return_when=first))[0]:
                return False
            await asyncio.sleep(0)
        return True

    def _find(self, selection: Selection) -> list[Task]:
        assert self.path is not None
        found = open_tasks(Path(self.path), selection, isolation=self.options.isolation)
        return self._stack.enter_context(found)
