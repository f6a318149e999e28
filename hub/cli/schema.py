"""`cua-hub schema`: the JSON Schema of an app's state."""

import json
from pathlib import Path
from typing import Any

import click

from hub.bundles.sites import Sites
from hub.cli.app_source import open_source
from hub.cli.options import settings_options
from hub.launch import find_hub
from hub.server.validation import site_schema
from hub.settings import Settings


@click.command()
@click.argument("app")
@settings_options("apps", "catalog", "stand_in", "state_dir")
def command(app: str, state_dir: Path, **served: Any) -> None:
    """Print the JSON Schema that an app ships, or one inferred from its default.

    Asks the hub that is running on the state folder, unless --apps is given.
    """
    running = not served["apps"] and find_hub(state_dir)
    if not running and (site := Sites(Settings(**served)).get(app)).kind != "mounted":
        schema = site_schema(site, None)
    else:
        with open_source(state_dir, **served) as source:
            schema = source.schema(app)
    click.echo(json.dumps(schema, indent=2))
