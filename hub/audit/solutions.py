"""The attempts that play a task's own solutions, for their end states."""

from hub.agents.players import Agent
from hub.agents.runner import Attempt
from hub.audit.scorer import require_states
from hub.tasks.engine.playing.solutions import Player, player_for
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
