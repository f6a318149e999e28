"""The ways in which trainers and people play a rollout, on a desktop."""

import subprocess
import sys

import httpx2
import pytest

from hub.integrations.osworld import DesktopEnv
from tests.desktop.kit import bundle, typed
from tests.tasks.kit import read_rows

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("display")]

SOLUTION = "echo done > note.txt"


def test_gymnasium_plays_a_desktop_of_the_tasks_own_size(tmp_path):
    gymnasium = pytest.importorskip("gymnasium")
    folder = bundle(tmp_path, "a", viewport=[800, 600])
    with gymnasium.make("hub.tasks.env:CuaHubTask-v1", path=folder) as env:
        observation, _ = env.reset(seed=0)
        assert observation["screenshot"].shape == (600, 800, 3)
        assert observation in env.observation_space
        env.step(typed(SOLUTION))
        assert env.step({"type": "done"})[1:4] == (1, True, False)


def test_osworlds_interface_plays_a_desktop(tmp_path):
    env = DesktopEnv(path=bundle(tmp_path, "a"))
    try:
        first = env.reset(task_config={"id": "a"})
        seen, *_ = env.step(f"pyautogui.write('{SOLUTION}'); pyautogui.press('enter')")
        assert (seen["screenshot"] != first["screenshot"], env.evaluate()) == (True, 1)
    finally:
        env.close()


def test_a_desktop_is_recorded(tmp_path):
    folder, out = bundle(tmp_path, "a"), tmp_path / "recorded.jsonl"
    argv = [sys.executable, "-m", "hub", "tasks", "record", folder, "--port=0", "--out", out]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as run:
        try:
            url = run.stdout.readline().split()[-1]
            with httpx2.Client(base_url=url, timeout=300, trust_env=False) as page:
                view = page.get("view").json()
                assert view["screenshot"].startswith("data:image/")
                for action in (typed(SOLUTION), {"type": "done"}):
                    order = {"number": view["number"], "action": action}
                    view = page.post("act", json=order).json()
        finally:
            run.terminate()
    assert [(row["status"], row["reward"]) for row in read_rows(out)] == [("scored", 1)]
