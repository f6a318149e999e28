"""OSWorld's interface, driven as its runners do."""

import io

import pytest
from PIL import Image

from hub.errors import Abort, BadInput
from hub.integrations.osworld import DesktopEnv
from tests.tasks.kit import APPS, bundle


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    tasks = tmp_path_factory.mktemp("osworld")
    bundle(tasks, "a")
    bundle(tasks, "unscorable", reward="raise SystemExit('no such table')")
    with DesktopEnv(path=tasks, apps=APPS, provider_name="docker", screen_size=(800, 600)) as env:
        yield env


def test_a_task_is_played_and_scored(env):
    seen = env.reset(task_config={"id": "a", "instruction": "Not this."})
    assert Image.open(io.BytesIO(seen["screenshot"])).size == (800, 600)
    assert seen["instruction"] == "Add one."
    assert "only calls" in env.step("for n in (1, 2): pyautogui.click(13, 14)")[3]["action_error"]
    assert env.step("import pyautogui\npyautogui.click(13, 14)")[1:] == (0, False, {})
    assert env.step("DONE")[1:] == (0, True, {"done": True})
    assert env.evaluate() == 1


def test_an_error_raises_and_is_not_a_score(env):
    env.reset(task_config={"id": "unscorable"})
    with pytest.raises(Abort, match="no such table"):
        env.evaluate()
    with pytest.raises(BadInput, match="no task 'b'"):
        env.reset(task_config={"id": "b"})
    with pytest.raises(BadInput, match="reset"):
        env.evaluate()


@pytest.mark.slow
def test_actions_may_be_dicts(env):
    env.reset(task_config={"id": "a"})
    for action in (
        {"action_type": "CLICK", "parameters": {"x": 13, "y": 14, "num_clicks": 1}},
        {"action_type": "tool_use", "command": "pyautogui.click(40, 55)\n"},
        {"action_type": "TYPING", "text": "it's"},
        {"action_type": "HOTKEY", "keys": ["ctrl", "a"]},
        {"action_type": "PRESS", "key": "backspace"},
        {"action_type": "SCROLL", "dx": 0, "dy": -2},
        {"action_type": "WAIT"},
    ):
        assert env.step(action)[2:] == (False, {})
    assert env.evaluate() == 1
