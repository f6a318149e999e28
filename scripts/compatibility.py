"""Writes the tables of docs/compatibility.md from what `cua-hub check --json` found.

    python scripts/compatibility.py hub hub.json --method "Chromium 156, two cores"

The results replace all of that server's. The other server's are read back from the page.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from hub.catalog import load_catalog
from hub.contract.results import CHECKS, Result
from hub.errors import BadInput
from hub.textfile import read_text

_PAGE = Path(__file__).parents[1] / "docs/compatibility.md"
_BLOCK = re.compile(r"<!-- generated: (\w+) -->\n(.*?)<!-- end -->", re.DOTALL)
_MARKS = {"pass": "✓", "fail": "✗", "skip": "–"}
_NOT_CHECKED = "?" * len(CHECKS)
_SERVERS = {"hub": "Hub", "own": "Own server"}


class Measured(NamedTuple):
    method: str
    #: By app, a mark for each check, in order.
    marks: dict[str, str]


class _Checked(msgspec.Struct):
    result: Result


class _CheckOutput(msgspec.Struct):
    apps: dict[str, dict[str, _Checked]]


@click.command(help="Put the RESULTS of `cua-hub check --json` on the compatibility page.")
@click.argument("server", type=click.Choice(list(_SERVERS)))
@click.argument("results", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--method", required=True, help="The versions and the machine.")
@click.option("--page", default=_PAGE, type=click.Path(exists=True, path_type=Path))
def main(server: str, results: tuple[Path, ...], method: str, page: Path) -> None:
    text = read_text(page)
    marks = {app: marks for path in results for app, marks in _read_results(path).items()}
    measured = read_page(text) | {server: Measured(method, marks)}
    page.write_text(write_page(text, measured), encoding="utf-8")


def read_page(text: str) -> dict[str, Measured]:
    """What the page shows, by server."""
    rows = {
        name: [line[2:-2].split(" | ") for line in table.strip().splitlines()[2:]]
        for name, table in _BLOCK.findall(text)
    }
    measured = {}
    for side, server in enumerate(_SERVERS):
        shown = {
            app.strip("*"): "".join(cell.split()[side] for cell in cells)
            for app, *cells in rows["apps"]
        }
        checked = {app: marks for app, marks in shown.items() if marks != _NOT_CHECKED}
        measured[server] = Measured(rows["method"][side][1].replace("\\|", "|"), checked)
    return measured


def write_page(text: str, measured: dict[str, Measured]) -> str:
    tables = _tables(measured)
    return _BLOCK.sub(
        lambda block: f"<!-- generated: {block[1]} -->\n\n{tables[block[1]]}\n<!-- end -->", text
    )


def _read_results(path: Path) -> dict[str, str]:
    try:
        found = msgspec.json.decode(read_text(path), type=_CheckOutput)
    except (BadInput, msgspec.DecodeError) as error:
        raise click.ClickException(f"cannot use {path}: {error}") from None
    catalog, marks = load_catalog(), {}
    for app, checks in found.apps.items():
        if app not in catalog or not catalog[app].dir:
            raise click.ClickException(f"{app} in {path} is not one of CUA-Gym-Hub's apps")
        if missing := CHECKS.keys() - checks.keys():
            raise click.ClickException(f"{app} in {path} has no result for {min(missing)}")
        marks[app] = "".join(_MARKS[checks[check].result] for check in CHECKS)
    return marks


def _tables(measured: dict[str, Measured]) -> dict[str, str]:
    dataset = {name for name, app in load_catalog().items() if app.dataset}
    sides = hub, own = measured["hub"].marks, measured["own"].marks
    apps = sorted(hub.keys() | own.keys())

    def both(holds: Callable[[str], bool], among: Iterable[str] = apps) -> list[int]:
        return [sum(app in side and holds(side[app]) for app in among) for side in sides]

    def is_whole(marks: str) -> bool:
        return set(marks) == {"✓"}

    totals: list[Sequence[object]] = [
        ["Apps that were checked", len(hub), len(own)],
        ["Apps that render", *both(lambda marks: marks[0] == "✓")],
        ["Apps that fail no check", *both(lambda marks: "✗" not in marks)],
        ["Apps that pass every check, with no skip", *both(is_whole)],
        [f"The same, of the {len(dataset)} that the dataset uses", *both(is_whole, dataset)],
    ]
    by_check = [
        [
            f"`{check}`",
            *(
                [marks[at] for marks in side.values()].count(mark)
                for side in sides
                for mark in _MARKS.values()
            ),
        ]
        for at, check in enumerate(CHECKS)
    ]
    by_app = [
        [
            f"**{app}**" if app in dataset else app,
            *map(" ".join, zip(*(side.get(app, _NOT_CHECKED) for side in sides), strict=True)),
        ]
        for app in apps
    ]
    methods = [[title, measured[server].method] for server, title in _SERVERS.items()]
    results = ["Hub: pass", "fail", "skip", "Own server: pass", "fail", "skip"]
    return {
        "totals": _table(["", *_SERVERS.values()], "--:", totals),
        "checks": _table(["Check", *results], "--:", by_check),
        "apps": _table(["App", *(check.replace("_", " ") for check in CHECKS)], ":-:", by_app),
        "method": _table(["Server", "Measured with"], "---", methods),
    }


def _table(heads: list[str], alignment: str, rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = (" ".join(str(cell).split()).replace("|", "\\|") for cell in cells)
        return f"| {' | '.join(texts)} |\n"

    rule = "|---|" + f"{alignment}|" * (len(heads) - 1) + "\n"
    return line(heads) + rule + "".join(map(line, rows))


if __name__ == "__main__":
    main()
