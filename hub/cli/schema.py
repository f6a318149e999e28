"""`cua-hub schema`: the JSON Schema of an app's state."""

import json
from pathlib import Path
from typing import Any

import click

from hub.browser.capture import capture_missing
from hub.bundles.sites import Sites
from hub.cli.options import as_flags, settings_options
from hub.client.connection import blocking_http
from hub.errors import NotFound
from hub.launch import find_hub, launch_hub
from hub.server.validation import site_schema
from hub.settings import Settings


@click.command()
@click.argument("app")
@settings_options("apps", "catalog", "stand_in", "state_dir")
def command(app: str, state_dir: Path, **served: Any) -> None:
    """Print a built-in app's JSON Schema, or one inferred from a mounted app's default.

    Asks the hub that is running on the state folder, unless --apps is given.
    """
    running = None if served["apps"] else find_hub(state_dir)
    if running:
        schema = _ask(*running, app)
    elif (site := Sites(Settings(**served)).get(app)).kind != "mounted":
        schema = site_schema(site, None)
    else:
        # The folder may already hold the default, but only one hub can use it.
        folder = state_dir if state_dir.is_dir() and not find_hub(state_dir) else None
        with launch_hub(*as_flags(**served), state_dir=folder) as hub:
            schema = _ask(hub.url, hub.token, app)
    click.echo(json.dumps(schema, indent=2))


def _ask(url: str, token: str, app: str) -> Any:
    for name, problem in capture_missing(url, token, [app]).items():
        if problem:
            raise NotFound(f"{name} has no default state to infer a schema from: {problem}")
    with blocking_http(url) as http:
        reply = http.get(f"{url}/_hub/apps/{app}/schema", headers={"X-CUA-Admin-Token": token})
    if not reply.is_success:
        raise NotFound(reply.json()["error"])
    return reply.json()
