"""The Gymnasium environment."""

import json
import math
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from hub.browser.strip import STRIP_HEIGHT
from hub.errors import BadInput
from hub.tasks import Abort, TaskEnv
from hub.tasks.engine.actions import TYPES, read_action
from tests.engine.kit import machinery
from tests.tasks.kit import APPS, bundle

ID = "hub.tasks.env:CuaHubTask-v1"
DONE = {"type": "done"}


def click(y, **more):
    return {"type": "click", "x": 10, "y": y, **more}


def key(chord):
    return {"type": "key", "text": chord}


@pytest.fixture
def settings(hub, tmp_path):
    return {"path": tmp_path, "url": hub.url, "token": hub.token, "viewport": (480, 360)}


def test_check_env(tmp_path):
    bundle(tmp_path, "one")
    env = gymnasium.make(ID, path=tmp_path, apps=APPS, accessibility=True, viewport=(480, 360))
    with closing(env):
        check_env(env.unwrapped, skip_render_check=True)


def test_each_action_reaches_the_page(settings, tmp_path):
    bundle(tmp_path, "logs", seed={"habit": "logs"})
    actions = [
        click(10),
        click(50),
        {"type": "type", "text": "xy"},
        key("Shift+NoSuchKey"),
        key("Control+a"),
        key("+"),
        {"type": "type", "text": "é☕"},
        click(90),
        [{"type": "type", "text": "Crates"}, key("Enter")],
        click(210),
        click(264),
        {"type": "click", "x": 400, "y": 10, "clicks": 2},
        {"type": "mouse_down", "x": 400, "y": 20, "button": "right"},
        {"type": "mouse_up", "x": 410, "y": 30, "button": "right"},
        key("Escape"),  # The context menu.
        {"type": "drag", "x": 400, "y": 100, "to_x": 450, "to_y": 200},
        {"type": "scroll", "x": 400, "y": 100, "dy": 250},
        {"type": "move", "x": 7, "y": 8},
    ]
    options = {"traces": tmp_path / ".traces", "render_mode": "rgb_array", "screenshots": False}
    with closing(TaskEnv(**settings, **options)) as env:
        first, info = env.reset()
        assert (info["task"], info["instruction"]) == ("logs", "Add one.")
        steps = [env.step(action) for action in actions]
        assert {step[1:4] for step in steps} == {(0.0, False, False)}
        assert [bool(step[4]["action_error"]) for step in steps].count(True) == 1
        assert "NoSuchKey" in steps[3][4]["action_error"]
        assert steps[7][4]["dialog"] == "Which name?"
        assert not np.array_equal(first["screenshot"], steps[-1][0]["screenshot"])
        assert np.array_equal(env.render(), steps[-1][0]["screenshot"])
        assert env.step(DONE)[1:4] == (1.0, True, False)
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(DONE)
    (trace,) = tmp_path.rglob("trace.json")
    new = {k: v["new"] for k, v in json.loads(trace.read_text())["changes"][0]["diff"].items()}
    assert (new["typed"], new["title"], new["size"]) == ("+é☕", "Crates", "Large")
    assert (new["scrolled"], new["pointer"]) == (250, "7,8")
    assert new["log"][-5:] == [
        "dblclick 0 400,10",
        "mousedown 2 400,20",
        "mouseup 2 410,30",
        "mousedown 0 400,100",
        "mouseup 0 450,200",
    ]


def test_how_episodes_end(settings, tmp_path):
    bundle(tmp_path, "broken-setup", setup="1 / 0")
    bundle(tmp_path, "no-score", reward="go()")
    bundle(
        tmp_path,
        "two-apps",
        setup='post("set", {"title": "Second", "count": 0}, "__CUA_GYM_TALLY_URL__")',
        url='URL = "__CUA_GYM_JIRA_URL__"',
        reward='print(go("__CUA_GYM_TALLY_URL__")["current_state"]["count"])',
    )
    with closing(TaskEnv(**settings, max_steps=3)) as env:
        assert env.reset(options={"task": "two-apps"})[1]["tabs"] == ["Tally", "Tally"]
        assert env.step(key("Control+Tab"))[4]["tab"] == 1
        env.step(key("Alt+ArrowLeft"))
        assert env.step(click(STRIP_HEIGHT + 10))[1:4] == (1.0, False, True)

        env.reset(options={"task": "no-score"})
        _, reward, _, truncated, info = env.step(DONE)
        assert math.isnan(reward)
        assert (truncated, info["status"]) == (True, "error")

        with pytest.raises(Abort, match="ZeroDivisionError"):
            env.reset(options={"task": "broken-setup"})
        seed = next(n for n in range(99) if np.random.default_rng(n).permutation(3)[0] == 0)
        with pytest.warns(UserWarning, match="broken-setup"):
            assert env.reset(seed=seed)[1]["task"] != "broken-setup"


@pytest.mark.parametrize(("mode", "more"), [("sync", {}), ("async", {"context": "spawn"})])
def test_gymnasiums_own_vector_forms(settings, tmp_path, mode, more):
    bundle(tmp_path, "one", sid='"fixed"', seed={"title": "Kisten ☕"})
    envs = gymnasium.make_vec(ID, 2, mode, vector_kwargs=more, accessibility=True, **settings)

    def batch(*names):
        actions = envs.action_space.sample()
        actions["type"][:] = [list(TYPES).index(name) for name in names]
        actions["x"][:], actions["y"][:], actions["button"][:], actions["clicks"][:] = 10, 10, 0, 1
        actions["modifiers"][:] = 0
        return actions

    with closing(envs):
        assert envs.reset(seed=1)[0]["screenshot"].shape == (2, 360, 480, 3)
        trees = envs.step(batch("click", "move"))[0]["accessibility"]
        assert ("Kisten ☕: 1" in trees[0], "Kisten ☕: 0" in trees[1]) == (True, True)
        _, rewards, terminated, _, _ = envs.step(batch("done", "done"))
        assert (rewards.tolist(), terminated.tolist()) == ([1, 0], [True, True])
        assert "Kisten ☕: 0" in envs.step(batch("move", "move"))[0]["accessibility"][0]


def test_the_vector_form_shares_one_browser(settings, tmp_path):
    bundle(tmp_path, "one")
    with closing(gymnasium.make_vec(ID, 3, **settings)) as envs:
        assert envs.reset(options={"task": "one"})[0]["screenshot"].shape == (3, 360, 480, 3)
        assert len(machinery(envs.unwrapped._blocking).browsers.running) == 1
        info = envs.step([click(10), click(90), {"type": "jump"}])[4]
        assert info["dialog"].tolist() == ["", "Which name?", ""]
        assert [bool(error) for error in info["action_error"]] == [False, False, True]
        _, rewards, terminated, _, _ = envs.step([DONE, DONE, click(10)])
        assert (rewards.tolist(), terminated.tolist()) == ([1, 0, 0], [True, True, False])
        assert envs.step([DONE] * 3)[1].tolist() == [0, 0, 1]
        envs.step(envs.action_space.sample())


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("click", "write it like"),
        ({"type": "jump"}, "type cannot be 'jump'"),
        ({"type": -1}, "type cannot be -1"),
        ({"type": "click", "x": 1}, "click needs y"),
        ({"type": "move", "x": math.nan, "y": 1}, "x cannot be nan"),
        ({"type": "key", "key": "a"}, "no field 'key'"),
    ],
)
def test_a_malformed_action_is_named(action, message):
    with pytest.raises(BadInput, match=message):
        read_action(action)
