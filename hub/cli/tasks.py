"""`cua-hub tasks`: list, run and verify tasks."""

import io
import json
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hub.cli.task_options import choosing, chosen_tasks, playing, read_options
from hub.errors import BadInput
from hub.tasks.model import Skip, Task
from hub.tasks.rig import Options, Rig, open_rig

if TYPE_CHECKING:
    from hub.tasks.runner import Plan, Played

_INTERRUPTED = 130


@click.group("tasks", context_settings={"show_default": True})
def command() -> None:
    """List, run and verify tasks. PATH is a task's folder, a folder of them, or a .tar.zst."""
    # A task's own text may have characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


@command.command("list")
@choosing
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each task.")
def list_tasks(as_json: bool, **flags: Any) -> None:
    """Show the tasks at PATH, and why any of them cannot run."""
    with chosen_tasks(flags) as tasks:
        entries = [_entry(task) for task in tasks]
    for entry in entries:
        note = f"{entry['status']}: {entry['reason']}" if entry["reason"] else entry["instruction"]
        cells = (entry["id"], ",".join(entry["apps"]), entry["difficulty"], note)
        click.echo(json.dumps(entry) if as_json else "\t".join(map(_cell, cells)))
    counts = Counter(entry["status"] for entry in entries)
    _say(f"{counts['ready']} ready, {counts['skipped']} skipped, {counts['error']} malformed")


@command.command()
@choosing
@click.option("--agent", required=True, help="noop, golden, oracle, human or MODULE:CALLABLE.")
@click.option("--rollouts", type=click.IntRange(1), default=1, help="Rollouts of each task.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="results.jsonl",
    help="The results file. Traces go into a folder beside it.",
)
@click.option("--resume", is_flag=True, help="Play only the rollouts that have no reward yet.")
@click.option("--overwrite", is_flag=True, help="Replace the results of an earlier run.")
@playing
def run(agent: str, rollouts: int, out: Path, resume: bool, overwrite: bool, **flags: Any) -> None:
    """Play the tasks at PATH with an agent, and write a row and a trace for each rollout.

    Exits with 1 if there were errors and no rollout got a reward.
    """
    if resume and overwrite:
        raise click.UsageError("--resume keeps the results that --overwrite replaces: give one")
    options = read_options(flags, headless=agent != "human")
    from hub.tasks import reports
    from hub.tasks.agents import load_agent
    from hub.tasks.results import Row, open_results
    from hub.tasks.runner import Attempt

    player = load_agent(agent)
    settings = {"agent": agent} | {name: flags[name] for name in ("timezone", "clock", "seed")}
    with (
        _interruptible("Stopped. Add --resume to play the rest."),
        chosen_tasks(flags) as tasks,
        open_results(
            out, "resume" if resume else "overwrite" if overwrite else "new", settings
        ) as results,
        _rig(options, tasks) as rig,
    ):
        results.start(settings, {(task.id, n) for task in tasks for n in range(rollouts)})
        done = {(row.task, row.rollout) for row in results.rows}
        attempts = [Attempt(number, agent, player) for number in range(rollouts)]
        plan = [(task, [a for a in attempts if (task.id, a.label) not in done]) for task in tasks]
        jobs = flags["jobs"] if options.headless else 1
        try:
            with _played(rig, plan, jobs, results.traces) as played:
                for task, label, trace in played:
                    row = Row(task.id, int(label), **vars(trace.outcome))
                    results.add(row)
                    if row.reason and row.status != "skipped":
                        _say(f"{row.status} {task.id} #{label}: {row.reason}")
        finally:
            _print_table(reports.SUMMARY_HEADS, reports.summary_by_app(results.rows, tasks))
            skips = Counter(row.reason for row in results.rows if row.status == "skipped")
            for reason, count in skips.most_common(5):
                click.echo(f"{count} skipped: {_one_line(reason or '')}")
            page = reports.write_run_page(results.rows, tasks, results.traces)
            click.echo(f"Results: {out}\nTraces: {page}")
    if {row.status for row in results.rows} - {"skipped"} == {"error"}:
        raise SystemExit(1)


@command.command()
@choosing
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="verify-report",
    help="The folder for the report and the exclusion list.",
)
@playing
def verify(out: Path, **flags: Any) -> None:
    """Check that each task at PATH renders, keeps its seed and rewards only its solution.

    Exits with 1 if a task fails, or if none passes.
    """
    options = read_options(flags)
    from hub.tasks import reports
    from hub.tasks.verify import Verdict, attempts_of, verdicts_of, write_report

    verdicts: list[Verdict] = []
    with _interruptible("Stopped. The report has only some tasks."), chosen_tasks(flags) as tasks:
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot make the folder {out}: {error.strerror}") from None
        plan = [(task, attempts_of(task)) for task in tasks]
        with (
            _rig(options, tasks) as rig,
            _played(rig, plan, flags["jobs"], out / "traces") as played,
        ):
            try:
                for verdict in verdicts_of(played):
                    verdicts.append(verdict)
                    if verdict.result != "skip":
                        reason = f": {verdict.reason}" if verdict.reason else ""
                        _say(f"{verdict.result} {verdict.task}{reason}")
            finally:
                write_report(verdicts, out)
                page = reports.write_verify_page(verdicts, out)
    click.echo(reports.count_verdicts(verdicts))
    click.echo(f"Report: {page}\nExclusion list: {out / 'exclude.txt'}")
    if {verdict.result for verdict in verdicts} - {"skip"} != {"pass"}:
        raise SystemExit(1)


@contextmanager
def _rig(options: Options, tasks: list[Task]) -> Iterator[Rig]:
    with open_rig(options, tasks) as rig:
        _say(str(rig.isolation))
        for app in sorted({app for task in tasks if not task.problem for app in task.apps}):
            if rig.kind(app) == "stand_in":
                _say(f"{app} is served by a built-in stand-in, which looks different.")
        yield rig


@contextmanager
def _played(rig: Rig, plan: "Plan", jobs: int, traces: Path) -> Iterator[Iterator["Played"]]:
    """The attempts as they end, under a progress bar."""
    from hub.tasks.runner import play

    console = Console(stderr=True)
    columns = (
        *(bars.BarColumn(), bars.MofNCompleteColumn()),
        *(bars.TimeElapsedColumn(), bars.TimeRemainingColumn()),
    )
    hidden = not (console.is_terminal and rig.options.headless)
    bar = bars.Progress(*columns, console=console, transient=True, disable=hidden)
    total = sum(len(attempts) for _, attempts in plan)
    with bar, closing(play(rig, plan, jobs=jobs, traces=traces)) as played:
        yield iter(bar.track(played, total=total))


@contextmanager
def _interruptible(advice: str) -> Iterator[None]:
    """A scheduler's SIGTERM tidies up as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        _say(advice)
        raise SystemExit(_INTERRUPTED) from None
    finally:
        signal.signal(signal.SIGTERM, before)


def _entry(task: Task) -> dict[str, Any]:
    status = "skipped" if isinstance(task.problem, Skip) else "error" if task.problem else "ready"
    return {
        **{name: getattr(task, name) for name in ("id", "kind", "apps", "difficulty", "split")},
        "instruction": task.instruction,
        "status": status,
        "reason": task.problem and str(task.problem),
    }


def _one_line(text: str) -> str:
    """A task's own text must not steer the terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _cell(text: str | None) -> str:
    return _one_line(text or "") or "-"


def _say(text: str) -> None:
    # Unlike click.echo, this goes through the progress bar's redirection.
    print(_one_line(text), file=sys.stderr, flush=True)


def _print_table(heads: tuple[str, ...], lines: list[list[str]]) -> None:
    table = Table(*heads, box=None, padding=(0, 2, 0, 0))
    for column in table.columns[1:]:
        column.justify = "right"
    for line in lines:
        table.add_row(*(Text(_cell(text)) for text in line))
    Console(highlight=False).print(table)
