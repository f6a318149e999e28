"""The attempts that `verify` plays on a task: nothing, its solutions, and its wrong solutions."""

from collections.abc import AsyncIterable, AsyncIterator

from hub.agents.players import load_agent
from hub.agents.runner import Attempt, Played
from hub.agents.verdicts import Verdict, verdict_of
from hub.tasks.engine.playing.solutions import player_for
from hub.tasks.engine.traces.trace import Trace
from hub.tasks.formats.task import Solution, Task


def attempts_of(task: Task) -> list[Attempt]:
    def attempt(label: str, solution: Solution) -> Attempt:
        return Attempt(label, label, lambda _: player_for(solution))

    solutions = {"golden": task.golden, "oracle": task.oracle}
    solutions |= {negative.name: negative for negative in task.negatives}
    return [
        Attempt("noop", "noop", load_agent("noop")),
        *(attempt(label, solution) for label, solution in solutions.items() if solution),
    ]


async def verdicts_of(played: AsyncIterable[Played]) -> AsyncIterator[Verdict]:
    """A task's verdict, as soon as the last of its attempts has ended."""
    waiting: dict[str, dict[int | str, Trace]] = {}
    async for task, label, trace in played:
        waiting.setdefault(task.id, {})[label] = trace
        if len(waiting[task.id]) == len(attempts_of(task)):
            traces = waiting.pop(task.id)
            yield verdict_of(task, {each.label: traces[each.label] for each in attempts_of(task)})
