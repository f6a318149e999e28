"""`cua-hub tasks new`."""

from pathlib import Path
from typing import Any

import click

from hub.catalog import app_name, load_catalog
from hub.cli.options import settings_options


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--app", "names", multiple=True, required=True, help="An app that the task uses.")
@settings_options("apps", "catalog", "stand_in", "state_dir")
def new(folder: Path | None, names: tuple[str, ...], state_dir: Path, **served: Any) -> None:
    """Write a task module that passes `verify` and `audit`, to edit into your own.

    FOLDER is by default named after the apps.
    """
    from hub.authoring.starter import AppData, write_starter
    from hub.cli.app_source import open_source
    from hub.incidental import incidental_in

    wanted = list(dict.fromkeys(app_name(name) for value in names for name in value.split(",")))
    if not all(wanted):
        raise click.BadParameter("an app's name is empty", param_hint="--app")
    catalog = load_catalog(served["catalog"])
    with open_source(state_dir, **served) as source:
        defaults = {app: source.default(app) for app in wanted}
    apps = {app: AppData(d, incidental_in(d, app, catalog)) for app, d in defaults.items()}
    write_starter(folder := folder or Path("-".join(wanted)), apps)
    click.echo(f"Wrote {folder / 'task.py'} and its seeds. Edit them, then verify and audit it.")
