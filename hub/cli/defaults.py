"""`cua-hub defaults`: the states that apps have when nobody has seeded them."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from hub.browser.playwright.capture import capture_missing
from hub.cli.options import as_flags, settings_options
from hub.launch import find_hub, launch_hub


@click.group("defaults")
def command() -> None:
    """The states that apps have when nobody has seeded them."""


@command.command()
@click.argument("names", metavar="[APP]...", nargs=-1)
@settings_options("apps", "catalog", "stand_in", "state_dir")
@click.option("--url", help="Use the hub at this URL, not the one on the state folder.")
def capture(names: tuple[str, ...], url: str | None, state_dir: Path, **served: Any) -> None:
    """Load each bundle that has no default once in Chromium, and keep what it saves.

    Works through the hub that is running on the state folder, else one that it starts there.
    Exits with 1 if an APP that was named is left with no default. Some apps save nothing.
    """
    with ExitStack() as stack:
        running = find_hub(state_dir)
        if url is not None:
            token = os.environ.get("CUA_GYM_ADMIN_TOKEN")
            if running and running[0] == url.rstrip("/"):
                token = token or running[1]
        elif running:
            url, token = running
        else:
            hub = stack.enter_context(launch_hub(*as_flags(**served), state_dir=state_dir))
            url, token = hub.url, hub.token
        problems = capture_missing(url, token, names or None, progress=_show)
    missed = sum(problem is not None for problem in problems.values())
    if problems:
        click.echo(f"{len(problems) - missed} captured, {missed} left with no default")
    else:
        click.echo("No default is missing")
    if missed and names:
        raise SystemExit(1)


def _show(app: str, problem: str | None) -> None:
    click.echo(f"{app}: captured" if problem is None else f"{app}: no default: {problem}")
