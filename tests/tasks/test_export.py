"""What `tasks export` writes solves its task again, when it is played as a model's replies."""

import asyncio
import json

import pytest
from click.testing import CliRunner

from hub.cli import main
from hub.tasks import Engine
from hub.tasks.engine.conversation import Turn


def tasks(*words):
    result = CliRunner().invoke(main, ["tasks", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


async def play(path, example):
    """The reward, and the notes that a model would get after each reply."""
    async with Engine(path) as engine:
        [rollout] = await engine.group(example["task"])
        async with rollout:
            notes = []
            for message in example["messages"][2::2]:
                seen = await rollout.step(message["content"][0]["text"], dialect=example["dialect"])
                notes.append(Turn.of(seen).note)
            return (await rollout.finish()).reward, notes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "task", "dialect"),
    [
        ("builtin:examples", "mail-boards-new-budget", "qwen-xml"),
        ("builtin:latent", "test/001/drag_egocentric", "latent"),
        ("builtin:latent", "test/001/rotation_inner", "ui-tars"),
    ],
)
def test_an_oracles_replies_solve_the_task(tmp_path, path, task, dialect):
    results, out = tmp_path / "results.jsonl", tmp_path / "data"
    tasks("run", path, "--id", task, "--agent", "oracle", "--time", "stepped", "--out", results)
    tasks("export", results, "--dialect", dialect, "--out", out)
    example = json.loads((out / "data.jsonl").read_text())
    reward, notes = asyncio.run(play(path, example))
    # A reply after the task has ended itself would be refused.
    assert (reward, "refused" in notes[-1]) == (1, False)
    assert notes[:-1] == [user["content"][0].get("text", "") for user in example["messages"][3::2]]
