"""Drawing tasks to train on. A group teaches as much as its rewards differ."""

import random
from bisect import insort
from collections.abc import Iterable
from statistics import fmean

from hub.errors import BadInput
from hub.reports.results import Row

#: How many of a task's rollouts count, since a policy gets better.
_LATEST = 32
#: Of a task that is solved half of the time, which is the most that rewards can have.
_BEST_VARIANCE = 0.25


class Sampler:
    def __init__(self, tasks: Iterable[str]) -> None:
        self._latest: dict[str, list[Row]] = {task: [] for task in tasks}
        self._rows = self._draws_since_a_row = 0

    def add(self, row: Row) -> None:
        """The order in which rollouts end makes no difference."""
        insort(latest := self._latest.get(row.task, []), row, key=lambda each: each.rollout)
        del latest[:-_LATEST]
        self._rows, self._draws_since_a_row = self._rows + 1, 0

    def draw(self, count: int, seed: int) -> list[str]:
        """No task comes twice before each has come once."""
        if count < 0:
            raise BadInput(f"{count} tasks cannot be drawn: give 0 or more")
        if not self._latest:
            raise BadInput("no task can run: `cua-hub tasks list` says why")
        # So a run that was resumed draws what it would have drawn.
        chance = random.Random(f"{seed} {self._rows} {self._draws_since_a_row}")
        self._draws_since_a_row += 1
        drawn: list[str] = []
        while len(drawn) < count:
            drawn += sorted(self._latest, key=lambda task: chance.expovariate(self._weight(task)))
        return drawn[:count]

    def _weight(self, task: str) -> float:
        """Its rewards' variance, as if one more rollout had had the best. So it is never 0."""
        rows = self._latest[task]
        rewards = [row.reward for row in rows if row.reward is not None]
        mean = fmean(rewards or [0])
        return (_BEST_VARIANCE + sum((each - mean) ** 2 for each in rewards)) / (1 + len(rows))
