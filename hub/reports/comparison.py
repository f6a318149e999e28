"""Two runs side by side. They are paired by task, so the tasks' own difficulty cancels out."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from hub.errors import BadInput
from hub.reports.estimates import mean_difference
from hub.reports.figures import rewards_by_task
from hub.reports.results import Row

COMPARISON_VERSION = 1


class Comparison:
    def __init__(self, a: Sequence[Row], b: Sequence[Row]) -> None:
        in_a, in_b = rewards_by_task(a), rewards_by_task(b)
        #: The mean reward in A and in B, of each task that has a reward in both.
        self.paired = {
            task: (fmean(in_a[task]), fmean(in_b[task])) for task in sorted(in_a.keys() & in_b)
        }
        if not self.paired:
            raise BadInput("no task has a reward in both runs, so there is nothing to compare")
        self.unpaired = sorted({row.task for row in (*a, *b)} - self.paired.keys())
        self.errors = tuple(sum(row.status == "error" for row in rows) for rows in (a, b))
        self.means = tuple(map(fmean, zip(*self.paired.values(), strict=True)))
        #: B less A, by task. Rounding keeps the order of a sum from making a difference.
        self.gains = {task: round(new - old, 9) for task, (old, new) in self.paired.items()}
        self.gain = mean_difference(list(self.gains.values()))
        self.better = sum(gain > 0 for gain in self.gains.values())
        self.worse = sum(gain < 0 for gain in self.gains.values())

    def as_json(self) -> dict[str, Any]:
        runs = zip("ab", self.means, self.errors, strict=True)
        return {
            "version": COMPARISON_VERSION,
            **{name: {"mean_reward": mean, "errors": errors} for name, mean, errors in runs},
            "difference": self.gain._asdict(),
            "better": self.better,
            "worse": self.worse,
            "tasks": {task: {"a": old, "b": new} for task, (old, new) in self.paired.items()},
            "unpaired": self.unpaired,
        }
