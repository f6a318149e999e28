"""What playing an app gives a task's author: `new`, `describe`, learnt paths and proofs."""

import json
from pathlib import Path

import pytest

from tests.mining.test_mining import SAMPLE
from tests.tasks.kit import read_rows, write_files

pytestmark = pytest.mark.slow

PATCHED = """
from hub.tasks import Variant

APPS = ["chores"]

def variants():
    return {"train": [Variant(name="v", instruction="Finish sweeping.")]}

def setup(variant, sessions):
    sessions["chores"].set(SEED)

def golden(variant, sessions):
    sessions["chores"].patch([{"op": "replace", "path": "/chores/2/done", "value": True}])

def evaluate(variant, sessions):
    return sessions["chores"].changes().edited("chores[id=c3].done", to=True)
"""
AGENT = """
from hub.browser.targets import visible_controls

async def play(rollout):
    for name, place in (("Wash the blinds", 0), ("Mark done", 2)):
        if place:
            await rollout.step({"type": "key", "text": "alt+Left"})
        await rollout.open()
        controls = await visible_controls(rollout.screen.desktop)
        found = [each for each in controls if each.name == name]
        left, top, *_ = found[place].box
        await rollout.step({"type": "click", "x": left + 4, "y": top + 4})

"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seed = json.loads((SAMPLE / "chores/mined.json").read_text())["start"]["seed"]
    write_files(tmp_path, {"sweep/task.py": f"{PATCHED}SEED = {seed!r}", "sweeper.py": AGENT})


def test_describe_prints_what_actions_write(cli):
    text = " ".join(cli("describe", "chores").split())
    assert "Mark done: set chores[*].done" in text
    assert "chores[*].touched" in text.partition("Incidental")[2]


@pytest.mark.parametrize("apps", ["chores", "drive,chores"])
@pytest.mark.timeout(900)
def test_a_new_task_is_solved_through_the_interface(cli, apps):
    cli("tasks", "new", "made", "--app", apps)
    assert "only a patch" not in cli("tasks", "verify", "made")
    assert "1 passed" in cli("tasks", "audit", "made", "--mutants", 5)
    assert "is in use" in cli("tasks", "new", "made", "--app", apps, code=1)


def test_a_recording_is_a_proof_and_makes_a_task_with_variants(cli):
    assert "only a patch" in cli("tasks", "verify", "sweep")
    cli("tasks", "run", "sweep", "--agent", "sweeper.py:play", "--side-effects", "zero")
    # The golden patch writes no time, and opens nothing.
    assert [row["reward"] for row in read_rows(Path("results.jsonl"))] == [1]
    assert "only a patch" not in cli("tasks", "verify", "sweep", "--from", "results.jsonl")

    cli("tasks", "new", "made", "--from", "results.jsonl", "--variants", 3)
    assert "3 passed" in cli("tasks", "verify", "made")
    assert "Click “Mark done” for “Sweep the path”." in Path("made/task.py").read_text()

    module = Path("sweep/task.py")
    module.write_text(module.read_text().replace("c3]", "c4]").replace("/2/", "/3/"))
    assert "scored 1 when" in cli("tasks", "verify", "sweep", "--from", "results.jsonl", code=1)
