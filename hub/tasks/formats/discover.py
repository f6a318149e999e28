"""Finding the tasks at a path, and choosing among them."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from hub.catalog import app_name, load_catalog
from hub.errors import BadInput
from hub.tasks.formats.archive import unpack
from hub.tasks.formats.table import FORMATS
from hub.tasks.model import Task
from hub.tasks.scripts.isolation import IsolationMode
from hub.tasks.scripts.listing import listing
from hub.tasks.scripts.sources import is_clutter

_SIGNS_OF_A_TASK = {"task.json", "task.py", "reward.py", "initial_setup.py"}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """An empty filter lets every task through. `shard` is (I, N), counted from 1."""

    apps: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    difficulties: tuple[str, ...] = ()
    splits: tuple[str, ...] = ()
    excluded: frozenset[str] = frozenset()
    shard: tuple[int, int] = (1, 1)

    def apply(self, tasks: list[Task], known: Mapping[str, str]) -> list[Task]:
        apps = {known.get(name, name) for name in map(app_name, self.apps)}
        difficulties = {difficulty.lower() for difficulty in self.difficulties}
        chosen = [
            task
            for task in tasks
            if (not apps or apps.intersection(task.apps))
            and (not self.ids or any(_has_id(task, pattern) for pattern in self.ids))
            and (not difficulties or task.difficulty in difficulties)
            and (not self.splits or task.split in self.splits)
        ]
        if not chosen:
            raise BadInput(f"the filters match none of the {len(tasks)} tasks")
        index, count = self.shard
        return [task for task in chosen if task.id not in self.excluded][index - 1 :: count]


def _has_id(task: Task, pattern: str) -> bool:
    return f"{task.id}/".startswith(f"{pattern}/") or fnmatchcase(task.id, pattern)


@contextmanager
def open_tasks(
    path: Path,
    selection: Selection,
    catalogs: Iterable[Path] = (),
    isolation: IsolationMode = "auto",
) -> Iterator[list[Task]]:
    """The chosen tasks, by id. An archive's files last as long as the context."""
    catalog = load_catalog(catalogs)
    known = {app_name(alias): app.name for app in catalog.values() for alias in app.aliases}
    known |= {name: name for name in catalog}
    if path.is_file() and path.name in _SIGNS_OF_A_TASK:
        path = path.parent
    if not path.exists():
        raise BadInput(f"{path} does not exist")
    with tempfile.TemporaryDirectory(prefix="cua-tasks-") as scratch:
        root = path.absolute() if path.is_dir() else Path(scratch) / path.name.partition(".")[0]
        with listing(root, isolation):
            tasks = _load_folder(root, known) if path.is_dir() else _load_archive(path, root, known)
        if not tasks:
            raise BadInput(f"{path} holds no tasks: a task is a folder with task.json or task.py")
        yield selection.apply(_with_distinct_ids(tasks), known)


def _load_folder(root: Path, known: Mapping[str, str]) -> list[Task]:
    tasks, seen = [], set()
    for folder, subfolders, _ in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(n for n in subfolders if not is_clutter(n) and n[0] != ".")
        if found := next((each for each in FORMATS if each.finds(Path(folder))), None):
            subfolders.clear()
            tasks += found.load(Path(folder), known)
    return tasks


def _load_archive(archive: Path, target: Path, known: Mapping[str, str]) -> list[Task]:
    faults = unpack(archive, target)
    tasks = _load_folder(target, known)
    general = []
    for path, fault in faults:
        spoiled = [i for i, task in enumerate(tasks) if path and task.folder in path.parents]
        for index in spoiled:
            tasks[index] = replace(tasks[index], problem=BadInput(f"{archive.name}: {fault}"))
        if not spoiled:
            general.append(fault)
    if general:
        problem = BadInput(f"{archive.name}: {'; '.join(general[:5])}")
        tasks.append(Task(id=archive.name, folder=target, problem=problem))
    return tasks


def _with_distinct_ids(tasks: list[Task]) -> list[Task]:
    """Results are keyed by id, so only the first task to claim one can run."""
    counts: Counter[str] = Counter()
    distinct = []
    for task in tasks:
        # An id is also a line of an exclusion list, and a cell of a table.
        name = " ".join(task.id.encode(errors="replace").decode().split())
        counts[name] += 1
        if counts[name] > 1:
            problem = BadInput(f"{task.folder.name} repeats the id {name!r}: give it its own")
            distinct.append(replace(task, id=f"{name}#{counts[name]}", problem=problem))
        else:
            distinct.append(replace(task, id=name))
    return sorted(distinct, key=lambda task: task.id)
