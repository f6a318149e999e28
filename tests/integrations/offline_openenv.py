"""`tasks serve`, played by OpenEnv's own client."""

import asyncio
import base64
import io
import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
import websockets
from openenv.core import GenericEnvClient
from PIL import Image

from hub.client.connection import blocking_http
from hub.launch import launch_hub
from tests.tasks.kit import APPS, LAUNCH, bundle, wait_until
from tests.tasks.model_server import CLICK_ADD, STOP

ADD = {"type": "click", "x": 13, "y": 14}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    bundle(folder / "tasks", "add", setup=f"print(os.urandom(8).hex())\n{LAUNCH}")
    bundle(folder / "tasks", "bad-setup", setup="sys.exit(3)")
    bundle(folder / "tasks", "bad-reward", reward="sys.exit(4)")
    with launch_hub("--apps", APPS) as hub, blocking_http(hub.url) as admin:
        words = ["serve", folder / "tasks", "--port=0", "--jobs=9", "--max-steps=3"]
        words += ["--url", hub.url, "--traces", folder / "traces"]

        def episodes():
            token = {"Authorization": f"Bearer {hub.token}"}
            return admin.get(f"{hub.url}/_hub/episodes", headers=token).json()["total"]

        with subprocess.Popen(
            [sys.executable, "-m", "hub", "tasks", *words],
            env=os.environ | {"CUA_GYM_ADMIN_TOKEN": hub.token},
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                url = re.search(r"ws://\S+(?=/ws)", process.stdout.readline())[0]
                yield SimpleNamespace(url=url, episodes=episodes, pid=process.pid, folder=folder)
            finally:
                process.terminate()
        assert episodes() == 0


def client(served):
    return GenericEnvClient(base_url=served.url, message_timeout_s=600)


def test_an_episode(served):
    with client(served).sync() as env:
        first = env.reset(task="add", dialect="qwen")
        image = Image.open(io.BytesIO(base64.b64decode(first.observation["screenshot"])))
        assert (image.size, first.observation["instruction"]) == ((1280, 720), "Add one.")
        assert "computer_use" in first.observation["prompt"]
        mistake = env.step({"type": "click", "x": "left"})
        assert (bool(mistake.observation["action_error"]), mistake.done) == (True, False)
        env.step({"reply": CLICK_ADD})
        last = env.step({"reply": STOP})
        assert (last.done, last.reward, last.observation["error"]) == (True, 1, None)
        assert env.state()["step_count"] == 3
        with pytest.raises(RuntimeError, match="send `reset`"):
            env.step(ADD)
        with pytest.raises(RuntimeError, match="no task 'sub'"):
            env.reset(task="sub")

        env.reset(task="add")
        ends = [env.step({"actions": [ADD, ADD]}) for _ in range(3)]
        assert [(end.done, end.reward) for end in ends] == [(False, None), (False, None), (True, 0)]
        assert ends[-1].observation["truncated"]


def test_a_trainer_finds_the_tasks_by_openenvs_task_api(served):
    url = served.url.replace("ws:", "http:")
    with blocking_http(url) as http:
        assert [split["name"] for split in http.get(f"{url}/cua-hub/splits").json()] == ["all"]
        tasks = http.post(f"{url}/cua-hub/tasks", json={"split": "all"}).json()["tasks"]
    assert [task["id"] for task in tasks] == ["add", "bad-reward", "bad-setup"]
    with client(served).sync() as env:
        env.reset(split="all", index=1)
        assert env.state()["task"] == "bad-reward"
        for asked, said in ({"index": 3}, "has 3 tasks"), ({}, "give a `task`"):
            with pytest.raises(RuntimeError, match=said):
                env.reset(**asked)


def test_an_error_has_a_field_of_its_own(served):
    with client(served).sync() as env:
        failed = [env.reset(task="bad-setup")]
        env.reset(task="bad-reward")
        failed.append(env.step({"type": "done"}))
    for result, code in zip(failed, "34", strict=True):
        assert (result.done, result.reward, result.observation["status"]) == (True, None, "error")
        assert code in result.observation["error"]


def test_eight_at_once_share_a_setup_and_nothing_else(served):
    before = set(served.folder.rglob("trace.json"))

    async def play(clicks, all_open):
        async with client(served) as env:
            await env.reset(task="add", group="g", group_size=8)
            await all_open.wait()
            for _ in range(clicks):
                await env.step(ADD)
            return (await env.step({"type": "done"})).reward

    async def play_all():
        all_open = asyncio.Barrier(8)
        return await asyncio.gather(*(play(n % 3, all_open) for n in range(8)))

    assert asyncio.run(play_all()) == [0, 1, 0, 0, 1, 0, 0, 1]
    traces = [json.loads(p.read_text()) for p in set(served.folder.rglob("trace.json")) - before]
    assert (len(traces), len({trace["scripts"][0]["stdout"] for trace in traces})) == (8, 1)


def test_a_dropped_socket_frees_its_rollout(served):
    async def drop(wait_for_reply):
        socket = await websockets.connect(f"{served.url}/ws", max_size=None)
        await socket.send(json.dumps({"type": "reset", "data": {"task": "add"}}))
        if wait_for_reply:
            await socket.recv()
        await asyncio.to_thread(wait_until, served.episodes)
        socket.transport.abort()

    for wait_for_reply in (True, False):
        wait_until(lambda: served.episodes() == 0)
        asyncio.run(drop(wait_for_reply))
    wait_until(lambda: served.episodes() == 0)


def test_it_listens_on_loopback_and_refuses_web_pages(served):
    listening = [c for c in psutil.Process(served.pid).net_connections() if c.status == "LISTEN"]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}

    async def from_page():
        await websockets.connect(f"{served.url}/ws", origin="http://127.0.0.1:1")

    with pytest.raises(websockets.InvalidStatus, match="403"):
        asyncio.run(from_page())
