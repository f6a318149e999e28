"""Estimates from rewards, each with a 95% confidence interval.

Rollouts of one task resemble each other, so the intervals count tasks, and not rollouts.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, pvariance
from typing import NamedTuple

from hub.status import is_solved

_Z = NormalDist().inv_cdf(0.975)

#: For each task, the rewards of those rollouts that have one.
Rewards = Sequence[Sequence[float]]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} [{self.low:.2f}, {self.high:.2f}]"


def mean_reward(tasks: Rewards) -> Estimate | None:
    rewards = [reward for task in tasks for reward in task]
    if not rewards:
        return None
    # Kish's effective size: the number of tasks, or fewer if some have more rollouts than others.
    return _wilson(fmean(rewards), len(rewards) ** 2 / sum(len(task) ** 2 for task in tasks))


def pass_at(k: int, tasks: Rewards) -> Estimate | None:
    """The chance that one of k rollouts solves a task, over the tasks that have k rewards."""
    failures = ((len(task), len(task) - sum(map(is_solved, task))) for task in tasks)
    return share([1 - math.comb(failed, k) / math.comb(n, k) for n, failed in failures if n >= k])


def share(chances: Sequence[float]) -> Estimate | None:
    return _wilson(fmean(chances), len(chances)) if chances else None


def mean_difference(differences: Sequence[float]) -> Estimate:
    """Bonett and Price's interval, whose added win and loss keep a few ties from seeming sure."""
    padded, mean = [*differences, 1.0, -1.0], fmean(differences)
    centre, reach = fmean(padded), _Z * math.sqrt(pvariance(padded) / len(padded))
    return Estimate(mean, max(-1.0, centre - reach), min(1.0, centre + reach))


def _wilson(mean: float, size: float) -> Estimate:
    """Wilson's interval. With partial credit it is wider than it needs to be."""
    pull = _Z**2 / size
    centre = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean, max(0.0, centre - reach), min(1.0, centre + reach))
