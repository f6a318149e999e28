"""`cua-hub tasks new`."""

from pathlib import Path
from typing import Any

import click

from hub.catalog import app_name, load_catalog
from hub.cli.options import settings_options
from hub.cli.studying import announcing, studying_engine
from hub.cli.tasks._terminal import interruptible, run_async


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--app", "names", multiple=True, help="An app that the task uses.")
@click.option(
    "--from",
    "results",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Make it from the last recording in this results file.",
)
@click.option("--variants", type=click.IntRange(1), default=5, help="The most, with --from.")
@settings_options("apps", "catalog", "stand_in", "state_dir")
def new(
    folder: Path | None,
    names: tuple[str, ...],
    results: Path | None,
    variants: int,
    state_dir: Path,
    **served: Any,
) -> None:
    """Write a task module that was really played, to edit into your own.

    FOLDER is by default named after the apps.
    """
    from hub.authoring import recording, starter
    from hub.cli.app_source import open_source
    from hub.mining.study import study_of

    if bool(names) == bool(results):
        raise click.UsageError("give either --app or --from")
    wanted = list(dict.fromkeys(app_name(name) for value in names for name in value.split(",")))
    if not all(wanted):
        raise click.BadParameter("an app's name is empty", param_hint="--app")
    catalog = load_catalog(served["catalog"])
    trace = recording.last_recording(results) if results else None
    start = recording.start_of(trace) if trace else None
    starter.require_unused(target := folder or Path(start.app if start else "-".join(wanted)))

    async def write(url: str, token: str) -> None:
        timezone = start.timezone if start else "UTC"
        async with studying_engine(url=url, token=token, timezone=timezone) as engine:
            if trace:
                study, tasks = await recording.tasks_from(engine, trace, catalog, variants)
                samples = [starter.Sample.of(study.start.app, task) for task in tasks]
                starter.write_starter(target, [study], samples)
                return
            studies = [await study_of(engine, app, catalog, tell=announcing(app)) for app in wanted]
            starter.write_starter(target, studies, [starter.first_sample(studies)])

    with interruptible("Stopped."), open_source(state_dir, **served) as source:
        run_async(write(source.url, source.token))
    click.echo(f"Wrote {target / 'task.py'} and its seeds. Edit them, then verify and audit it.")
