"""Writes the tables of docs/compatibility.md from the results in docs/compatibility.json.

    python scripts/compatibility.py
    python scripts/compatibility.py hub.json --server hub --method "Chromium 156, two cores"

The second form first records what `cua-hub check --json hub.json` found, for the apps it covers.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

import click
import msgspec

from hub.catalog import load_catalog
from hub.contract.results import CHECKS, Result
from hub.errors import BadInput
from hub.textfile import read_text

T = TypeVar("T")

Server = Literal["hub", "own", "stand-ins"]
#: An app's results: a mark for each check, in order.
Marks = Annotated[str, msgspec.Meta(pattern=f"^[✓✗–]{{{len(CHECKS)}}}$")]

_MARKS = {"pass": "✓", "fail": "✗", "skip": "–"}
_SERVERS = {"hub": "Hub", "own": "Own server", "stand-ins": "Hub with `--stand-in all`"}


class Run(msgspec.Struct):
    server: Server
    method: str
    apps: dict[str, Marks]


class Record(msgspec.Struct):
    """Each app is in at most one run for each server: the newest."""

    version: Literal[1]
    runs: list[Run]

    def on(self, server: Server) -> dict[str, str]:
        runs = [run for run in self.runs if run.server == server]
        return {app: marks for run in runs for app, marks in run.apps.items()}

    def add(self, new: Run) -> None:
        for run in self.runs:
            if run.server == new.server:
                run.apps = {app: marks for app, marks in run.apps.items() if app not in new.apps}
        self.runs = [run for run in (*self.runs, new) if run.apps]


class _Checked(msgspec.Struct):
    result: Result


class _CheckOutput(msgspec.Struct):
    apps: dict[str, dict[str, _Checked]]


@click.command(help="Write the tables of compatibility.md, after recording RESULTS if given.")
@click.argument("results", required=False, type=click.Path(path_type=Path))
@click.option("--server", type=click.Choice(get_args(Server)), help="What served the apps.")
@click.option("--method", help="The versions and the machine, for the table of runs.")
@click.option("--docs", type=click.Path(path_type=Path), default=Path(__file__).parents[1] / "docs")
def main(results: Path | None, server: Server | None, method: str | None, docs: Path) -> None:
    data, page = docs / "compatibility.json", docs / "compatibility.md"
    record = _read(data, Record)
    if results:
        if not (server and method):
            raise click.UsageError("say how RESULTS were measured, with --server and --method")
        record.add(Run(server, method, _marks(results)))
        data.write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")
    tables = _tables(record)
    text = re.sub(
        r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)",
        lambda block: f"{block[1]}\n{tables[block[2]]}\n{block[3]}",
        read_text(page),
        flags=re.DOTALL,
    )
    page.write_text(text, encoding="utf-8")


def _read(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(read_text(path), type=kind)
    except (BadInput, msgspec.DecodeError) as error:
        raise click.ClickException(f"cannot use {path}: {error}") from None


def _marks(results: Path) -> dict[str, str]:
    catalog, marks = load_catalog(), {}
    for app, checks in sorted(_read(results, _CheckOutput).apps.items()):
        if app not in catalog or not catalog[app].dir:
            raise click.ClickException(f"{app} in {results} is not one of CUA-Gym-Hub's apps")
        if missing := CHECKS.keys() - checks.keys():
            raise click.ClickException(f"{app} in {results} has no result for {min(missing)}")
        marks[app] = "".join(_MARKS[checks[check].result] for check in CHECKS)
    return marks


def _tables(record: Record) -> dict[str, str]:
    dataset = {name for name, app in load_catalog().items() if app.dataset}
    hub, own = record.on("hub"), record.on("own")
    apps = sorted(hub.keys() | own.keys())

    def count(results: dict[str, str], holds: Callable[[str], bool], among: Iterable[str]) -> int:
        return sum(app in results and holds(results[app]) for app in among)

    def both(holds: Callable[[str], bool], among: Iterable[str] = apps) -> list[int]:
        return [count(results, holds, among) for results in (hub, own)]

    def is_whole(marks: str) -> bool:
        return set(marks) == {"✓"}

    totals: list[Sequence[object]] = [
        [f"Apps that render, of {len(apps)}", *both(lambda marks: marks[0] == "✓")],
        ["Apps that fail no check", *both(lambda marks: "✗" not in marks)],
        ["Apps that pass every check, with no skip", *both(is_whole)],
        [f"The same, of the {len(dataset)} that the dataset uses", *both(is_whole, dataset)],
        ["The same, with `--stand-in all`", count(record.on("stand-ins"), is_whole, dataset), ""],
    ]
    by_check = [
        [
            f"`{check}`",
            *(
                [marks[at] for marks in results.values()].count(mark)
                for results in (hub, own)
                for mark in _MARKS.values()
            ),
        ]
        for at, check in enumerate(CHECKS)
    ]
    unknown = "?" * len(CHECKS)
    by_app = [
        [
            f"**{app}**" if app in dataset else app,
            *map(" ".join, zip(hub.get(app, unknown), own.get(app, unknown), strict=True)),
        ]
        for app in apps
    ]
    runs = [
        [
            _SERVERS[run.server],
            len(run.apps) if len(run.apps) > 4 else ", ".join(run.apps),
            run.method,
        ]
        for run in record.runs
    ]
    results = ["Hub: pass", "fail", "skip", "Own server: pass", "fail", "skip"]
    return {
        "totals": _table(["", "Hub", "Own server"], "--:", totals),
        "checks": _table(["Check", *results], "--:", by_check),
        "apps": _table(["App", *(check.replace("_", " ") for check in CHECKS)], ":-:", by_app),
        "runs": _table(["Server", "Apps", "Measured with"], "---", runs),
    }


def _table(heads: list[str], alignment: str, rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = (" ".join(str(cell).split()).replace("|", "\\|") for cell in cells)
        return f"| {' | '.join(texts)} |\n"

    rule = "|---|" + f"{alignment}|" * (len(heads) - 1) + "\n"
    return line(heads) + rule + "".join(map(line, rows))


if __name__ == "__main__":
    main()
