"""`cua-hub doctor`."""

import click

from hub.browser.chromium import require_playwright
from hub.doctor.desktop import DESKTOP
from hub.doctor.needs import ENGINE
from hub.doctor.survey import survey


@click.command("doctor")
@click.option("--fix", is_flag=True, help="Install what is lacking, with sudo where that needs it.")
@click.option("--desktop", is_flag=True, help="Also what desktop tasks need, such as LibreOffice.")
def command(fix: bool, desktop: bool) -> None:
    """Say what this machine lacks for rollouts: Chromium, fonts and bubblewrap.

    Exits with 1 if something is still lacking.
    """
    require_playwright()
    lacking = []
    for need, is_met, detail in survey(ENGINE + DESKTOP * desktop, fix=fix):
        click.echo(f"{'ok' if is_met else 'LACKING':<8}{need.name}: {detail}")
        if not is_met:
            lacking.append(need)
            if ways := [f"`{each}`" for each in need.installers if each.can_help()]:
                click.echo(f"{'':<8}It comes from {' or '.join(ways)}")
    if lacking and not fix:
        click.echo(f"`cua-hub doctor{' --desktop' * desktop} --fix` installs what it can.")
    if lacking:
        raise SystemExit(1)
