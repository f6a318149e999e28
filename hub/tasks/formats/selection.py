"""Choosing among tasks. A filter never hides a broken task that might have passed it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from hub.catalog import app_name
from hub.errors import BadInput, Skip
from hub.tasks.formats.task import Task


@dataclass(frozen=True, kw_only=True)
class Selection:
    """An empty filter lets every task through. `shard` is (I, N), counted from 1."""

    apps: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    difficulties: tuple[str, ...] = ()
    splits: tuple[str, ...] = ()
    excluded: frozenset[str] = frozenset()
    shard: tuple[int, int] = (1, 1)

    def __post_init__(self) -> None:
        if isinstance(self.shard, str) or not 1 <= self.shard[0] <= self.shard[1]:
            raise BadInput(f"the shard is {self.shard!r}: write it like (1, 4), up to (4, 4)")

    def apply(self, tasks: list[Task], known: Mapping[str, str]) -> list[Task]:
        apps = {known.get(name, name) for name in map(app_name, self.apps)}
        difficulties = {difficulty.lower() for difficulty in self.difficulties}
        chosen = [
            task
            for task in self._by_id(tasks)
            if _passes(task, task.apps, apps)
            and _passes(task, [task.difficulty], difficulties)
            and _passes(task, [task.split], self.splits)
        ]
        if not chosen:
            broken = [task for task in tasks if _is_broken(task)]
            note = (
                f", of which {len(broken)} cannot be read, such as {broken[0].id}" if broken else ""
            )
            raise BadInput(f"the filters match none of the {len(tasks)} tasks{note}")
        index, count = self.shard
        return [task for task in chosen if task.id not in self.excluded][index - 1 :: count]

    def with_prefixes(self, prefixes: Sequence[str]) -> "Selection":
        """An id then also stands for the tasks that have it after one of these."""

        def spelled(ids: Collection[str]) -> list[str]:
            return [prefix + id for prefix in ("", *prefixes) for id in ids]

        excluded = frozenset(spelled(self.excluded))
        return replace(self, ids=tuple(spelled(self.ids)), excluded=excluded)

    def _by_id(self, tasks: list[Task]) -> list[Task]:
        if not self.ids:
            return tasks
        wanted = set(self.ids)
        patterns = [each for each in wanted if not set("*?[").isdisjoint(each)]
        named = {
            task.id
            for task in tasks
            if not wanted.isdisjoint(_with_parents(task.id))
            or any(fnmatchcase(task.id, pattern) for pattern in patterns)
        }
        unmet = wanted.difference(*map(_with_parents, named))

        def might_be_named(task: Task) -> bool:
            # Its variants are unknown, and so is the id in a file that could not be read.
            has_unread_id = task.HAS_ID_IN_FILES and not task.instruction and bool(named)
            return any(has_unread_id or fnmatchcase(task.id, each.split("/")[0]) for each in unmet)

        return [t for t in tasks if t.id in named or (_is_broken(t) and might_be_named(t))]


def _with_parents(id: str) -> list[str]:
    """A module's id stands for all of its variants."""
    parts = id.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]


def _is_broken(task: Task) -> bool:
    return task.problem is not None and not isinstance(task.problem, Skip)


def _passes(task: Task, values: Collection[str | None], wanted: Collection[str]) -> bool:
    if not wanted or any(value in wanted for value in values):
        return True
    return _is_broken(task) and not any(values)
