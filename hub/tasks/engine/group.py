"""One setup of a task, which lasts until the last of its rollouts has ended."""

import secrets
import uuid
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

from hub.settings import clock_start
from hub.tasks.engine.lifecycle import Made
from hub.tasks.engine.machinery import Machinery
from hub.tasks.engine.pictures import SharedPictures
from hub.tasks.formats.stage import Conditions, ScriptRun, Setup
from hub.tasks.formats.task import Task
from hub.tasks.options import RunOptions


def pick_conditions(
    options: RunOptions,
    task: Task,
    clock: str | None = None,
    seed: int | None = None,
    *,
    browser: bool = True,
) -> Conditions:
    """The group's own come first, then the run's, then the task's. Stepped time picks the rest."""
    clock, seed = clock or options.clock or task.clock, options.seed if seed is None else seed
    clock_start(clock, options.timezone)
    if options.time == "real":
        return Conditions(clock=clock, seed=seed)
    return Conditions(
        clock=clock or datetime.now(UTC).isoformat(timespec="seconds"),
        seed=secrets.randbelow(2**31) if seed is None else seed,
        # The caller's own browser is in real time.
        stepped=browser,
    )


class Group:
    """Making one starts its setup."""

    def __init__(self, machinery: Machinery, task: Task, conditions: Conditions, size: int) -> None:
        self.machinery, self.task, self.conditions = (
            machinery,
            task,
            task.conditions_from(conditions),
        )
        #: What the rows of its rollouts share, and no other row of any run has.
        self.id = uuid.uuid4().hex[:12]
        #: Those that it was given besides its task's.
        self.tags: dict[str, str] = {}
        #: Those of the setup, even if it fails.
        self.scripts: list[ScriptRun] = []
        #: Its rollouts that are not closed, and those that have yet to be asked for.
        self.members, self.awaited = 0, size
        #: Called, in place of `close`, when it has no member but awaits more.
        self.on_idle: Callable[[], Awaitable[None]] | None = None
        self.first_pictures = SharedPictures() if size > 1 else None
        self._setup: Made[Setup] = Made(self._set_up())
        machinery.groups.add(self)

    async def setup(self) -> Setup:
        return await self._setup.get()

    def join(self) -> None:
        self.members, self.awaited = self.members + 1, max(0, self.awaited - 1)

    async def leave(self) -> None:
        self.members -= 1
        if not self.members:
            await (self.on_idle() if self.awaited and self.on_idle else self.close())

    async def close(self) -> None:
        if self in self.machinery.groups:
            self.machinery.groups.remove(self)
            await self._setup.close()

    async def _set_up(self) -> Setup:
        if self.task.problem:
            raise self.task.problem
        return await self.task.set_up(self.machinery.rig, self.conditions, self.scripts)
