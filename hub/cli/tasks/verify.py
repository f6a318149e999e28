"""`cua-hub tasks verify`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from hub.cli.task_options import choosing, chosen_tasks, playing, read_options
from hub.cli.tasks._playing import announced_engine, played_with_bar
from hub.cli.tasks._terminal import interruptible, run_async, say
from hub.errors import BadInput

_SOLVERS = {
    "interface": "solved through the interface",
    "patch": "solved by only a patch",
    None: "not solved at all",
}


@click.command()
@choosing
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="verify-report",
    help="The folder for the report and the exclusion list.",
)
@click.option(
    "--from",
    "results",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Replay each task's best recording in this results file, as proof that it can be solved.",
)
@playing
def verify(out: Path, results: Path | None, **flags: Any) -> None:
    """Check that each task at PATH renders, keeps its seed and rewards only its solution.

    Exits with 1 if a task fails, or if none passes.
    """
    options = read_options(flags)
    from hub.agents.verdicts import Verdict, count_verdicts, write_report, write_verify_page
    from hub.agents.verification import attempts_of, verdicts_of
    from hub.authoring.proofs import replayed_checks
    from hub.tasks.engine.ledger import Ledger

    verdicts: list[Verdict] = []

    async def verify_all() -> Path:
        replayed = await replayed_checks(results, tasks, options) if results else {}
        plan = [(task, attempts_of(task)) for task in tasks]
        async with (
            announced_engine(tasks, options, flags["jobs"]) as engine,
            played_with_bar(engine, plan) as played,
        ):
            try:
                async for own in verdicts_of(played, Ledger(tasks, options, {}, report=out)):
                    verdicts.append(verdict := own.with_check(replayed.get(own.task)))
                    if verdict.result != "skip":
                        reason = f": {verdict.reason}" if verdict.reason else ""
                        say(f"{verdict.result} {verdict.task}{reason}")
            finally:
                write_report(verdicts, out)
                page = write_verify_page(verdicts, out)
        return page

    with interruptible("Stopped. The report has only some tasks."), chosen_tasks(flags) as tasks:
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot make the folder {out}: {error.strerror}") from None
        page = run_async(verify_all())
    click.echo(count_verdicts(verdicts))
    solvers = Counter[str | None](
        verdict.solved_by for verdict in verdicts if verdict.result == "pass"
    )
    told = (f"{solvers[how]} {words}" for how, words in _SOLVERS.items() if solvers[how])
    if solvers:
        click.echo(f"Of those that passed: {', '.join(told)}")
    click.echo(f"Report: {page}\nExclusion list: {out / 'exclude.txt'}")
    if {verdict.result for verdict in verdicts} - {"skip"} != {"pass"}:
        raise SystemExit(1)
