"""Playing a plan on a Ray cluster. Each node has engines, and a task's attempts stay in one."""

import asyncio
import math
import os
from collections import Counter, deque
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from hub.agents.players import Agent
from hub.agents.runner import Attempt, Plan, Played, play
from hub.errors import HubError, Unavailable, describe
from hub.reports.fingerprints import Fingerprint
from hub.reports.results import ResultsFile
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.fingerprints import fingerprints_of
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.options import RunOptions
from hub.tasks.sizing import Machine, Share

Label = int | str
#: A task's id, and the labels of its attempts.
Order = tuple[str, list[Label]]
Ended = tuple[Label, Trace]

#: Seconds that a worker waits for a result before it asks for more work, and takes to close.
_WAIT, _CLOSING = 2, 20


@dataclass(frozen=True, kw_only=True)
class Job:
    """What each worker needs. It loads the tasks and the agent from its own disk."""

    open_tasks: Callable[[], AbstractContextManager[list[Task]]]
    load_agent: Callable[[], Agent]
    agent_name: str
    options: RunOptions
    #: Rollouts at a time, on each node. With None, as many as suit it.
    capacity: int | None
    #: What relative paths start from.
    folder: Path = field(default_factory=Path.cwd)


class Worker:
    """A Ray actor."""

    def __init__(self, job: Job, share: Share) -> None:
        with suppress(FileNotFoundError):
            os.chdir(job.folder)
        self._job, self._stack, self._agent = job, ExitStack(), job.load_agent()
        tasks = self._stack.enter_context(job.open_tasks())
        options = replace(job.options, browsers=share.browsers)
        self._engine = Engine(tasks, options=options, capacity=share.capacity)
        self._ended: asyncio.Queue[Ended | Exception] = asyncio.Queue()
        self._playing: set[asyncio.Task[None]] = set()

    async def start(self) -> dict[str, Fingerprint]:
        """Returns what the tasks and apps on its own disk are."""
        rig = await self._engine.start()
        return fingerprints_of(self._engine.tasks.values(), rig.builds, self._job.options.judge)

    async def exchange(self, orders: list[Order]) -> list[Ended]:
        """Start these, and return the attempts that have ended."""
        agent, engine = self._agent, self._engine
        for id, labels in orders:
            if id not in engine.tasks:
                raise Unavailable(f"its copy of the tasks lacks {id}")
            plan = [(engine.tasks[id], [Attempt(n, self._job.agent_name, agent) for n in labels])]
            self._playing.add(task := asyncio.create_task(self._play(plan)))
            task.add_done_callback(self._playing.discard)
        ended: list[Ended] = []
        with suppress(TimeoutError):
            while not ended or not self._ended.empty():
                result = await asyncio.wait_for(self._ended.get(), _WAIT)
                if isinstance(result, Exception):
                    raise result
                ended.append(result)
        return ended

    async def close(self) -> None:
        with self._stack:
            for task in self._playing:
                task.cancel()
            await self._engine.close()

    async def _play(self, plan: Plan) -> None:
        try:
            async for played in play(self._engine, plan):
                self._ended.put_nowait((played.label, played.trace))
        except Exception as error:
            self._ended.put_nowait(error)


@dataclass
class _Hired:
    """A worker, as the driver knows it."""

    actor: Any
    node: dict[str, Any]
    share: Share
    is_admitted: bool = False
    playing: set[tuple[str, Label]] = field(default_factory=set)


@contextmanager
def connected(address: str) -> Iterator[None]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(address, logging_level="error")
    except (ConnectionError, ValueError) as error:
        raise Unavailable(f"cannot reach Ray at {address}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


async def play_on_cluster(
    job: Job, plan: Plan, results: ResultsFile, *, warn: Callable[[str], None]
) -> AsyncGenerator[Played, None]:
    """Yield each attempt as it ends. Use it inside `connected`."""
    driver = _Driver(job, plan, results, warn)
    try:
        async for label, trace in driver.results():
            yield Played(driver.tasks[trace.task], label, trace)
    finally:
        driver.close()


class _Driver:
    def __init__(
        self, job: Job, plan: Plan, results: ResultsFile, warn: Callable[[str], None]
    ) -> None:
        self._job, self._results, self._warn = job, results, warn
        self.tasks = {task.id: task for task, _ in plan}
        self._waiting: deque[Order] = deque(
            (task.id, [each.label for each in attempts]) for task, attempts in plan if attempts
        )
        #: Each worker has one call under way, whose failure tells of its death.
        self._calls: dict[Any, _Hired] = {}
        self._losses: Counter[tuple[str, Label]] = Counter()
        self._trouble = "no node has a CPU"

    async def results(self) -> AsyncGenerator[Ended, None]:
        for node in ray.nodes() if self._waiting else ():
            if node["Alive"] and (has := node["Resources"]).get("CPU"):
                machine = Machine(has["CPU"], has.get("memory", math.inf))
                machine = machine.playing(task.rollout_bytes for task in self.tasks.values())
                for share in machine.engines(self._job.capacity, self._job.options.browsers):
                    self._hire(node, share)
        while self._waiting or any(worker.playing for worker in self._calls.values()):
            if not self._calls:
                raise Unavailable(f"no worker is left: {self._trouble}")
            ready, _ = await asyncio.to_thread(ray.wait, list(self._calls), timeout=_WAIT)
            if not (call := next(iter(ready), None)):
                continue
            try:
                reply = ray.get(call)
            except RayError as error:
                for each in self._lose(self._calls.pop(call), error):
                    yield each
                continue
            worker = self._calls[call]
            if not worker.is_admitted:
                self._results.admit(f"the node {worker.node['NodeManagerAddress']}", reply)
                worker.is_admitted, reply = True, []
            del self._calls[call]
            ended: list[Ended] = reply
            worker.playing -= {(trace.task, label) for label, trace in ended}
            self._calls[worker.actor.exchange.remote(self._orders_for(worker))] = worker
            for each in ended:
                yield each

    def close(self) -> None:
        if closing := [worker.actor.close.remote() for worker in self._calls.values()]:
            ray.wait(closing, num_returns=len(closing), timeout=_CLOSING)

    def _hire(self, node: dict[str, Any], share: Share) -> None:
        # It reserves no CPU, so that it does not wait for ever beside a trainer that has them all.
        place = NodeAffinitySchedulingStrategy(node["NodeID"], soft=False)
        kind = ray.remote(Worker).options(num_cpus=0, scheduling_strategy=place)
        actor = kind.remote(self._job, share)
        self._calls[actor.start.remote()] = _Hired(actor, node, share)

    def _orders_for(self, worker: _Hired) -> list[Order]:
        orders = []
        while self._waiting and len(worker.playing) < worker.share.capacity:
            task, labels = order = self._waiting.popleft()
            worker.playing |= {(task, label) for label in labels}
            orders.append(order)
        return orders

    def _lose(self, worker: _Hired, error: Exception) -> Iterator[Ended]:
        """Its attempts are played once more. Those that were lost before are errors."""
        cause = getattr(error, "cause", None) or error
        self._trouble = str(cause) if isinstance(cause, HubError) else describe(cause)
        self._warn(f"Lost the worker on {worker.node['NodeManagerAddress']}: {self._trouble}")
        ray.kill(worker.actor)
        if worker.playing:
            # Its node may still be sound. If it is not, the new worker will fail to start.
            self._hire(worker.node, worker.share)
        self._losses.update(worker.playing)
        again: dict[str, list[Label]] = {}
        for task, label in sorted(worker.playing):
            if self._losses[task, label] == 1:
                again.setdefault(task, []).append(label)
            else:
                lost = Outcome("error", None, f"its worker was lost twice: {self._trouble}")
                yield label, Trace.of_unplayed(self.tasks[task], self._job.agent_name, lost)
        self._waiting.extendleft(again.items())
