"""`cua-hub check`: the contract that every app must keep, tried in a real browser."""

import asyncio
import json
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hub.catalog import load_catalog
from hub.cli.options import as_flags, settings_options
from hub.contract.report import write_report
from hub.contract.results import CHECKS, CheckResult, ResultsByApp, as_json, having, summary
from hub.contract.run import Progress, check_apps
from hub.errors import BadInput
from hub.launch import launch_hub

_COLOURS = {"pass": "green", "fail": "bold red", "skip": "yellow"}


@click.command("check")
@click.argument("names", metavar="[APP]...", nargs=-1)
@settings_options("apps", "catalog", "stand_in")
@click.option("--url", help="Check a running hub, or one app on its own server.")
@click.option(
    "--jobs", type=click.IntRange(min=1), default=2, show_default=True, help="Apps at a time."
)
@click.option(
    "--json",
    "json_file",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write the results to this file.",
)
@click.option(
    "--report",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Write an HTML report with screenshots into this folder.",
)
def command(
    names: tuple[str, ...],
    url: str | None,
    jobs: int,
    json_file: Path | None,
    report: Path | None,
    **served: Any,
) -> None:
    """Check in Chromium that apps give rewards that can be trusted.

    With no APP: every bundle under --apps, every app at --url, or else the built-in apps.
    Exits with 1 if a check fails.
    """
    source = click.get_current_context().get_parameter_source
    for name in ("apps", "stand_in"):
        if url and source(name) is click.core.ParameterSource.COMMANDLINE:
            flag = name.replace("_", "-")
            raise click.UsageError(f"--{flag} is for a hub that check starts: leave out --url")
    for folder in filter(None, (report, json_file and json_file.parent)):
        _make_folder(folder)

    with ExitStack() as stack:
        token = os.environ.get("CUA_GYM_ADMIN_TOKEN")
        kinds = None
        if url is None:
            kinds = ["mounted" if served["apps"] else "built_in"]
            kinds += ["stand_in"] if served["stand_in"] else []
            if served["apps"] and not served["stand_in"]:
                # A broken bundle is to fail, and not to be passed over.
                served["stand_in"] = ("none",)
            state_dir = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cua-hub-")))
            hub = stack.enter_context(launch_hub(*as_flags(**served), state_dir=state_dir))
            url, token = hub.url, hub.token
        checking = check_apps(
            url,
            names,
            token=token,
            catalog=load_catalog(map(Path, served["catalog"])),
            kinds=kinds,
            jobs=jobs,
            screenshots=report is not None,
            progress=_show_progress(stack),
        )
        results = asyncio.run(checking)

    console = Console(highlight=False)
    _print_results(console, results)
    try:
        if json_file is not None:
            json_file.write_text(json.dumps(as_json(results), indent=2) + "\n", encoding="utf-8")
        if report is not None:
            console.print(Text(f"Report: {write_report(results, report)}"), soft_wrap=True)
    except OSError as error:
        raise BadInput(f"cannot write {error.filename}: {error.strerror}") from None
    if any(having("fail", outcomes) for outcomes in results.values()):
        raise SystemExit(1)


def _make_folder(folder: Path) -> None:
    """Done first, so that a bad path does not cost a long run."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the folder {folder}: {error.strerror}") from None


def _show_progress(stack: ExitStack) -> Progress:
    console = Console(stderr=True, highlight=False)
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn())
    bar = bars.Progress(*columns, console=console, transient=True, refresh_per_second=2)
    task = bar.add_task("", total=None)
    if console.is_terminal:
        stack.enter_context(bar)

    def finish(name: str, outcomes: dict[str, CheckResult]) -> None:
        bar.advance(task)
        counts = [f"{len(having(r, outcomes))} {r}" for r in ("pass", "fail", "skip")]
        place = f"[{bar.tasks[0].completed:.0f}/{bar.tasks[0].total}]"
        console.print(Text(f"{place} {name}: {', '.join(counts)}"))

    return Progress(lambda names: bar.update(task, total=len(names)), finish)


def _print_results(console: Console, results: ResultsByApp) -> None:
    # Names on two lines keep the table within 80 columns.
    heads = (check.replace("_", "\n") for check in CHECKS)
    table = Table("app", *heads, box=None, padding=(0, 1, 0, 0))
    table.columns[0].overflow = "fold"
    for app, outcomes in results.items():
        table.add_row(Text(app), *(Text(o.result, _COLOURS[o.result]) for o in outcomes.values()))
    console.print(table, "")
    for app, outcomes in results.items():
        # One cause is enough for an app that does not render.
        shown = ["renders"] if outcomes["renders"].result == "fail" else list(outcomes)
        for check in shown:
            if (outcome := outcomes[check]).result != "pass":
                cause = "".join(c if c.isprintable() else " " for c in outcome.detail)
                result = (outcome.result, _COLOURS[outcome.result])
                console.print(Text.assemble(result, f" {app} {check}: {cause}"), soft_wrap=True)
    console.print(summary(results))
