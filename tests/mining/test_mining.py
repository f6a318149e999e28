"""`tasks mine`, and what takes its tasks."""

import json
import shutil
from pathlib import Path

import pytest

from tests.tasks.kit import read_rows
from tests.tasks.model_server import completion, model_server

SAMPLE = Path(__file__).with_name("samples") / "mined-1"


def tasks_in(out, app="chores"):
    return [json.loads(line) for line in (out / app / "tasks.jsonl").read_text().splitlines()]


def test_stored_tasks_are_solved_by_their_actions_and_give_pointing_examples(cli, tmp_path):
    results, data = tmp_path / "results.jsonl", tmp_path / "data"
    cli("tasks", "run", SAMPLE, "--agent", "oracle", "--out", results)
    assert [row["reward"] for row in read_rows(results)] == [1, 1]
    cli("tasks", "export", results, "--dialect", "qwen", "--pointing", "--out", data, served=False)
    examples = [json.loads(line) for line in (data / "data.jsonl").read_text().splitlines()]
    # Each row has a "Mark done", so that name points at none of them.
    assert {example["role"] for example in examples} == {"link", "button"}
    assert {example["name"] for example in examples if example["role"] == "button"} == {"Delete"}
    for example in examples:
        (left, top, right, bottom), (x, y) = example["box"], example["point"]
        assert left <= x < right
        assert top <= y < bottom
        assert (data / example["images"][0]).is_file()


def test_a_damaged_line_spoils_only_its_own_task(cli, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "set")
    empty = tasks_in(SAMPLE)[0] | {"id": "empty", "goal": {}}
    with (tmp_path / "set/chores/tasks.jsonl").open("a") as file:
        file.write(json.dumps(empty) + '\n{"id": ')
    listed = cli("tasks", "list", tmp_path / "set", "--json", served=False)
    assert "doing nothing would score 1" in listed
    assert "line 4 of tasks.jsonl cannot be read" in listed
    assert all(task["id"] in listed for task in tasks_in(SAMPLE))


@pytest.mark.slow
def test_an_app_yields_every_form_of_task(mined):
    tasks = tasks_in(mined)
    assert {task["difficulty"] for task in tasks} == {"easy", "medium", "hard"}
    assert len({task["instruction"] for task in tasks}) == len(tasks) == 9
    skills = {split: set() for split in ("train", "test")}
    for task in tasks:
        skills[task["split"]].update(task["skills"])
        assert not any(text in task["instruction"] for text in task["must_see"])
        assert "touched" not in json.dumps(task["goal"].get("wanted"))
    assert (len(skills["train"]), len(skills["test"] - skills["train"])) == (3, 1)
    assert any("every entry in the list that shows “Garden”" in t["instruction"] for t in tasks)
    assert "trail.last" in json.loads((mined / "chores/mined.json").read_text())["incidental"]
    assert tasks[0]["id"] in (mined / "index.html").read_text()


@pytest.mark.slow
def test_mined_tasks_pass_verify_and_audit(cli, mined, tmp_path):
    clock = "--clock", "2033-07-01T15:00:00Z"
    verified = cli("tasks", "verify", mined, "--out", tmp_path / "verify", *clock)
    assert "9 passed" in verified
    assert "9 passed" in cli("tasks", "audit", mined, "--out", tmp_path / "audit")


@pytest.mark.slow
def test_a_run_that_was_cut_off_resumes_to_the_same_tasks(cli, mined, tmp_path):
    words = "tasks", "mine", "chores", "nowhere", "--out", (out := tmp_path / "out")
    assert "no page for nowhere" in cli(*words, "--count", 3, cache=tmp_path / "cache")
    with (out / "chores/attempts.log").open("a") as log:
        log.write('{"turn": 3, "fo')
    assert "add --resume" in cli(*words, code=1)
    assert "--seed 0" in cli(*words, "--resume", "--seed", 1, code=1)
    cli(*words, "--resume", "--count", 9)
    assert tasks_in(out) == tasks_in(mined)
    assert "no page for nowhere" in (out / "index.html").read_text()


@pytest.mark.slow
def test_a_model_rewords_an_instruction_unless_it_loses_a_value(cli, mined, tmp_path):
    pytest.importorskip("openai")
    first, second = (task["instruction"] for task in tasks_in(mined)[:2])
    replies = iter([f"Please: {first}", second.replace("“", "“x", 1)])
    with model_server(lambda _: completion(next(replies))) as server:
        model = "--model", "m", "--model-url", server.url
        cli("tasks", "mine", "chores", "--out", tmp_path, "--count", 2, *model)
    assert [task["instruction"] for task in tasks_in(tmp_path)] == [f"Please: {first}", second]


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_built_in_app_yields_tasks_that_verify(cli, tmp_path):
    cli("tasks", "mine", "drive", "--out", tmp_path / "out", "--count", 8)
    assert (
        len({name for task in tasks_in(tmp_path / "out", "drive") for name in task["skills"]}) > 3
    )
    assert "8 passed" in cli("tasks", "verify", tmp_path / "out", "--out", tmp_path / "report")
