"""The results file: a line of JSON for each rollout, written as it ends."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec
from filelock import FileLock, Timeout

from hub.errors import BadInput, Conflict
from hub.reports.fingerprints import Fingerprint, differences
from hub.status import Status
from hub.textfile import read_text

#: Of run.json, and of the rows that it describes. Version 1 has no fingerprints, and those of
#: version 2 leave out dotfiles and the contents of apps. Rows have a group since version 3.
RESULTS_VERSION = 3

WriteMode = Literal["new", "resume", "overwrite"]


class Row(msgspec.Struct, frozen=True, omit_defaults=True):
    task: str
    rollout: int
    status: Status
    reward: float | None
    reason: str | None
    #: The named parts of the score, if the reward gave any.
    checks: dict[str, float] = {}
    #: The seeded records that the rollout removed or edited, and no known solution does.
    side_effects: list[Any] = []
    #: The same for the rollouts that shared a setup, a clock and a random seed.
    group: str | None = None
    #: Those that its group was given.
    tags: dict[str, str] = {}
    #: Why the reward is below 1, as far as that is known.
    explanation: list[str] = []

    def line(self) -> str:
        return json.dumps(msgspec.to_builtins(self)) + "\n"


class ResultsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        name = path.name.removesuffix(".jsonl")
        self.traces = path.with_name(f"{name}.traces")
        #: What the rows depend on, and a copy that outlives the traces, which are often deleted.
        self.records = self.traces / "run.json", path.with_name(f"{name}.run.json")
        self.rows: list[Row] = []
        #: By task, what it was when its rows were written.
        self.fingerprints: dict[str, Fingerprint] = {}
        self._settings: dict[str, Any] = {}

    def add(self, row: Row) -> None:
        with _writing(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write(row.line())
        self.rows.append(row)

    def replace(self, row: Row) -> None:
        """It becomes the last row, and an earlier one of the same rollout goes."""
        self.rows = [r for r in self.rows if (r.task, r.rollout) != (row.task, row.rollout)] + [row]
        self._write_rows()

    def start(
        self,
        settings: dict[str, Any],
        wanted: Collection[tuple[str, int]],
        fingerprints: Mapping[str, Fingerprint] | None = None,
    ) -> None:
        """Keep the earlier rows, but for those in `wanted` that have no reward yet.

        Raises `Conflict` if a task that has a reward is no longer what it was.
        """
        rewarded = {row.task for row in self.rows if row.reward is not None}
        earlier = {id: parts for id, parts in self.fingerprints.items() if id in rewarded}
        if found := differences(earlier, fingerprints or {}):
            raise Conflict(
                f"since the earlier run, {_some(found)}: undo that to resume, "
                "or delete those tasks' rows, or change --out"
            )
        self.fingerprints, self._settings = earlier, settings
        self.rows = [
            row
            for row in self.rows
            if row.reward is not None or (row.task, row.rollout) not in wanted
        ]
        # Rows first: a crash must not leave old rows under a new run's fingerprints.
        self._write_rows()
        self._record(fingerprints or {})

    def admit(self, machine: str, fingerprints: Mapping[str, Fingerprint]) -> None:
        """Before another machine plays. Raises `Conflict` if its tasks or apps are others."""
        if found := differences(self.fingerprints, fingerprints):
            raise Conflict(
                f"on {machine}, {_some(found)}: give it this run's tasks and apps, or change --out"
            )
        self._record(fingerprints)

    def _write_rows(self) -> None:
        with _writing(self.path):
            _replace(self.path.resolve(), "".join(row.line() for row in self.rows))

    def _record(self, more: Mapping[str, Fingerprint]) -> None:
        self.fingerprints |= {id: self.fingerprints.get(id, {}) | more[id] for id in more}
        record = self._settings | {"version": RESULTS_VERSION, "fingerprints": self.fingerprints}
        with _writing(self.path):
            for path in self.records:
                _replace(path, json.dumps(record) + "\n")


@contextmanager
def open_results(path: Path, mode: WriteMode, settings: dict[str, Any]) -> Iterator[ResultsFile]:
    """Changes no rows until `start`. `settings` are those that a resumed run has to share."""
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not a regular file: name one, such as results.jsonl")
    results = ResultsFile(path)
    with _writing(path):
        results.traces.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(results.traces / ".lock", thread_local=False).acquire(blocking=False)
        except Timeout:
            raise Conflict(f"another run is writing {path}: give each its own --out") from None
    with held:
        if mode != "overwrite" and path.exists() and path.stat().st_size:
            if mode == "new":
                raise Conflict(f"{path} has results: add --resume or --overwrite, or change --out")
            results.rows = read_rows(path)
        if results.rows:
            earlier, results.fingerprints = _read_record(results)
            _check_settings(earlier, settings)
        yield results


def read_rows(path: Path) -> list[Row]:
    """A last line that a crash cut short is left out."""
    lines, rows = read_text(path).split("\n"), []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                rows.append(msgspec.convert(json.loads(line), Row))
        except (ValueError, msgspec.ValidationError) as error:
            torn = isinstance(error, json.JSONDecodeError) and '{"task": '.startswith(line[:9])
            if number < len(lines) or not torn:
                raise BadInput(f"line {number} of {path} is not a result: {error}") from None
    return rows


def recorded_time(path: Path) -> str | None:
    """The `--time` of the run that has results there, in which it resumes."""
    has_rows = path.is_file() and read_rows(path)
    return _read_record(ResultsFile(path))[0].get("time") if has_rows else None


def _read_record(results: ResultsFile) -> tuple[dict[str, Any], dict[str, Fingerprint]]:
    """The earlier run's settings and fingerprints."""
    if not (path := next(filter(Path.exists, results.records), None)):
        raise Conflict(
            f"{results.records[1]} is gone, so nothing says how the rows of {results.path} were "
            "played: put it back, or change --out"
        )
    try:
        earlier = msgspec.json.decode(read_text(path), type=dict[str, Any])
        if earlier.get("version") not in range(1, RESULTS_VERSION + 1):
            raise BadInput(f"{path} is from a newer release: upgrade cua-hub, or change --out")
        fingerprints = msgspec.convert(earlier.get("fingerprints", {}), dict[str, Fingerprint])
    except msgspec.DecodeError as error:
        raise BadInput(f"{path} is damaged ({error}): put it back, or change --out") from None
    # A setting that it lacks is newer than it. Such runs had real time, and no side effects.
    return {"time": "real", "side-effects": None} | earlier, fingerprints


def _check_settings(earlier: dict[str, Any], settings: dict[str, Any]) -> None:
    changed = [
        f"had --{name} {earlier[name]}, and this one has {settings[name]}"
        for name in sorted(earlier.keys() & settings.keys())
        if earlier[name] != settings[name]
    ]
    if changed:
        raise Conflict(
            f"the earlier run {'; it '.join(changed)}: repeat it to resume, or change --out"
        )


def _some(differences: list[str]) -> str:
    more = f"; and {len(differences) - 5} more" if len(differences) > 5 else ""
    return "; ".join(differences[:5]) + more


def kept_rollouts(results: Path, tasks: Iterable[str]) -> dict[str, list[tuple[Row, Path]]]:
    """By task, the scored rows that have a trace, each with its folder. The best come first."""
    traces = ResultsFile(results).traces
    found: dict[str, list[tuple[Row, Path]]] = {task: [] for task in tasks}
    rows = [row for row in read_rows(results) if row.task in found]
    if not rows:
        raise BadInput(f"{results} has no rollout of these tasks")
    for row in sorted(rows, key=lambda row: (-(row.reward or 0), row.rollout)):
        folder = traces / trace_folder(row.task, row.rollout)
        if row.status == "scored" and folder.is_dir():
            found[row.task].append((row, folder))
    return found


def trace_folder(task: str, rollout: int | str) -> Path:
    """Where a trace goes, below the folder of all traces."""
    return Path(_file_name(task), _file_name(str(rollout)))


def _file_name(name: str) -> str:
    """Safe in a path and a URL, and different for different names on any disk."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}", name):
        return name
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:80] or "task"
    return f"{plain}.{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    os.replace(draft, path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or path}: {error.strerror}") from None
