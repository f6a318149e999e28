"""Where a finished rollout goes: its side effects, its trace, its row and a line in the log.

`Engine`, `tasks run` and `tasks record` write their results here, and `verify` and `audit` their
traces.
"""

import asyncio
import logging
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from hub.errors import BadInput, HubError
from hub.reports.results import ResultsFile, Row, WriteMode, open_results
from hub.reports.sampling import Sampler
from hub.reports.summary import write_run_page
from hub.tasks.engine.side_effects import SideEffects, zeroed
from hub.tasks.engine.traces.folders import Label, TraceFolder
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.fingerprints import fingerprints_of, settings_of
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.options import RunOptions

logger = logging.getLogger("hub.tasks")

_LINE = "task=%r rollout=%d group=%s status=%s reward=%s steps=%d reason=%r"


class Ledger:
    """It holds the lock on `out` until it is closed, and changes nothing there before `start`."""

    def __init__(
        self,
        tasks: Sequence[Task],
        options: RunOptions,
        agent: Mapping[str, Any],
        *,
        out: Path | None = None,
        resume: bool = False,
        overwrite: bool = False,
        traces: Path | None = None,
        report: Path | None = None,
        side_effects: str | None = None,
        solutions: Path | None = None,
        jobs: int = 1,
    ) -> None:
        """`agent` is what run.json says of who plays. With no `out`, `traces` is a folder for them
        alone, and `report` one whose index.html lists them.
        """
        _check(out, traces, resume, overwrite, side_effects, solutions)
        self._tasks, self._options = [task.under(options) for task in tasks], options
        self._settings = {**agent, **settings_of(options), "side-effects": side_effects}
        self._zeroes = side_effects == "zero"
        self._traces: TraceFolder | None = None
        if traces:
            self._traces = TraceFolder(traces, options.keep_traces, index=None)
        elif report:
            self._traces = TraceFolder(
                report / "traces", options.keep_traces, index="../index.html"
            )
        self._side_effects = SideEffects(tasks, options, solutions, jobs) if side_effects else None
        self._held = ExitStack()
        self.results: ResultsFile | None = None
        if out:
            mode: WriteMode = "resume" if resume else "overwrite" if overwrite else "new"
            self.results = self._held.enter_context(open_results(out, mode, self._settings))
        self.sampler = Sampler(task.id for task in tasks if not task.problem)
        self._numbers: Counter[str] = Counter()
        for row in self.rows:
            self.sampler.add(row)
            self._numbers[row.task] = max(self._numbers[row.task], row.rollout + 1)
        #: The run's index.html, once it has started.
        self.page: Path | None = None

    @property
    def rows(self) -> list[Row]:
        return self.results.rows if self.results else []

    async def start(
        self, builds: Mapping[str, str], rollouts: int = 0
    ) -> list[tuple[Task, list[int]]]:
        """For a run of so many `rollouts` of each task, returns the numbers that lack a reward."""
        if results := self.results:
            wanted = {(task.id, n) for task in self._tasks for n in range(rollouts)}
            judge = self._options.judge
            found = await asyncio.to_thread(fingerprints_of, self._tasks, builds, judge)
            results.start(self._settings, wanted, found)
            which = self._options.keep_traces
            self._traces = TraceFolder(results.traces, which, index="index.html", earlier=self.rows)
            # Each trace links back to this page.
            self._write_page(results)
            self._held.callback(self._write_page, results)
        done = {(row.task, row.rollout) for row in self.rows}
        rest = [(t, [n for n in range(rollouts) if (t.id, n) not in done]) for t in self._tasks]
        if self._side_effects:
            await self._side_effects.start([task for task, numbers in rest if numbers])
        return rest

    def next_number(self, task: str) -> int:
        self._numbers[task] += 1
        return self._numbers[task] - 1

    async def add(self, task: Task, number: int, trace: Trace, *, again: bool = False) -> Row:
        """The trace gets its last outcome, its side effects and its folder.

        With `again`, it takes the place of the rollout that had this number.
        """
        if self._side_effects and trace.status == "scored":
            try:
                trace.side_effects = found = await self._side_effects.find(task, trace)
                trace.outcome = zeroed(trace.outcome, found if self._zeroes else [])
            except HubError as failure:
                trace.outcome = Outcome("error", None, f"its side effects are unknown: {failure}")
        # Several engines may share a folder of traces alone, and each counts its rollouts from 0.
        await self.keep(trace, number, name=None if self.results else uuid.uuid4().hex[:12])
        row = Row(
            task.id,
            number,
            **trace.outcome.as_json(),
            side_effects=trace.side_effects,
            group=trace.group,
            tags=trace.tags,
        )
        if self.results:
            (self.results.replace if again else self.results.add)(row)
        self.sampler.add(row)
        steps = len(trace.split_opening()[1])
        logger.info(_LINE, task.id, number, row.group, row.status, row.reward, steps, row.reason)
        return row

    async def keep(
        self, trace: Trace, label: Label, *, failed: bool | None = None, name: str | None = None
    ) -> None:
        """Only the trace, as `TraceFolder.keep` does."""
        if self._traces:
            await asyncio.to_thread(self._traces.keep, trace, label, failed=failed, name=name)

    async def close(self) -> None:
        with self._held:
            if self._side_effects:
                await self._side_effects.close()

    def _write_page(self, results: ResultsFile) -> None:
        self.page = write_run_page(
            results.rows, self._tasks, results.traces, self._settings.get("agent")
        )


def _check(
    out: Path | None,
    traces: Path | None,
    resume: bool,
    overwrite: bool,
    side_effects: str | None,
    solutions: Path | None,
) -> None:
    if resume and overwrite:
        raise BadInput("`resume` keeps the results that `overwrite` replaces: give one")
    if (resume or overwrite) and not out:
        raise BadInput("`resume` and `overwrite` are for a results file: name one with `out`")
    if out and traces:
        raise BadInput("the traces of `out` go into a folder beside it: leave out `traces`")
    if side_effects not in (None, "report", "zero"):
        raise BadInput(f"side_effects is {side_effects!r}: use report or zero")
    if solutions and not side_effects:
        raise BadInput("`solutions` is for `side_effects`: add report or zero")
