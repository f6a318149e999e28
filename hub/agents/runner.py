"""Playing many attempts on an engine. A task's attempts are one group, and so share its setup."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine, Sequence
from typing import Any, NamedTuple

from hub.agents.players import Agent
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.playing.solutions import Player, play_one
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig

#: Seconds with no result, after which the hub is asked whether it is still there.
_HUB_CHECK = 3


class Attempt(NamedTuple):
    #: Tells it from the task's other attempts: a rollout's number, or a check's name.
    label: int | str
    agent_name: str
    agent: Agent


class Played(NamedTuple):
    task: Task
    label: int | str
    trace: Trace


Plan = Sequence[tuple[Task, Sequence[Attempt]]]


async def play(engine: Engine, plan: Plan) -> AsyncGenerator[Played, None]:
    """Yield each attempt as it ends. Closing the generator abandons those that are under way.

    Raises `Unavailable` if the hub dies.
    """
    run = _Run(engine, await engine.start())
    run.spawn(run.begin_all(plan))
    try:
        for _ in range(sum(len(attempts) for _, attempts in plan)):
            yield await run.next_result()
    finally:
        for task in run.under_way:
            task.cancel()


class _Run:
    def __init__(self, engine: Engine, rig: Rig) -> None:
        self._engine, self._rig = engine, rig
        self._places = asyncio.Semaphore(engine.capacity)
        self._results: asyncio.Queue[Played | Exception] = asyncio.Queue()
        self.under_way: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        def end(task: asyncio.Task[None]) -> None:
            self.under_way.discard(task)
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                self._results.put_nowait(error)

        self.under_way.add(task := asyncio.create_task(work))
        task.add_done_callback(end)

    async def begin_all(self, plan: Plan) -> None:
        """In order, and as places come free, so that few setups are alive at a time."""
        for task, attempts in plan:
            players = []
            for attempt in attempts:
                try:
                    if task.problem:
                        raise task.problem
                    players.append((attempt, attempt.agent(task)))
                except Exception as error:
                    trace = Trace.of_unplayed(task, attempt.agent_name, Outcome.of_failure(error))
                    await self._deliver(Played(task, attempt.label, trace))
            group: list[Rollout] = []
            for attempt, player in players:
                await self._places.acquire()
                group = group or await self._engine.group(task, len(players), wait=False)
                self.spawn(self._play(attempt, player, group.pop()))

    async def next_result(self) -> Played:
        while True:
            try:
                async with asyncio.timeout(_HUB_CHECK):
                    result = await self._results.get()
            except TimeoutError:
                await self._rig.in_thread(self._rig.check_hub)
                continue
            if isinstance(result, Exception):
                raise result
            return result

    async def _play(self, attempt: Attempt, player: Player, rollout: Rollout) -> None:
        rollout.trace.agent = attempt.agent_name
        await play_one(rollout, player)
        await self._deliver(Played(rollout.task, attempt.label, rollout.trace))
        self._places.release()

    async def _deliver(self, played: Played) -> None:
        if played.trace.status == "error" and not played.task.problem:
            # Without the hub every other rollout would be an error too, and a quick one.
            await self._rig.in_thread(self._rig.check_hub)
        self._results.put_nowait(played)
