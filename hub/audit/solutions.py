"""Finding the end states of a task's solutions: by playing them, or among a run's results."""

from collections.abc import Iterable
from pathlib import Path

from hub.agents.players import Agent, Player, player_for
from hub.agents.runner import Attempt
from hub.audit.scorer import require_states
from hub.errors import BadInput
from hub.reports.results import ResultsFile, Row, read_rows
from hub.tasks.engine.traces.trace import trace_folder
from hub.tasks.formats.task import Solution, Task


def solving_attempts(task: Task) -> list[Attempt]:
    """Its golden patch and its oracle. With neither, one attempt that is skipped and says so."""

    def agent(solution: Solution | None) -> Agent:
        def player(task: Task) -> Player:
            require_states(task)
            return player_for(solution, "golden patch or oracle")

        return player

    solutions = {"golden": task.golden, "oracle": task.oracle}
    attempts = [Attempt(name, name, agent(each)) for name, each in solutions.items() if each]
    return attempts or [Attempt("golden", "golden", agent(None))]


def kept_rollouts(results: Path, tasks: Iterable[Task]) -> dict[str, list[tuple[Row, Path]]]:
    """By task, the scored rows that have a trace, each with its folder. The best come first."""
    traces = ResultsFile(results).traces
    found: dict[str, list[tuple[Row, Path]]] = {task.id: [] for task in tasks}
    rows = [row for row in read_rows(results) if row.task in found]
    if not rows:
        raise BadInput(f"{results} has no rollout of these tasks")
    for row in sorted(rows, key=lambda row: (-(row.reward or 0), row.rollout)):
        folder = traces / trace_folder(row.task, row.rollout)
        if row.status == "scored" and folder.is_dir():
            found[row.task].append((row, folder))
    return found
