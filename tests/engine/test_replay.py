"""`tasks replay`, and the traces that it reads."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.cli import main
from hub.tasks.engine.traces.trace import read_states
from tests.engine.kit import Desk, click, desk_task
from tests.engine.test_strip import two_tab_task
from tests.engine.test_time import CHAT
from tests.tasks.kit import SAMPLES

SAMPLE = Path(__file__).with_name("samples") / "trace-2"


@pytest.fixture
def replay(hub, tmp_path):
    def run(trace, code, *flags):
        words = ["tasks", "replay", trace, "--url", hub.url, *flags]
        found = CliRunner().invoke(main, map(str, words), env={"CUA_GYM_ADMIN_TOKEN": hub.token})
        assert found.exit_code == code, found.output
        return found.output

    return run


def test_a_trace_replays_until_its_task_changes(new_engine, replay, tmp_path):
    engine = new_engine(desk_task(tmp_path / "tasks", html=CHAT), traces=tmp_path / "traces")
    desk = Desk(engine, engine.run(engine.engine.group("desk"))[0])
    desk.step([click(0), {"type": "type", "text": "Hello"}, click(1), click(2)])
    desk.press("Down", "Enter")
    desk.wait(5)
    assert (desk.state["size"], len(desk.log)) == ("Large", 1)
    desk.finish()
    folder = desk.rollout.trace.folder
    assert replay(folder, 0) == "The state matches.\nThe reward matches: scored 0.\n"
    desk_task(tmp_path / "tasks", html=CHAT, script="save({score: 1})")
    said = replay(folder / "trace.json", 1)
    assert "desk.score" in said
    assert "The reward differs: scored 1, and was scored 0." in said


def test_a_trace_of_version_2_replays(replay, tasks):
    assert json.loads((SAMPLE / "trace.json").read_text())["version"] == 2
    said = replay(SAMPLE, 0, "--tasks", tasks)
    assert said == "The state matches.\nThe reward matches: scored 1.\n"


@pytest.mark.parametrize(
    ("sample", "last_click"),
    [
        ("trace-2-tabs", ["Inbox", 300, 100, 1]),
        pytest.param("trace-3", ["Orders", 300, 64, 2], marks=pytest.mark.slow),
    ],
)
def test_the_same_actions_replay_as_their_version_took_them(replay, tmp_path, sample, last_click):
    """They are a click at the top of the screen, and then two clicks in one step."""
    folder = SAMPLE.with_name(sample)
    assert read_states(folder)[0].current["log"][-1] == last_click
    said = replay(folder, 0, "--tasks", two_tab_task(tmp_path))
    assert said == "The state matches.\nThe reward matches: scored 0.\n"


def test_a_trace_of_version_1_is_in_real_time(replay, tmp_path):
    shutil.copy(SAMPLES / "trace-1.json", tmp_path / "trace.json")
    assert "played in real time" in replay(tmp_path, 1)
