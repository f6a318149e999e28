"""Finding the tasks at one path or several."""

import itertools
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from hub.catalog import app_name, load_catalog, usual_ports
from hub.errors import BadInput, Skip
from hub.sandbox import Isolation
from hub.tasks.formats.archive import unpack
from hub.tasks.formats.cache import Stamp, open_entry, stamp_of
from hub.tasks.formats.listing import Listing
from hub.tasks.formats.selection import Selection
from hub.tasks.formats.table import BUILTIN, CACHEABLE, FORMATS
from hub.tasks.formats.task import SecondCopy, Task
from hub.tasks.sources import is_clutter

_SIGNS_OF_A_TASK = {"task.json", "config.json", "task.py", "task.yaml", "main.py", "reward.py",
                    "initial_setup.py", "manifest.json"}  # fmt: skip
#: Fewer tasks than this are read as quickly as they are looked up.
_WORTH_CACHING = 100

#: By each folder or file that holds tasks: how it stood, and its tasks.
_Index = dict[str, tuple[Stamp, list[Task]]]


@contextmanager
def open_tasks(
    paths: Path | Sequence[Path],
    selection: Selection,
    catalogs: Iterable[Path] = (),
    isolation: Isolation = "auto",
) -> Iterator[list[Task]]:
    """The chosen tasks, by id. An archive's files last at least as long as the context.

    An id that two paths share gets the name of its path before it, as in `train:plans`.
    """
    catalog = load_catalog(catalogs)
    known = {app_name(alias): app.name for app in catalog.values() for alias in app.aliases}
    known |= {name: name for name in catalog}
    listing = Listing(known, Path(), isolation, ports=usual_ports(catalog))
    distinct = {os.path.abspath(p): p for p in ([paths] if isinstance(paths, Path) else paths)}
    with ExitStack() as stack:
        sets = {
            name: _with_distinct_ids(_tasks_at(path, selection, listing, stack))
            for name, path in zip(_short_names(distinct), distinct.values(), strict=True)
        }
        counts = Counter(task.id for tasks in sets.values() for task in tasks)
        if shared := {id for id, count in counts.items() if count > 1}:
            selection = selection.with_prefixes([f"{name}:" for name in sets])
        together = [
            replace(task, id=f"{name}:{task.id}") if task.id in shared else task
            for name, tasks in sets.items()
            for task in tasks
        ]
        together = list(map(_on_this_machine, together))
        yield selection.apply(_with_distinct_ids(together) if len(sets) > 1 else together, known)


def _short_names(paths: Iterable[str]) -> list[str]:
    """The last parts of each, as few as tell them apart."""
    parts = [Path(path).parts for path in paths]
    tails = (["/".join(each[-depth:]) for each in parts] for depth in itertools.count(1))
    return next(names for names in tails if len(set(names)) == len(names))


def _tasks_at(path: Path, selection: Selection, listing: Listing, stack: ExitStack) -> list[Task]:
    if not str(path).startswith("builtin:"):
        if tasks := _load(path, listing, stack):
            return tasks
        forms = "".join(f"\n  {each.FORM}" for each in FORMATS)
        raise BadInput(f"{path} holds no tasks. These forms were looked for:{forms}")
    if isinstance(source := _builtin(path, selection), list):
        return source
    found, _ = _load_tree(replace(listing, root=source, built_in=True), {})
    return [replace(task, built_in=True) for task in found]


def _on_this_machine(task: Task) -> Task:
    """It is asked each time, since the index of tasks outlasts an install."""
    if task.problem or not (lacking := task.lacking()):
        return task
    return replace(task, problem=Skip(f"needs {', '.join(lacking)}"))


def _builtin(path: Path, selection: Selection) -> Path | list[Task]:
    if not (found := BUILTIN.get(str(path).removeprefix("builtin:"))):
        names = " or ".join(f"builtin:{name}" for name in BUILTIN)
        raise BadInput(f"there is no set of tasks called {path}: use {names}")
    return found(selection.splits, selection.ids)


def _load(path: Path, listing: Listing, stack: ExitStack) -> list[Task]:
    if not path.exists():
        raise BadInput(f"{path} does not exist")
    if path.is_file() and path.name in _SIGNS_OF_A_TASK:
        path = path.parent
    path = path.absolute()
    if not path.is_dir() and path.suffix.lower() != ".jsonl":
        return _load_archive(path, listing, stack)
    with open_entry(path, (listing.apps, listing.ports), stack) as entry:
        earlier = entry.found or {}
        tasks, index = _load_tree(replace(listing, root=path), earlier)
        is_news = any(earlier.get(name) is not found for name, found in index.items())
        if is_news and sum(len(found) for _, found in index.values()) >= _WORTH_CACHING:
            entry.keep(index)
    return tasks


def _load_tree(listing: Listing, earlier: _Index) -> tuple[list[Task], _Index]:
    """The tasks, and an index of those that are read without running any code of theirs."""
    tasks: list[Task] = []
    index: _Index = {}
    seen, unread = set(), [str(listing.root)]
    while unread:
        if (place := _identity(name := unread.pop())) in seen:
            continue
        seen.add(place)
        if name in earlier and earlier[name][0] == stamp_of(name):
            index[name] = earlier[name]
            tasks += index[name][1]
        elif form := next((each for each in FORMATS if each.finds(Path(name))), None):
            stamp = stamp_of(name) if form in CACHEABLE else None
            tasks += (found := form.load(Path(name), listing))
            if stamp:
                index[name] = stamp, found
        else:
            unread += sorted(_places_in(name), reverse=True)
    return tasks, index


def _identity(name: str) -> object:
    """The same for every link to one folder."""
    try:
        found = os.stat(name)
    except OSError:
        return name
    return found.st_dev, found.st_ino


def _places_in(folder: str) -> list[str]:
    """The folders and files that may hold tasks."""
    try:
        with os.scandir(folder) as entries:
            shown = (each for each in entries if not is_clutter(each.name) and each.name[0] != ".")
            return [e.path for e in shown if e.name.lower().endswith(".jsonl") or os.path.isdir(e)]
    except (NotADirectoryError, FileNotFoundError):
        return []
    except OSError as error:
        raise BadInput(f"cannot look for tasks in {folder}: {error.strerror}") from None


def _load_archive(archive: Path, listing: Listing, stack: ExitStack) -> list[Task]:
    with open_entry(archive, (listing.apps, listing.ports), stack) as entry:
        if entry.found:
            tasks: list[Task] = entry.found[0]
            if all(stamp_of(name) == stamp for name, stamp in entry.found[1].items()):
                return tasks
            entry.start_afresh()
        target = entry.folder / (archive.name.partition(".")[0] or "tasks")
        faults = unpack(archive, target)
        tasks, index = _load_tree(replace(listing, root=target), {})
        indexed = sum(len(found) for _, found in index.values())
        if faults or indexed < max(len(tasks), _WORTH_CACHING):
            return _with_faults(tasks, faults, archive.name, target)
        # The files of a task that cannot run would only take up room.
        stamps = {}
        for name, (stamp, found) in index.items():
            if all(task.problem for task in found):
                shutil.rmtree(name, ignore_errors=True)
            else:
                stamps[name] = stamp
        entry.keep((tasks, stamps))
    return tasks


def _with_faults(
    tasks: list[Task], faults: list[tuple[Path | None, str]], archive: str, target: Path
) -> list[Task]:
    general = []
    for path, fault in faults:
        around = {path, *path.parents} if path else set()
        spoiled = [i for i, task in enumerate(tasks) if task.folder in around]
        for index in spoiled:
            tasks[index] = replace(tasks[index], problem=BadInput(f"{archive}: {fault}"))
        if not spoiled:
            general.append(fault)
    if general:
        problem = BadInput(f"{archive}: {'; '.join(general[:5])}")
        tasks.append(Task(id=archive, folder=target, kind="bundle", problem=problem))
    return tasks


def _with_distinct_ids(tasks: list[Task]) -> list[Task]:
    """Results are keyed by id, so only the first task to claim one can run."""
    counts: Counter[str] = Counter()
    distinct = []
    originals = {task.id for task in tasks if not isinstance(task.problem, SecondCopy)}
    for task in tasks:
        if isinstance(task.problem, SecondCopy) and task.id in originals:
            continue
        # An id is also a line of an exclusion list, and a cell of a table.
        name = " ".join(task.id.encode(errors="replace").decode().split())
        counts[name] += 1
        if counts[name] > 1:
            problem = BadInput(f"{task.folder.name} repeats the id {name!r}: give it its own")
            distinct.append(replace(task, id=f"{name}#{counts[name]}", problem=problem))
        else:
            distinct.append(task if name == task.id else replace(task, id=name))
    return sorted(distinct, key=lambda task: task.id)
