"""`python -m benchmarks.rollouts`: docs/performance.md has the figures and the method."""

import asyncio
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks.rollouts.crowd import play_in_a_crowd
from benchmarks.rollouts.hostile import Played, play_hostile
from benchmarks.rollouts.memory import memory_over_time
from benchmarks.rollouts.speed import Contender, Speed, measure, print_speeds, rehearse
from benchmarks.rollouts.walk import differences, walk_three_ways
from benchmarks.rollouts.workload import CLOCK, write_tasks
from hub.launch import launch_hub
from hub.tasks import Engine

COUNT = click.IntRange(min=1)
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
bundles_option = click.option(
    "--apps", "bundles", type=FOLDER, required=True, help="A folder of built bundles."
)
apps_argument = click.argument("apps", nargs=-1, required=True)


@click.group(context_settings={"show_default": True})
def main() -> None:
    """Each command rolls out the APPS that it is given, and prints a Markdown table."""


@main.command()
@bundles_option
@click.option("--release", type=FOLDER, help="A checkout of another release, to compare with.")
@click.option("--playwright", is_flag=True, help="Compare with a plain async Playwright loop.")
@click.option("--browsergym", metavar="PYTHON", help="An interpreter that has browsergym-core.")
@click.option("--browsers", type=COUNT, help="Also measure the engine with this many Chromiums.")
@click.option("--jpeg", is_flag=True, help="Also measure the engine with JPEG screenshots.")
@click.option("--at-once", default=12, type=COUNT)
@click.option("--episodes", default=2, type=COUNT, help="For each of those.")
@click.option("--rounds", default=3, type=COUNT, help="BrowserGym is slow, and plays only one.")
@apps_argument
def speed(
    bundles: Path, at_once: int, episodes: int, rounds: int, apps: tuple[str, ...], **peers: Any
) -> None:
    """Steps a second in scored episodes, memory a rollout, and CPU time by thread."""
    contenders = [Contender("`Engine`", "engine")]
    if count := peers["browsers"]:
        contenders.append(Contender(f"`browsers={count}`", "engine", keywords={"browsers": count}))
    if peers["jpeg"]:
        contenders.append(Contender("`Engine`, JPEG", "engine", keywords={"image": "jpeg"}))
    if release := peers["release"]:
        contenders.append(Contender(release.name, "engine", source=release))
    if peers["playwright"]:
        contenders.append(Contender("Plain Playwright", "playwright"))
    python = peers["browsergym"]
    slow = [Contender("BrowserGym", "browsergym", python=python)] if python else []
    found: dict[str, list[Speed]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        course = asyncio.run(rehearse(bundles, apps, Path(scratch), at_once, episodes))
        for contender in contenders + slow + contenders * (rounds - 1):
            found.setdefault(contender.name, []).append(measure(contender, course))
    print_speeds(found)


@main.command()
@bundles_option
@click.option("--actions", default=30, type=COUNT)
@click.option("--seed", default=1)
@apps_argument
def walk(bundles: Path, actions: int, seed: int, apps: tuple[str, ...]) -> None:
    """Whether random actions end in the same state idle, loaded, paused, warm and fresh."""

    async def run(tasks: Path) -> bool:
        with launch_hub("--apps", bundles, "--stand-in=all") as hub:
            engine = partial(Engine, tasks, url=hub.url, token=hub.token, max_steps=None)
            async with engine(warm=False) as fresh, engine() as warm:
                found = await walk_three_ways(fresh, warm, actions, seed)
        click.echo("| App | The walk changed its state | Differs in |\n|---|---|---|")
        for app, ways in found.items():
            changed = "yes" if ways[0].changed else "no"
            click.echo(f"| {app} | {changed} | {', '.join(differences(ways)[:3])} |")
        return any(map(differences, found.values()))

    with tempfile.TemporaryDirectory() as scratch:
        raise SystemExit(asyncio.run(run(write_tasks(Path(scratch), apps))))


@main.command()
@bundles_option
@click.option("--rollouts", default=256, type=COUNT)
@click.option("--clicks", default=3, type=COUNT)
@apps_argument
def crowd(bundles: Path, rollouts: int, clicks: int, apps: tuple[str, ...]) -> None:
    """Whether rollouts that are all open at once end as each does alone."""

    async def run(tasks: Path) -> bool:
        async with Engine(tasks, apps=bundles, capacity=rollouts, clock=CLOCK, seed=1) as engine:
            found = await play_in_a_crowd(engine, rollouts, clicks)
        click.echo(
            "| Open at once | End as alone | Different rewards | MB in all |\n|---|---|---|---|"
        )
        click.echo(f"| {rollouts} | {found.as_alone} | {found.rewards} | {found.megabytes:,.0f} |")
        return found.as_alone < rollouts

    with tempfile.TemporaryDirectory() as scratch:
        raise SystemExit(asyncio.run(run(write_tasks(Path(scratch), apps))))


@main.command()
@bundles_option
@click.option("--rollouts", default=500, type=COUNT)
@click.option("--every", default=50, type=COUNT)
@apps_argument
def memory(bundles: Path, rollouts: int, every: int, apps: tuple[str, ...]) -> None:
    """Memory over many scored rollouts in a row."""

    async def run(tasks: Path) -> None:
        click.echo("| Rollouts | MB, the engine | With Chromium and the hub |\n|---|---|---|")
        async with Engine(tasks, apps=bundles) as engine:
            async for played, own, whole in memory_over_time(engine, rollouts, every):
                click.echo(f"| {played} | {own:.0f} | {whole:.0f} |")

    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(run(write_tasks(Path(scratch), apps)))


@main.command()
@bundles_option
@click.option("--actions", default=5000, type=COUNT)
@click.option("--seed", default=1, help="Of the first rollout. Each further one has the next.")
@click.option("--at-once", default=3, type=COUNT)
@click.option("--traces", type=Path, help="A folder to keep them in, for `tasks replay`.")
@apps_argument
def hostile(
    bundles: Path, actions: int, seed: int, at_once: int, traces: Path | None, apps: tuple[str, ...]
) -> None:
    """Whether hostile actions give an error or an endless step. If so, the exit code is 1."""
    found: list[Played] = []

    def report(played: Played) -> None:
        found.append(played)
        figures = f"{played.seed} | {played.actions} | {played.slowest_step:.1f}"
        ending = f"{played.outcome.status} | {played.outcome.reason or ''}"
        click.echo(f"| {played.task} | {figures} | {ending} |")

    async def run(tasks: Path) -> None:
        click.echo("| Task | Seed | Actions | Slowest step, s | Status | Reason |")
        click.echo("|---|---|---|---|---|---|")
        keywords: dict[str, Any] = {"capacity": at_once, "traces": traces, "max_steps": None}
        async with Engine(tasks, apps=bundles, hub_flags=("--stand-in=all",), **keywords) as engine:
            await play_hostile(engine, actions, seed, report)

    with tempfile.TemporaryDirectory() as scratch:
        write_tasks(Path(scratch), apps[::3], tabs=2)
        asyncio.run(run(write_tasks(Path(scratch), apps)))
    unsound = sum(not played.is_sound for played in found)
    given = sum(played.actions for played in found)
    click.echo(f"\n{given} actions in {len(found)} rollouts, of which {unsound} went wrong.")
    raise SystemExit(bool(unsound))


if __name__ == "__main__":
    main()
