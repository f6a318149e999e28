"""`cua-hub tasks export`."""

import json
import shutil
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hub.cli.tasks._terminal import say
from hub.errors import BadInput, Conflict, HubError
from hub.reports.results import ResultsFile, Row, read_rows, trace_folder
from hub.tasks.engine.dialects import DIALECTS
from hub.tasks.engine.traces.trace import TraceFile, read_trace


@click.command()
@click.argument("results", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--dialect", type=click.Choice(DIALECTS), required=True, help="How to write actions.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="training-data",
    help="A new folder, for data.jsonl and the images.",
)
@click.option(
    "--min-reward", type=click.FloatRange(0, 1), default=1.0, help="The least reward to export."
)
@click.option(
    "--history",
    type=click.IntRange(1),
    help="Write an example for each step, with only this many of the latest screenshots.",
)
@click.option("--pointing", is_flag=True, help="Write each click as an example of pointing.")
def export(
    results: Path, dialect: str, out: Path, min_reward: float, history: int | None, pointing: bool
) -> None:
    """Write the successful rollouts in RESULTS as conversations to train on.

    Exits with 1 if none could be written.
    """
    from hub.agents.models.examples import examples_of
    from hub.agents.models.pointing import pointing_examples

    if pointing and history:
        raise click.UsageError("an example of pointing has one screenshot: leave out --history")

    def examples(trace: TraceFile) -> list[dict[str, Any]]:
        if pointing:
            return pointing_examples(trace, dialect)
        return examples_of(trace, dialect, history)

    rows = [
        row
        for row in sorted(read_rows(results), key=lambda row: (row.task, row.rollout))
        if row.status == "scored" and round(row.reward or 0, 9) >= min_reward
    ]
    if not rows:
        raise BadInput(f"no rollout in {results} has a reward of {min_reward:g} or more")
    if out.exists() and any(out.iterdir()):
        raise Conflict(f"{out} is not empty: remove it, or change --out")
    left_out: Counter[str] = Counter()
    try:
        for row in rows:
            try:
                _write(row, ResultsFile(results).traces, out, examples)
            except HubError as error:
                left_out[str(error)] += 1
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or out}: {error.strerror}") from None
    for reason, count in left_out.most_common(5):
        say(f"{count} left out: {reason}")
    if left_out.total() == len(rows):
        raise SystemExit(1)
    click.echo(f"{len(rows) - left_out.total()} of {len(rows)} rollouts: {out / 'data.jsonl'}")


def _write(
    row: Row, traces: Path, out: Path, examples_in: Callable[[TraceFile], list[dict[str, Any]]]
) -> None:
    place = trace_folder(row.task, row.rollout)
    if not (traces / place / "trace.json").exists():
        raise BadInput(f"its trace is not in {traces}")
    examples = examples_in(read_trace(traces / place))
    names = {Path(name).name for example in examples for name in example["images"]}
    if not all((traces / place / name).is_file() for name in names):
        raise BadInput("a screenshot of its trace is missing")
    images = "images" / place
    (out / images).mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.copyfile(traces / place / name, out / images / name)
    with (out / "data.jsonl").open("a", encoding="utf-8") as file:
        for example in examples:
            facts: dict[str, Any] = {"task": row.task, "rollout": row.rollout, "reward": row.reward}
            facts["images"] = [(images / name).as_posix() for name in example["images"]]
            file.write(json.dumps(example | facts) + "\n")
