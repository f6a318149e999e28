"""Playing many rollouts at once. A task's setup runs once, and each rollout forks it."""

import itertools
import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hub.errors import BadInput
from hub.tasks.agents.players import Agent, Player
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.window import Chromium
from hub.tasks.formats.prepared import Prepared
from hub.tasks.model import Outcome, Task
from hub.tasks.reports.trace import Trace, trace_folder
from hub.tasks.reports.views import write_trace
from hub.tasks.scripts.rig import Rig
from hub.tasks.scripts.workspace import ScriptRun

#: Seconds for workers to tidy up after a stop. An agent that is busy elsewhere is left behind.
_PATIENCE = 10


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
_Job = Callable[[Chromium], None]


@dataclass
class _Shared:
    prepared: Prepared
    users: int


def play(rig: Rig, plan: Plan, *, jobs: int, traces: Path) -> Generator[Played, None, None]:
    """Yield each attempt as it ends. Closing the generator abandons those that are under way."""
    pool = _Pool(rig, traces)
    total = sum(len(attempts) for _, attempts in plan)
    for place, (task, attempts) in enumerate(plan):
        pool.add(place, partial(pool.set_up, place, task, attempts))
    try:
        pool.start(min(jobs, total))
        for _ in range(total):
            result = pool.results.get()
            if isinstance(result, BaseException):
                raise result
            yield result
    except BaseException:
        pool.abandon()
        raise
    finally:
        pool.join()


class _Pool:
    """Threads, each with a browser. Earlier tasks go first, so few setups are alive at a time."""

    def __init__(self, rig: Rig, traces: Path) -> None:
        self._rig, self._traces = rig, traces
        self.results: queue.Queue[Played | BaseException] = queue.Queue()
        self._jobs: queue.PriorityQueue[tuple[int, int, _Job | None]] = queue.PriorityQueue()
        self._order = itertools.count()
        self._workers: list[tuple[threading.Thread, Chromium]] = []
        self._alive: dict[int, _Shared] = {}
        self._lock = threading.Lock()
        self._stopping = False

    def add(self, place: int, job: _Job | None) -> None:
        self._jobs.put((place, next(self._order), job))

    def start(self, count: int) -> None:
        for _ in range(count):
            chromium = Chromium(self._rig)
            thread = threading.Thread(target=self._work, args=(chromium,), daemon=True)
            thread.start()
            self._workers.append((thread, chromium))

    def abandon(self) -> None:
        self._stopping = True
        self._rig.processes.stop()
        for _, chromium in self._workers:
            chromium.interrupt()

    def join(self) -> None:
        for _ in self._workers:
            self.add(-1, None)
        deadline = time.monotonic() + _PATIENCE
        for thread, _ in self._workers:
            thread.join(max(0, deadline - time.monotonic()))
        for shared in list(self._alive.values()):
            shared.prepared.close()

    def set_up(self, place: int, task: Task, attempts: Sequence[Attempt], _: Chromium) -> None:
        players: list[tuple[Attempt, Player]] = []
        for attempt in attempts:
            try:
                if task.problem:
                    raise task.problem
                players.append((attempt, attempt.agent(task)))
            except Exception as error:
                self._fail(task, attempt, [], error)
        if not players:
            return
        scripts: list[ScriptRun] = []
        try:
            self._alive[place] = _Shared(Prepared(self._rig, task, scripts), len(players))
        except Exception as error:
            for attempt, _player in players:
                self._fail(task, attempt, scripts, error)
        else:
            for attempt, player in players:
                self.add(place, partial(self._play, place, attempt, player))

    def _work(self, chromium: Chromium) -> None:
        try:
            while (job := self._jobs.get()[2]) and not self._stopping:
                job(chromium)
        except BaseException as error:
            self.results.put(error)
        finally:
            chromium.close()

    def _play(self, place: int, attempt: Attempt, player: Player, chromium: Chromium) -> None:
        shared = self._alive[place]
        trace = _new_trace(shared.prepared.task, attempt, shared.prepared.scripts)
        try:
            with Rollout(shared.prepared, trace) as rollout:
                trace.outcome = player(rollout, chromium)
        except Exception as error:
            trace.outcome = Outcome.of_failure(error)
        with self._lock:
            shared.users -= 1
            last = not shared.users
        if last:
            self._alive.pop(place).prepared.close()
        self._deliver(shared.prepared.task, attempt, trace)

    def _fail(
        self, task: Task, attempt: Attempt, scripts: list[ScriptRun], error: Exception
    ) -> None:
        trace = _new_trace(task, attempt, scripts)
        trace.outcome = Outcome.of_failure(error)
        self._deliver(task, attempt, trace)

    def _deliver(self, task: Task, attempt: Attempt, trace: Trace) -> None:
        if self._stopping:
            return
        folder = self._traces / trace_folder(task.id, attempt.label)
        try:
            if trace.outcome.status != "skipped":
                write_trace(trace, folder)
        except OSError as error:
            raise BadInput(f"cannot write a trace into {folder}: {error.strerror}") from None
        self.results.put(Played(task, attempt.label, trace))


def _new_trace(task: Task, attempt: Attempt, scripts: list[ScriptRun]) -> Trace:
    return Trace(
        task=task.id, agent=attempt.agent_name, instruction=task.instruction, scripts=list(scripts)
    )
