"""`cua-hub serve`: run the hub."""

import os
import signal
import threading
from collections import Counter
from contextlib import suppress
from typing import Any

import click

from hub.cli.options import settings_options
from hub.errors import Unavailable
from hub.launch import forget_hub, record_hub
from hub.server.process.running import run
from hub.server.process.workers import shared_folder
from hub.server.services import Services
from hub.settings import Settings

_NAMES_SHOWN = 8


@click.command()
@settings_options()
@click.option("--until-stdin-closes", is_flag=True, hidden=True)
def command(until_stdin_closes: bool, **options: Any) -> None:
    """Serve every app and its state API. Each flag is also a CUA_HUB_* variable."""
    settings, pid = Settings(**options), os.getpid()

    async def started(hub: Services, url: str) -> None:
        if not _is_first_worker():
            return
        greeting = await _greeting(hub, (settings.public_url or url).rstrip("/"))
        try:
            record_hub(settings.state_dir, url, hub.token, pid)
        except OSError as error:
            # With --store the folder holds nothing else, and may well be read-only.
            if settings.store is None:
                cause = f"cannot write to {settings.state_dir}: {error.strerror}"
                raise Unavailable(cause) from None
        click.echo(greeting)

    if until_stdin_closes:
        threading.Thread(target=_follow_launcher, daemon=True).start()
    try:
        run(settings, started)
    finally:
        forget_hub(settings.state_dir, pid)


def _is_first_worker() -> bool:
    if (folder := shared_folder()) is None:
        return True
    with suppress(FileExistsError):
        (folder / "greeted").mkdir()
        return True
    return False


async def _greeting(hub: Services, url: str) -> str:
    sites = hub.sites.all()
    kinds = Counter(site.kind for site in sites)
    lines = [
        f"cua-hub is serving at {url}/",
        f"Apps: {kinds['mounted']} mounted, {kinds['built_in']} built in, "
        f"{kinds['stand_in']} stand-ins, {kinds['missing']} with the state API only",
    ]
    if hub.ports:
        lines.append(f"App ports: {min(hub.ports)} to {max(hub.ports)}")
    unrun = [site.name for site in hub.sites.with_logic if site.kind == "mounted"]
    if unrun and not hub.settings.allow_logic:
        lines.append(f"Not running the logic.py of {', '.join(unrun)}: that takes --allow-logic")
    if lacking := [site.name for site in sites if site.bundle and not await hub.has_default(site)]:
        more = len(lacking) - _NAMES_SHOWN
        names = ", ".join(lacking[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
        lines.append(f"No default state yet for {names}: run `cua-hub defaults capture`")
    # A token that the operator chose, or that other hubs share, stays out of captured output.
    is_own_token = not (hub.settings.admin_token or hub.settings.store)
    lines.append(f"Dashboard: {url}/_hub/" + (f"?token={hub.token}" if is_own_token else ""))
    return "\n".join(lines)


def _follow_launcher() -> None:
    """The launching process holds the other end, so the hub does not outlive it."""
    while os.read(0, 1024):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
