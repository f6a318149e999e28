"""`cua-hub env`: the variables that fill the CUA-Gym dataset's placeholders."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

import click

from hub.bundles.sites import Sites
from hub.cli.options import settings_options
from hub.errors import BadInput
from hub.launch import find_hub
from hub.settings import Settings

# Values are pasted into Python strings and shell files, so quotes, braces and spaces stay out.
_URL = re.compile(r"https?://[\w.:@\[\]%~-]+(/[\w.:@%~+=,/-]*)?", re.IGNORECASE)


@click.command()
@click.option(
    "--url",
    envvar="CUA_HUB_PUBLIC_URL",
    help="The hub's URL as tasks reach it, or an episode's. By default, that of the hub running "
    "on the state folder, else http://127.0.0.1:8700.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["env", "export", "json"]),
    default="env",
    show_default=True,
    help="NAME=value lines, shell commands, or one JSON object.",
)
@settings_options("apps", "catalog", "state_dir")
def command(url: str | None, style: str, **options: Any) -> None:
    """Print CUA_GYM_<APP>_URL and _HOST for every app."""
    settings = Settings(**options)
    if not (url := (url or "").strip()):
        running = find_hub(settings.state_dir)
        url = running[0] if running else f"http://{settings.host}:{settings.port}"
    url = url.rstrip("/")
    if not _URL.fullmatch(url):
        raise BadInput(f"the URL is {url!r}: write it like https://example.org/hub, with no query")

    variables = dict(_variables(url, Sites(settings)))
    if style == "json":
        click.echo(json.dumps(variables, indent=2))
        return
    for name, value in variables.items():
        click.echo(f"{name}={value}" if style == "env" else f"export {name}={shlex.quote(value)}")


def _variables(url: str, sites: Sites) -> Iterator[tuple[str, str]]:
    for site in sorted(sites.all(), key=lambda site: site.name):
        for name in (site.name, *site.app.aliases):
            if not re.fullmatch(r"[\w-]+", name + site.name, re.ASCII):
                click.echo(f"Left out {name!r}: it cannot be part of a variable's name", err=True)
                continue
            stem = "CUA_GYM_" + name.upper().replace("-", "_")
            yield f"{stem}_URL", f"{url}/{site.name}"
            # Left unset, the dataset's script would derive this one without the prefix.
            yield f"{stem}_HOST", f"{url.partition('://')[2]}/{site.name}"
    yield "CUA_GYM_MOCK_APP_URL_TEMPLATE", url + "/{mock_name}"
