"""`python -m benchmarks`: measure a hub, beside another server of the same API if one is given."""

import asyncio
import os
import platform
import sys
import time
from pathlib import Path

import click

from benchmarks import capacity, neighbours, report, throughput
from benchmarks.servers import HubRecipe, Server
from benchmarks.states import Workload
from benchmarks.throughput import Effort, Tally
from benchmarks.wire import WrongAnswer
from hub.errors import HubError

LOADS = {
    "episodes": ("{episodes} concurrent episodes", throughput.episodes),
    "write": ("`set_current`", throughput.set_current),
    "go-unchanged": ("`/go`, unchanged", throughput.go_unchanged),
    "go-changed": ("`/go`, first after a write", throughput.go_after_write),
}
HUB_ONLY = ("start", "sessions", "neighbours", "diffs")
LARGE_STATE = 100_000
COUNT = click.IntRange(min=1)
SECONDS = click.FloatRange(min=0.01)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.option("--other", metavar="URL", help="The same app on another server, over plain http.")
@click.option("--other-pid", type=COUNT, help="That server's process, to report its CPU time.")
@click.option("--app", default="drive", help="The app to use on the hub.")
@click.option("--state", "states", multiple=True, type=FILE, help="Else two are made up.")
@click.option("--only", multiple=True, type=click.Choice([*LOADS, *HUB_ONLY]))
@click.option("--rounds", default=3, type=COUNT)
@click.option("--seconds", default=1.5, type=SECONDS, help="The length of a round.")
@click.option("--patience", default=45.0, type=SECONDS, help="A row starts no round after this.")
@click.option("--episodes", default=400, type=COUNT, help="How many run at once.")
@click.option("--large-episodes", default=40, type=COUNT, help="The same, for states over 100 KB.")
@click.option("--sessions", default=10_000, type=COUNT, help="Compared with ten times as many.")
@click.option("--page", type=FILE, help="Also write the tables into this Markdown page.")
@click.argument("serve_flags", nargs=-1)
def main(
    other: str | None,
    other_pid: int | None,
    app: str,
    states: tuple[Path, ...],
    only: tuple[str, ...],
    rounds: int,
    seconds: float,
    patience: float,
    episodes: int,
    large_episodes: int,
    sessions: int,
    page: Path | None,
    serve_flags: tuple[str, ...],
) -> None:
    """Start a hub with SERVE_FLAGS (put them after --), measure it and print Markdown tables."""
    if other and not other.startswith("http://"):
        raise click.BadParameter("write it like http://127.0.0.1:8000", param_hint="--other")
    chosen = only or (*LOADS, *HUB_ONLY)
    recipe = HubRecipe(app, serve_flags)
    rival = Server(other.rstrip("/"), other_pid) if other else None
    if page and only:
        raise click.UsageError("--page needs every measure: leave out --only")
    machine = f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
    print(machine)
    tables = {"machine": [machine + "."]}
    try:
        workloads = [*map(Workload.read, states)] or [*map(Workload.make, (19_000, 529_000))]
        workloads.sort(key=lambda workload: workload.size)
        if loads := [name for name in LOADS if name in chosen]:
            tables["loads"] = report.print_heading(*report.COMPARISON)
        for name in loads:
            for workload in workloads:
                with recipe.start() as hub:
                    at_once = large_episodes if workload.size > LARGE_STATE else episodes
                    effort = Effort(seconds, at_once)
                    row = _compare(name, hub, rival, workload, effort, rounds, patience)
                    tables["loads"].append(row)
        if alone := [name for name in HUB_ONLY if name in chosen]:
            tables["alone"] = report.print_heading("Measure", "Hub")
        for name in alone:
            for cells in _measure_alone(name, recipe, workloads, sessions, rounds):
                tables["alone"].append(report.print_row(*cells))
    except (WrongAnswer, HubError) as error:
        raise click.ClickException(str(error)) from None
    if page:
        report.write_into(page, tables)


def _compare(
    name: str,
    hub: Server,
    other: Server | None,
    workload: Workload,
    effort: Effort,
    rounds: int,
    patience: float,
) -> str:
    title, load = LOADS[name]
    tallies: dict[Server | None, list[Tally]] = {hub: [], other: []}
    servers = [server for server in tallies if server]
    for server in servers:
        asyncio.run(load(server, workload, Effort(effort.seconds / 5, episodes=4)))  # A warm-up.
    deadline = time.monotonic() + patience
    for _ in range(rounds):
        for server in servers:
            tally = asyncio.run(load(server, workload, effort))
            tallies[server].append(tally)
            if tally.errors:
                print(f"{len(tally.errors)} failed, first: {tally.errors[0]}", file=sys.stderr)
        servers.reverse()
        if time.monotonic() > deadline:
            break
    title = title.format(episodes=effort.episodes)
    return report.print_comparison(title, workload.name, tallies[hub], tallies[other])


def _measure_alone(
    name: str, recipe: HubRecipe, workloads: list[Workload], sessions: int, rounds: int
) -> capacity.Rows:
    if name == "start":
        yield from capacity.start_up(recipe, rounds)
    elif name == "sessions":
        yield from capacity.many_sessions(recipe, workloads[0], sessions, rounds)
    elif name == "diffs":
        yield from capacity.diffs(rounds)
    else:
        with recipe.start() as hub:
            yield from neighbours.beside_heavy_work(hub, workloads[0], workloads[-1], rounds)


if __name__ == "__main__":
    main()
