"""A run's figures: by app, difficulty and tag, by pair, and the tasks that teach nothing."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Protocol, get_args

from hub.errors import BadInput
from hub.reports.estimates import Estimate, mean_reward, pass_at, share
from hub.reports.results import Row
from hub.status import Status, is_solved

FIGURES_VERSION = 1
#: Tasks that share a value of this tag count as one, which is solved when they all are.
PAIR = "pair"
ENVIRONMENT = "environment"
_NONE = "(none)"


class Listed(Protocol):
    """What the figures need to know of a task."""

    @property
    def id(self) -> str: ...
    @property
    def apps(self) -> Sequence[str]: ...
    @property
    def difficulty(self) -> str | None: ...
    @property
    def tags(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class Tally:
    """What some of a run's tasks came to."""

    tasks: int
    statuses: dict[str, int]
    mean_reward: Estimate | None
    pass_at: dict[int, Estimate | None]

    def as_json(self) -> dict[str, Any]:
        return {
            "tasks": self.tasks,
            **self.statuses,
            "mean_reward": _as_json(self.mean_reward),
            "pass_at": {k: _as_json(estimate) for k, estimate in self.pass_at.items()},
        }


@dataclass(frozen=True)
class Pairs:
    count: int
    success: Estimate | None

    @classmethod
    def of(cls, chances: Sequence[float]) -> "Pairs":
        return cls(len(chances), share(chances))

    def as_json(self) -> dict[str, Any]:
        return {"count": self.count, "success": _as_json(self.success)}


class Figures:
    def __init__(self, rows: Sequence[Row], tasks: Iterable[Listed]) -> None:
        known = {task.id: task for task in tasks}
        self._rewards = rewards_by_task(rows)
        most = max(map(len, self._rewards.values()), default=1)
        #: The values of k that pass@k is given for.
        self.sizes = sorted({2**power for power in range(most.bit_length())} | {most})
        self.overall = self._tally(rows)

        grouped: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            for heading, name in _headings(known.get(row.task), row):
                grouped[heading][name].append(row)
        #: Such as by["app"]["gmail"]. A task across apps counts under each of them.
        self.by = {
            heading: {name: self._tally(groups[name]) for name in sorted(groups)}
            for heading, groups in grouped.items()
            if heading == "app" or groups.keys() != {_NONE}
        }

        chances = self._pair_chances(known.values())
        self.pairs = Pairs.of([chance for each in chances.values() for chance in each])
        #: By the environments that a pair joins, if its tasks name them.
        self.pairs_by = {name: Pairs.of(chances[name]) for name in sorted(chances) if name}
        #: The reward of each task whose rollouts all got the same, and so have no advantage.
        self.no_variance = {
            task: rewards[0]
            for task, rewards in sorted(self._rewards.items())
            if len(rewards) > 1 and max(rewards) - min(rewards) < 1e-9
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "version": FIGURES_VERSION,
            "all": self.overall.as_json(),
            "by": {
                heading: {name: tally.as_json() for name, tally in groups.items()}
                for heading, groups in self.by.items()
            },
            "pairs": self.pairs.as_json()
            | {"by": {name: pairs.as_json() for name, pairs in self.pairs_by.items()}},
            "no_variance": self.no_variance,
        }

    def _tally(self, rows: Sequence[Row]) -> Tally:
        counts, rewards = Counter(row.status for row in rows), list(rewards_by_task(rows).values())
        return Tally(
            tasks=len({row.task for row in rows}),
            statuses={status: counts[status] for status in get_args(Status)},
            mean_reward=mean_reward(rewards),
            pass_at={k: pass_at(k, rewards) for k in self.sizes},
        )

    def _pair_chances(self, tasks: Iterable[Listed]) -> dict[str, list[float]]:
        """A pair is left out if the run has only one of its tasks, or one with no reward."""
        pairs: dict[str, list[Listed]] = defaultdict(list)
        for task in tasks:
            if PAIR in task.tags:
                pairs[task.tags[PAIR]].append(task)
        chances: dict[str, list[float]] = defaultdict(list)
        for pair in pairs.values():
            if len(pair) > 1 and all(task.id in self._rewards for task in pair):
                name = " + ".join(sorted({task.tags.get(ENVIRONMENT, "") for task in pair} - {""}))
                rates = (fmean(map(is_solved, self._rewards[task.id])) for task in pair)
                chances[name].append(math.prod(rates))
        return chances


def rewards_by_task(rows: Iterable[Row]) -> dict[str, list[float]]:
    """A rollout with no reward, such as an error, is left out, and never counts as 0."""
    rewards: dict[str, list[float]] = {}
    for row in rows:
        if row.reward is not None:
            if not 0 <= row.reward <= 1:
                raise BadInput(f"rollout {row.rollout} of {row.task} has the reward {row.reward}")
            rewards.setdefault(row.task, []).append(row.reward)
    return rewards


def _headings(task: Listed | None, row: Row) -> list[tuple[str, str]]:
    apps, difficulty, own = (task.apps, task.difficulty, task.tags) if task else ((), None, {})
    tags = {"difficulty": difficulty or _NONE, **own, **row.tags}
    others = [(name, value) for name, value in tags.items() if name not in ("app", PAIR)]
    return [("app", app) for app in apps or (_NONE,)] + others


def _as_json(estimate: Estimate | None) -> dict[str, float] | None:
    return estimate._asdict() if estimate else None
