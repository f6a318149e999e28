"""`cua-hub tasks audit`."""

from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hub.catalog import load_catalog
from hub.cli.task_options import choosing, chosen_tasks, playing, read_options
from hub.cli.tasks._playing import announced_engine, played_with_bar
from hub.cli.tasks._terminal import interruptible, run_async, say
from hub.errors import BadInput
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome

if TYPE_CHECKING:
    from hub.audit.finding import Auditor, Finding
    from hub.reports.results import Row
    from hub.tasks.engine.engine import Engine


@click.command()
@choosing
@click.option(
    "--from",
    "results",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take each task's solution from the best rollout in this results file.",
)
@click.option(
    "--margin",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.2,
    help="A mutant survives if it scores within this of the solution.",
)
@click.option("--mutants", type=click.IntRange(5), default=20, help="The most for each task.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="audit-report",
    help="The folder for the report and the exclusion list.",
)
@playing
def audit(results: Path | None, margin: float, mutants: int, out: Path, **flags: Any) -> None:
    """Check that the rewards at PATH give nothing for vandalism, spraying or a wrong target.

    Exits with 1 if a task fails or cannot be audited, or if none passes.
    """
    if not 0 <= margin < 1:
        raise click.BadParameter("it must be a number from 0 to under 1", param_hint="--margin")
    options = replace(read_options(flags), screenshots=False)
    from hub.audit.finding import Auditor
    from hub.audit.report import count_findings, write_report
    from hub.audit.trial import Bounds
    from hub.mining.learnt import with_learnt_paths
    from hub.reports.results import kept_rollouts

    findings: list[Finding] = []

    async def audit_all() -> Path:
        catalog = load_catalog(flags["catalog"])
        solved = [task for task in tasks if (kept[task.id] if kept else task.golden or task.oracle)]
        catalog = await with_learnt_paths(catalog, solved, options)
        async with announced_engine(tasks, options, flags["jobs"]) as engine:
            bounds, rig = Bounds(margin=margin, mutants=mutants), await engine.start()
            auditor = Auditor(rig, catalog, bounds, flags["jobs"])
            audited = (
                _of_kept(auditor, tasks, kept) if kept else _of_own(auditor, tasks, engine, out)
            )
            try:
                async for found in audited:
                    findings.append(found)
                    if found.result != "skip" or len(tasks) == 1:
                        say(f"{found.result} {found.task}: {found.reason or _passed(found)}")
            finally:
                page = write_report(findings, margin, out)
        return page

    with interruptible("Stopped. The report has only some tasks."), chosen_tasks(flags) as tasks:
        kept = kept_rollouts(results, [task.id for task in tasks]) if results else None
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot make the folder {out}: {error.strerror}") from None
        page = run_async(audit_all())
    click.echo(count_findings(findings))
    click.echo(f"Report: {page}\nExclusion list: {out / 'exclude.txt'}")
    if {finding.result for finding in findings} - {"skip"} != {"pass"}:
        raise SystemExit(1)


def _passed(finding: "Finding") -> str:
    notes = sum(each.survived for each in finding.tried)
    return f"caught {len(finding.tried) - notes} mutants" + f", and noted {notes}" * bool(notes)


async def _of_own(
    auditor: "Auditor", tasks: list[Task], engine: "Engine", out: Path
) -> AsyncIterator["Finding"]:
    from hub.audit.end_state import EndState
    from hub.audit.finding import Finding
    from hub.audit.solutions import solving_attempts
    from hub.tasks.engine.ledger import Ledger

    ledger = Ledger(tasks, engine.options, {}, report=out)
    plan = [(task, solving_attempts(task)[:1]) for task in tasks]
    async with played_with_bar(engine, plan) as played:
        async for task, label, trace in played:
            if trace.outcome.status != "scored" or trace.trouble:
                found = Finding.of_unsolved(task, trace.outcome)
            else:
                found = await auditor.audit(task, str(label), EndState.of(trace), trace.reward)
            await ledger.keep(trace, label, failed=found.result in ("fail", "error"))
            yield replace(found, trace=trace.folder)


async def _of_kept(
    auditor: "Auditor", tasks: list[Task], kept: dict[str, list[tuple["Row", Path]]]
) -> AsyncIterator["Finding"]:
    from hub.audit.end_state import EndState
    from hub.audit.finding import Finding

    for task in tasks:
        if not kept[task.id] or not kept[task.id][0][0].reward:
            yield Finding(task.id, "skip", "the results have no rewarded rollout with a trace")
            continue
        row, folder = kept[task.id][0]
        try:
            end = EndState.read(folder)
        except BadInput as error:
            yield Finding.of_unsolved(task, Outcome.of_failure(error))
        else:
            # The reward may have been edited since, so what it gave then is no guide.
            found = await auditor.audit(task, f"rollout {row.rollout}", end, None)
            yield replace(found, trace=folder)
