"""`tasks run --ray` on a real cluster of two nodes."""

import json
import os
import shutil
import subprocess
import sys

import psutil
import pytest
from ray.cluster_utils import Cluster

from tests.processes import command_of
from tests.tasks.kit import APPS, bundle, read_rows, wait_until
from tests.tasks.model_server import CLICK_ADD, STOP, completion, model_server

AGENT = """
import asyncio, os, signal
from pathlib import Path

async def act(rollout):
    with open("plays", "a") as plays:
        print(rollout.task.id, os.getpid(), file=plays)
    if rollout.task.id == "deadly":
        os.kill(os.getpid(), signal.SIGKILL)
    for _ in range(int(rollout.instruction)):
        await rollout.step({"type": "click", "x": 13, "y": 14})
    while rollout.task.id > "t1" and Path("hold").exists():
        await asyncio.sleep(0.1)
"""


@pytest.fixture(scope="module")
def cluster():
    sizes = {"num_cpus": 1, "object_store_memory": 100 << 20}
    cluster = Cluster(initialize_head=True, head_node_args=sizes | {"include_dashboard": False})
    cluster.second = cluster.add_node(**sizes)
    yield cluster
    cluster.shutdown()


def start(folder, out, *flags, agent="--agent=clicker:act", apps=APPS):
    (folder / "clicker.py").write_text(AGENT)
    words = ["run", "tasks", agent, "--apps", apps, "--out", out]
    argv = [sys.executable, "-m", "hub", "tasks", *words, *flags]
    return subprocess.Popen(argv, cwd=folder, stderr=subprocess.PIPE, text=True)


def finish(process):
    said = process.communicate()[1]
    assert process.returncode == 0, said
    return said


def plays(folder):
    file = folder / "plays"
    return [line.split() for line in file.read_text().splitlines()] if file.exists() else []


def test_a_node_killed_midway_changes_no_result(cluster, tmp_path):
    for n in range(5):
        bundle(tmp_path / "tasks", f"t{n}", instruction=str(n % 3))
    bundle(tmp_path / "tasks", "desktop", app_type="blender")
    finish(start(tmp_path, "alone.jsonl", "--rollouts=2"))
    alone = read_rows(tmp_path / "alone.jsonl")
    assert [row["reward"] for row in alone[::2]] == [None, 0, 1, 0, 0, 1]

    os.remove(tmp_path / "plays")
    (tmp_path / "hold").touch()
    process = start(tmp_path, "spread.jsonl", "--rollouts=2", "--ray", cluster.address)

    def held():
        assert process.poll() is None, process.stderr.read()
        return [(task, int(pid)) for task, pid in plays(tmp_path) if task > "t1"]

    wait_until(lambda: len(held()) == 4)
    raylet = psutil.Process(cluster.second.all_processes["raylet"][0].process.pid)
    machine = [raylet, *raylet.children(recursive=True)]
    [lost] = {task for task, pid in held() if pid in [each.pid for each in machine]}
    cluster.remove_node(cluster.second, allow_graceful=False)
    wait_until(lambda: not any(psutil.pid_exists(pid) for task, pid in held() if task == lost))
    os.remove(tmp_path / "hold")

    assert "Lost the worker" in finish(process)
    spread = read_rows(tmp_path / "spread.jsonl")
    assert len({row.pop("group") for row in alone + spread if row["status"] == "scored"}) == 10
    assert spread == alone
    played = [task for task, _ in plays(tmp_path)]
    assert {task: played.count(task) for task in played} == {f"t{n}": 2 for n in range(5)} | {
        lost: 4
    }
    traces = [json.loads(path.read_text()) for path in tmp_path.glob("spread.*/*/*/trace.json")]
    assert sorted(trace["reward"] for trace in traces) == [0] * 6 + [1] * 4


def test_a_rollout_that_kills_each_worker_is_tried_twice(cluster, tmp_path):
    for name in ("deadly", "t1"):
        bundle(tmp_path / "tasks", name, instruction="1")
    finish(start(tmp_path, "out.jsonl", "--jobs=1", "--ray", cluster.address))
    deadly, sound = read_rows(tmp_path / "out.jsonl")
    assert (deadly["status"], "lost twice" in deadly["reason"], sound["reward"]) == (
        "error",
        True,
        1,
    )
    assert [task for task, _ in plays(tmp_path)].count("deadly") == 2


def test_the_workers_ask_a_model_with_this_machines_key(cluster, tmp_path, monkeypatch):
    bundle(tmp_path / "tasks", "a")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-driver")
    replies = [CLICK_ADD, STOP]
    with model_server(lambda _: completion(replies.pop(0))) as server:
        flags = ("--dialect=qwen", "--model-url", server.url, "--ray", cluster.address)
        finish(start(tmp_path, "out.jsonl", *flags, agent="--model=tiny"))
    assert [row["reward"] for row in read_rows(tmp_path / "out.jsonl")] == [1]
    assert server.requests[0].headers["Authorization"] == "Bearer sk-driver"


def test_a_node_with_many_cpus_gets_several_engines(cluster, tmp_path):
    large = cluster.add_node(num_cpus=40, memory=8 << 30, object_store_memory=100 << 20)
    for n in range(2, 8):
        bundle(tmp_path / "tasks", f"t{n}", instruction="1")
    (tmp_path / "hold").touch()
    process = start(tmp_path, "out.jsonl", "--jobs=3", "--ray", cluster.address)
    try:
        raylet = psutil.Process(large.all_processes["raylet"][0].process.pid)
        wait_until(lambda: len(plays(tmp_path)) == 6)
        assert sum("Worker" in " ".join(command_of(each)[:1]) for each in raylet.children()) == 3
    finally:
        os.remove(tmp_path / "hold")
        finish(process)
        cluster.remove_node(large)
    assert [row["reward"] for row in read_rows(tmp_path / "out.jsonl")] == [1] * 6


def test_a_run_is_not_resumed_on_an_edited_app(cluster, tmp_path):
    bundle(tmp_path / "tasks", "t1", instruction="1")
    apps = shutil.copytree(APPS, tmp_path / "apps")
    flags = ("--jobs=1", "--ray", cluster.address)
    finish(start(tmp_path, "out.jsonl", *flags, apps=apps))
    script = apps / "tally_mock/dist/app.js"
    script.write_text(script.read_text().replace("count + 1", "count - 1"))
    said = start(
        tmp_path, "out.jsonl", *flags, "--resume", "--rollouts=2", apps=apps
    ).communicate()[1]
    assert "the app tally is another build" in said
    assert len(read_rows(tmp_path / "out.jsonl")) == 1
