"""The results file: a line of JSON for each rollout, written as it ends."""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec
from filelock import FileLock, Timeout

from hub.errors import BadInput, Conflict
from hub.tasks.model import Status
from hub.textfile import read_text

#: Of run.json, and of the rows that it describes.
RESULTS_VERSION = 1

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

    def line(self) -> str:
        return json.dumps(msgspec.to_builtins(self)) + "\n"


class ResultsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.traces = path.with_name(f"{path.name.removesuffix('.jsonl')}.traces")
        self.rows: list[Row] = []

    def add(self, row: Row) -> None:
        with _writing(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write(row.line())
        self.rows.append(row)

    def start(self, settings: dict[str, Any], wanted: Collection[tuple[str, int]]) -> None:
        """Keep the earlier rows, but for those in `wanted` that have no reward yet."""
        self.rows = [
            row
            for row in self.rows
            if row.reward is not None or (row.task, row.rollout) not in wanted
        ]
        with _writing(self.path):
            record = json.dumps({"version": RESULTS_VERSION, **settings})
            (self.traces / "run.json").write_text(record + "\n", encoding="utf-8")
            draft = self.path.resolve().with_name(f".{self.path.name}.new")
            draft.write_text("".join(row.line() for row in self.rows), encoding="utf-8")
            os.replace(draft, self.path.resolve())


@contextmanager
def open_results(path: Path, mode: WriteMode, settings: dict[str, Any]) -> Iterator[ResultsFile]:
    """Changes no rows until `start`. `settings` are those that a resumed run has to share."""
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not a regular file: name one, such as results.jsonl")
    results = ResultsFile(path)
    with _writing(path):
        results.traces.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(results.traces / ".lock").acquire(blocking=False)
        except Timeout:
            raise Conflict(f"another run is writing {path}: give each its own --out") from None
    with held:
        if mode != "overwrite" and path.exists() and path.stat().st_size:
            if mode == "new":
                raise Conflict(f"{path} has results: add --resume or --overwrite, or change --out")
            results.rows = read_rows(path)
            _check_settings(results.traces / "run.json", settings)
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


def _check_settings(path: Path, settings: dict[str, Any]) -> None:
    if not path.exists():
        return
    try:
        earlier = msgspec.json.decode(read_text(path), type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise BadInput(f"{path} is damaged ({error}): delete it to resume anyway") from None
    if earlier.get("version") != RESULTS_VERSION:
        raise BadInput(f"{path} is from a newer release: upgrade cua-hub, or change --out")
    for name, value in settings.items():
        if earlier.get(name) != value:
            raise Conflict(
                f"the earlier run had --{name} {earlier.get(name)}, and this one has {value}: "
                "repeat it to resume, or change --out"
            )


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or path}: {error.strerror}") from None
