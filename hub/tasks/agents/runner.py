"""Playing many attempts on an engine. A task's setup runs once, and each attempt forks it."""

import asyncio
import queue
import threading
import time
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, cast

from hub.tasks.agents.blocking import BlockingRollout, PlaywrightThread
from hub.tasks.agents.players import Agent, is_stepping
from hub.tasks.engine.blocking import BlockingEngine
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.group import Group
from hub.tasks.engine.rollout import Rollout
from hub.tasks.model import Abort, Outcome, Skip, Task, describe
from hub.tasks.reports.keeping import keep_trace
from hub.tasks.reports.trace import Trace, trace_folder
from hub.tasks.scripts.rig import Rig

#: Seconds for workers to tidy up after a stop. An agent that is busy elsewhere is left behind.
_PATIENCE = 2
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


def play(rig: Rig, plan: Plan, *, jobs: int, traces: Path | None) -> Generator[Played, None, None]:
    """Yield each attempt as it ends. Closing the generator abandons those that are under way.

    Raises `Unavailable` if the hub dies.
    """
    with BlockingEngine(Engine.on(rig, capacity=jobs)) as engine:
        yield from play_on(engine, plan, jobs=jobs, traces=traces)


def play_on(
    engine: BlockingEngine, plan: Plan, *, jobs: int, traces: Path | None
) -> Generator[Played, None, None]:
    """As `play`, on an engine that can then play more. Abandoning the attempts closes it."""
    engine.call(lambda: None)
    pool, rig = _Pool(engine, plan, traces), engine.engine.rig
    total = sum(len(attempts) for _, attempts in plan)
    workers = [threading.Thread(target=pool.work, daemon=True) for _ in range(min(jobs, total))]
    try:
        for worker in workers:
            worker.start()
        for _ in range(total):
            yield pool.next_result()
    except BaseException:
        pool.is_stopping = True
        rig.processes.stop()
        engine.close()
        raise
    finally:
        deadline = time.monotonic() + _PATIENCE
        for worker in filter(threading.Thread.is_alive, workers):
            worker.join(max(0, deadline - time.monotonic()))


async def play_stepping(rollout: Rollout, player: Any) -> Outcome:
    """Once a player has acted, its own failure does not spare it the score of what it left."""
    await rollout.start()
    seconds, failure = rollout.options.agent_timeout, None
    try:
        if not rollout.done:
            async with asyncio.timeout(seconds) as limit:
                await player(rollout)
    except Abort as error:
        failure = error
    except Skip:
        raise
    except Exception as error:
        stopped = f"the agent was stopped after {seconds:g} s"
        rollout.trace.trouble = (
            stopped if limit.expired() else f"the agent raised {describe(error)}"
        )
        if not rollout.steps_taken:
            failure = Abort(f"before its first action, {rollout.trace.trouble}")
    return await rollout.finish(failure=failure)


class _Pool:
    """Threads, since an agent may block. Tasks go in order, so few setups are alive at a time."""

    def __init__(self, engine: BlockingEngine, plan: Plan, traces: Path | None) -> None:
        self._engine, self._rig, self._traces = engine, engine.engine.rig, traces
        self._jobs = (
            (n, task, each) for n, (task, attempts) in enumerate(plan) for each in attempts
        )
        self._results: queue.Queue[Played | BaseException] = queue.Queue()
        #: By place in the plan: its setup once that is needed, and its attempts yet to end.
        self._groups: dict[int, Group] = {}
        self._left = Counter({place: len(attempts) for place, (_, attempts) in enumerate(plan)})
        self._lock = threading.Lock()
        self.is_stopping = False

    def next_result(self) -> Played:
        while True:
            try:
                result = self._results.get(timeout=_HUB_CHECK)
            except queue.Empty:
                self._rig.check_hub()
                continue
            if isinstance(result, BaseException):
                raise result
            return result

    def work(self) -> None:
        try:
            with closing(PlaywrightThread(self._rig)) as playwright:
                while not self.is_stopping and (job := self._next_job()):
                    place, task, attempt = job
                    trace = self._play(place, task, attempt, playwright)
                    self._engine.run(self._end_attempt(place))
                    self._deliver(Played(task, attempt.label, trace))
        except BaseException as error:
            self._results.put(error)

    def _next_job(self) -> tuple[int, Task, Attempt] | None:
        with self._lock:
            return next(self._jobs, None)

    def _play(
        self, place: int, task: Task, attempt: Attempt, playwright: PlaywrightThread
    ) -> Trace:
        trace = Trace(task=task.id, agent=attempt.agent_name, instruction=task.instruction)
        try:
            if task.problem:
                raise task.problem
            player = attempt.agent(task)
            inner = self._engine.run(self._new_rollout(place, task))
            trace, inner.trace.agent = inner.trace, attempt.agent_name
            with BlockingRollout(inner, self._engine) as rollout:
                if is_stepping(player):
                    trace.outcome = rollout.run(play_stepping(inner, player))
                else:
                    rollout.start()
                    trace.outcome = cast(Any, player)(rollout, playwright)
        except Exception as error:
            trace.outcome = Outcome.of_failure(error)
        return trace

    async def _new_rollout(self, place: int, task: Task) -> Rollout:
        engine = self._engine.engine
        if place not in self._groups:
            self._groups[place] = engine.new_group(task)
            self._groups[place].hold()
        return engine.add_rollout(self._groups[place])

    async def _end_attempt(self, place: int) -> None:
        self._left[place] -= 1
        if not self._left[place] and (group := self._groups.pop(place, None)):
            await group.release()

    def _deliver(self, played: Played) -> None:
        task, label, trace = played
        if trace.outcome.status == "error" and not task.problem:
            # Without the hub every other rollout would be an error too, and a quick one.
            self._rig.check_hub()
        if not self.is_stopping:
            if self._traces is not None:
                folder = self._traces / trace_folder(task.id, label)
                keep_trace(trace, folder, self._rig.options.keep_traces)
            self._results.put(played)
