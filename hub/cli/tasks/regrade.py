"""`cua-hub tasks regrade`."""

import asyncio
import json
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
import msgspec

from hub.cli.options import settings_options
from hub.cli.task_options import hosting, read_options
from hub.cli.tasks._figures import print_figures
from hub.cli.tasks._playing import announced_engine
from hub.cli.tasks._terminal import interruptible, run_async, say
from hub.errors import BadInput
from hub.reports import summary
from hub.reports.results import ResultsFile, Row, open_results, read_rows, trace_folder
from hub.tasks.engine.traces.folders import TraceFolder
from hub.tasks.engine.traces.trace import lasting_path, read_trace
from hub.tasks.fingerprints import fingerprints_of
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.selection import Selection
from hub.tasks.formats.task import Task
from hub.tasks.rig import Rig
from hub.textfile import read_text


@click.command()
@click.argument("results", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--tasks", "paths", multiple=True, help="Where the tasks are, if they have moved since the run."
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The new results file. By default it is beside the old, and ends in .regraded.jsonl.",
)
@click.option("--overwrite", is_flag=True, help="Replace the results of an earlier regrade.")
@click.option("--jobs", type=click.IntRange(1), default=2, help="Rewards at a time.")
@settings_options("catalog")
@hosting
def regrade(
    results: Path,
    paths: tuple[str, ...],
    out: Path | None,
    overwrite: bool,
    jobs: int,
    **flags: Any,
) -> None:
    """Score the end states that RESULTS kept again, with no browser or model.

    RESULTS is left as it is. Exits with 1 if a rollout that had a reward now has none.
    """
    options = read_options(flags)
    from hub.audit import regrading

    old, rows = ResultsFile(results), read_rows(results)
    out = out or results.with_name(f"{results.name.removesuffix('.jsonl')}.regraded.jsonl")
    if ResultsFile(out).traces.resolve() == old.traces.resolve():
        raise click.UsageError("--out would replace RESULTS: name another file")
    if out.is_file() and out.stat().st_size and not overwrite:
        raise BadInput(f"{out} has results: add --overwrite, or change --out")
    if not rows:
        raise BadInput(f"{results} has no rollouts")
    settings, sources = _settings(old), list(map(Path, paths or _sources(old, rows)))
    changed: list[Row] = []

    async def work(rig: Rig) -> None:
        for row in waiting:
            outcome, trace = await regrading.regrade(
                rig,
                by_id.get(row.task),
                row,
                old.traces / trace_folder(row.task, row.rollout),
                zero_side_effects=settings.get("side-effects") == "zero",
            )
            if trace:
                trace.setup.path, *trace.setup.also = (lasting_path(str(p)) for p in sources)
                kept.keep(trace, row.rollout)
            new.add(now := msgspec.structs.replace(row, **outcome.as_json()))
            if now.reward != row.reward:
                changed.append(now)
                say(f"{row.task} #{row.rollout}: {_shown(row)} → {_shown(now)}")

    async def work_together() -> None:
        async with announced_engine(tasks, options, jobs) as engine:
            rig = await engine.start()
            new.start(settings, (), fingerprints_of(tasks, {}, options.judge))
            # Each trace links back to this page.
            summary.write_run_page([], tasks, new.traces, settings.get("agent"))
            await asyncio.gather(*(work(rig) for _ in range(jobs)))

    with (
        interruptible("Stopped. The new results have only some rollouts."),
        open_tasks(sources, Selection(), flags["catalog"], options.isolation) as found,
        nullcontext(_played(found, rows, sources[0])) as tasks,
        open_results(out, "overwrite", settings) as new,
    ):
        by_id, waiting = {task.id: task for task in tasks}, iter(rows)
        kept = TraceFolder(new.traces, "all", index="index.html")
        run_async(work_together())
        print_figures(new.rows, tasks)
        page = summary.write_run_page(new.rows, tasks, new.traces, settings.get("agent"))
    click.echo(f"{len(changed)} of {len(rows)} rewards changed.\nResults: {out}\nTraces: {page}")
    if any(row.reward is None for row in changed):
        raise SystemExit(1)


def _played(tasks: list[Task], rows: list[Row], source: Path) -> list[Task]:
    ids = {row.task for row in rows}
    if not (played := [task for task in tasks if task.id in ids]):
        raise BadInput(f"{source} has none of the run's tasks, such as {rows[0].task}")
    return played


def _settings(results: ResultsFile) -> dict[str, Any]:
    path = results.traces / "run.json"
    if not path.exists():
        raise BadInput(f"{path} does not exist: regrading needs the run's traces beside its rows")
    try:
        record = dict(json.loads(read_text(path)))
    except (ValueError, TypeError) as error:
        raise BadInput(f"{path} is damaged: {error}") from None
    # The fingerprints are those of the tasks before their rewards were fixed.
    return {name: value for name, value in record.items() if name != "fingerprints"}


def _sources(results: ResultsFile, rows: list[Row]) -> list[str]:
    folders = (results.traces / trace_folder(row.task, row.rollout) for row in rows)
    if (folder := next(filter(Path.is_dir, folders), None)) is None:
        raise BadInput(f"{results.traces} has no traces, so there are no end states to score")
    if not (setup := read_trace(folder).setup).path:
        raise BadInput(f"{folder} does not say where its task is: add --tasks PATH")
    return [setup.path, *setup.also]


def _shown(row: Row) -> str:
    return f"{row.status} ({row.reason})" if row.reward is None else f"{row.reward:g}"
