"""The attempts that `verify` plays on a task: nothing, its solutions, and its wrong solutions."""

from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import replace

from hub.agents.players import load_agent
from hub.agents.runner import Attempt, Played
from hub.agents.verdicts import Verdict, check_folder, verdict_of
from hub.tasks.engine.ledger import Ledger
from hub.tasks.engine.playing.solutions import player_for
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.formats.task import Solution, Task


def attempts_of(task: Task) -> list[Attempt]:
    def attempt(label: str, solution: Solution) -> Attempt:
        return Attempt(label, label, lambda _: player_for(solution))

    solutions = {"golden": task.golden, "oracle": task.oracle}
    solutions |= {each.name: each for each in (*task.alternates, *task.negatives)}
    return [
        Attempt("noop", "noop", load_agent("noop")),
        *(attempt(label, solution) for label, solution in solutions.items() if solution),
    ]


async def verdicts_of(played: AsyncIterable[Played], ledger: Ledger) -> AsyncIterator[Verdict]:
    """A task's verdict, as soon as the last of its attempts has ended."""
    waiting: dict[str, dict[int | str, Trace]] = {}
    async for task, label, trace in played:
        waiting.setdefault(task.id, {})[label] = trace
        if len(waiting[task.id]) == len(attempts_of(task)):
            ended = waiting.pop(task.id)
            traces = {each.label: ended[each.label] for each in attempts_of(task)}
            yield await _with_traces(verdict_of(task, traces), traces, ledger)


async def _with_traces(verdict: Verdict, traces: dict[int | str, Trace], ledger: Ledger) -> Verdict:
    """Here a failure is a check that failed, whatever its reward: `noop` should score 0."""
    failed = {check.trace for check in verdict.checks if check.result == "fail"}
    kept = set()
    for label, trace in traces.items():
        folder = check_folder(verdict.task, label)
        await ledger.keep(trace, label, failed=folder in failed)
        if trace.folder:
            kept.add(folder)
    checks = [each if each.trace in kept else replace(each, trace=None) for each in verdict.checks]
    return replace(verdict, checks=checks)
