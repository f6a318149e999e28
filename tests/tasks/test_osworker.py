"""OSWorker's layout: configs in one tree, and scripts that name apps by port in another."""

import asyncio
import json

import pytest

from hub.tasks import Engine
from tests.tasks.kit import assert_outcomes, bundle, write_files

# 8166 is notion's port there, and 8153 is jira's.
ADDRESSES = {
    "whole": 'URL, OTHER = "http://127.0.0.9:8166", "http://127.0.0.9:8153"',
    "joined": 'BASE = "http://127.0.0.9"  # Ours.\nURL, OTHER = f"{BASE}:8166", f"{BASE}:8153"',
    "table": 'HOST = "127.0.0.9"\nPORTS = {\n    "a": 8166,\n    "b": 8153,\n}\n'
    'URL, OTHER = (f"http://{HOST}:{PORTS[name]}" for name in "ab")',
}
SEED = 'post("set", {"title": "Second", "count": 8150, "link": "http://wiki.test:8120"}, OTHER)'
REWARD = """assert go(OTHER)["current_state"]["link"] == "http://wiki" + ".test:8120"
print("REWARD:", 0.25 + go()["current_state"]["count"])"""


def upload(name, path):
    files = [{"local_path": name, "path": path}]
    return {"type": "upload_cache_file", "parameters": {"files": files}}


def execute(command, **more):
    return {"type": "execute", "parameters": {"command": command, **more}}


def publish(root, name, url=ADDRESSES["whole"], **spec):
    if url:
        files = {"task.json": None, "_cua_gym_vm_bridge.sh": "exit 1"}
        bundle(root / "osworker_cache", name, url=url, setup=SEED, reward=REWARD, files=files)
    config = [
        upload("_cua_gym_vm_bridge.sh", "/tmp/_cua_gym_vm_bridge.sh"),
        execute("bash /tmp/_cua_gym_vm_bridge.sh", shell=True),
        upload("initial_setup.py", "/home/user/first.py"),
        execute("python3 /home/user/first.py"),
        upload("reward.py", "/home/user/last.py"),
    ]
    evaluator = {
        "func": "cua_gym_reward",
        "result": {"type": "cache_file", "path": "out.txt"},
        "postconfig": [execute(["python3", "/home/user/last.py"], stdout="out.txt")],
    }
    spec = {"instruction": "Add one.", "config": config, "evaluator": evaluator} | spec
    text = json.dumps({"id": name, "app_type": "libreoffice_calc"} | spec)
    write_files(root / "evaluation_examples/OSWorker/examples/ops", {f"{name}.json": text})


def test_the_published_layout_runs_as_it_is(cli):
    for name, url in ADDRESSES.items():
        publish(cli.tasks, name, url)
    publish(cli.tasks, "no-cache", None)
    publish(cli.tasks, "sheet", None, evaluator={"func": "compare_table"})
    publish(cli.tasks, "no-file", config=[upload("gone.py", "/tmp/gone.py")])
    expected = dict.fromkeys(ADDRESSES, 1) | {
        "no-cache": "skipped None: needs osworker_cache/no-cache",
        "sheet": "skipped None: is scored by OSWorld's own code (compare_table)",
        "no-file": "error None: no-file.json names gone.py",
    }
    assert_outcomes(cli.outcomes("golden"), expected)
    listed = cli.listed(path=cli.tasks / "evaluation_examples/OSWorker/examples/ops")
    assert [listed[name]["apps"] for name in ADDRESSES] == [["notion", "jira"]] * 3
    assert cli.trace("whole")["setup"]["viewport"] == [1920, 1080]


@pytest.mark.slow
def test_giving_up_scores_0_and_a_changed_config_is_noticed(cli):
    publish(cli.tasks, "one", instruction="Add one at http://127.0.0.9:8166.")

    async def ended_by(action):
        async with Engine(cli.tasks, url=cli.hub.url, token=cli.hub.token) as engine:
            (rollout,) = await engine.group("one", 1)
            async with rollout:
                await rollout.step({"type": action})
                return (await rollout.finish()).reward

    assert [asyncio.run(ended_by(action)) for action in ("done", "fail")] == [0.25, 0]
    assert cli.outcomes("noop") == {"one": 0.25}
    assert cli.trace("one")["instruction"].endswith("/notion.")
    publish(cli.tasks, "one", instruction="Add one at http://127.0.0.9:8166.", difficulty="hard")
    cli.run("noop", "--resume", code=1)
    assert "one differs in one.json" in cli.last.stderr
