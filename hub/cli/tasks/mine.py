"""`cua-hub tasks mine`."""

import asyncio
from pathlib import Path
from typing import Any

import click
from rich import progress as bars
from rich.console import Console

from hub.catalog import app_name, load_catalog
from hub.cli.options import as_flags, settings_options
from hub.cli.studying import studying_engine
from hub.cli.tasks._terminal import interruptible, print_table, run_async, say
from hub.errors import BadInput, Conflict, HubError, Unavailable
from hub.pages import write_page


@click.command()
@click.argument("names", metavar="APP...", nargs=-1, required=True)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="mined",
    help="The folder for the tasks and their page.",
)
@click.option("--count", type=click.IntRange(1), default=15, help="The most tasks for each app.")
@click.option("--seed", type=int, default=0, help="The same seed gives the same tasks.")
@click.option("--resume", is_flag=True, help="Keep what the folder has, and go on.")
@click.option("--jobs", type=click.IntRange(1), default=2, help="Apps at a time.")
@click.option("--model", help="A model to reword the instructions, by its name at its server.")
@click.option("--model-url", help="Its server, such as http://127.0.0.1:8000/v1, if not OpenAI's.")
@settings_options("apps", "catalog", "stand_in")
def mine(
    names: tuple[str, ...], out: Path, count: int, seed: int, resume: bool, jobs: int, **served: Any
) -> None:
    """Find tasks in each APP by playing it, and keep those that a replay proves.

    Exits with 1 if no app yields a task.
    """
    model, model_url = served.pop("model"), served.pop("model_url")
    if model_url and not model:
        raise click.UsageError("--model-url is for --model")
    catalog = load_catalog(served["catalog"])
    engine = studying_engine(jobs, hub_flags=tuple(as_flags(**served)))
    from hub.mining import miner
    from hub.mining.rewording import Reworder

    reworder = Reworder(model, model_url) if model else None
    wanted = [app_name(name) for value in names for name in value.split(",")]
    if odd := [name for name in wanted if not name.replace("_", "").isalnum()]:
        raise BadInput(f"{odd[0]!r} is not the name of an app")
    console = Console(stderr=True)
    columns = (bars.TextColumn("{task.description}"), bars.BarColumn(), bars.MofNCompleteColumn())
    bar = bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    apps: list[str] = []

    async def mine_one(app: str, turns: asyncio.Semaphore, whole: bars.TaskID) -> None:
        def tell(doing: str, kept: int) -> None:
            bar.update(line, description=f"{app}: {doing}", completed=kept)
            if doing == "done":
                say(f"{app}: {kept} tasks")

        async with turns:
            line = bar.add_task(app, total=count)
            try:
                await miner.mine(
                    engine,
                    app,
                    out / app,
                    catalog,
                    count=count,
                    seed=seed,
                    tell=tell,
                    reworder=reworder,
                )
            except (Conflict, Unavailable):
                raise
            except HubError as failure:
                miner.note_cause(out / app, str(failure))
                say(f"{app}: {failure}")
            bar.remove_task(line)
            bar.advance(whole)

    async def mine_all() -> None:
        async with engine:
            apps.extend(dict.fromkeys(map((await engine.start()).app, wanted)))
            if not resume and (begun := [app for app in apps if (out / app).exists()]):
                raise Conflict(f"{out / begun[0]} exists: add --resume, or change --out")
            turns, whole = asyncio.Semaphore(jobs), bar.add_task("apps", total=len(apps))
            await asyncio.gather(*(mine_one(app, turns, whole) for app in apps))

    try:
        with interruptible("Stopped. Add --resume to go on."), bar:
            run_async(mine_all())
    finally:
        if found := miner.mined_apps(out):
            page = write_page(out, "mining.html", apps=found)
    own = [each for each in found if each.app in apps]
    print_table(
        ("app", "skills", "tasks", "rejects"),
        [
            [
                each.app,
                *(
                    str(len(n))
                    for n in (each.study.skills if each.study else (), each.tasks, each.rejects)
                ),
            ]
            for each in own
        ],
    )
    for each in (each for each in own if each.cause and each.study):
        say(f"{each.app} has fewer than {count}: {each.cause}")
    click.echo(f"Tasks: {out}\nReport: {page}")
    if not any(each.tasks for each in own):
        raise SystemExit(1)
