"""Actions of one step that make one gesture, and the commands that go with keys on macOS."""

import pytest

from tests.engine.kit import at_row, click

LOG_COUNTS = "onclick = ({ detail }) => log(detail); ondblclick = () => log('double')"
LOG_HOLDS = """const since = {};
onkeydown = onmousedown = ({ key = "mouse" }) => since[key] = Date.now();
onkeyup = onmouseup = ({ key = "mouse" }) => log([key, Date.now() - since[key]]);"""
DOWN, UP = {"type": "mouse_down"}, {"type": "mouse_up"}


def wait(seconds):
    return {"type": "wait", "seconds": seconds}


def test_clicks_of_one_step_count_on_as_on_a_desktop(open_desk):
    desk = open_desk(script=LOG_COUNTS)
    double = [1, 2, "double"]
    for step, counts in [
        ([click(0), click(0)], double),
        ([click(0)], [1]),
        ([click(0)] * 4, [*double, 3, 1]),
        ([click(0), wait(0.2), {"type": "move", **at_row(0, 21)}, {"type": "click"}], double),
        ([DOWN, UP, DOWN, UP], double),
        ([click(0), wait(0.6), click(0)], [1, 1]),
        ([click(0), click(0, 40)], [1, 1]),
        ([click(0), {"type": "key", "text": "a"}, click(0)], [1, 1]),
        ([click(0), click(0, clicks=2)], [1, *double]),
    ]:
        before = len(desk.log)
        desk.step(step)
        assert desk.log[before:] == counts, step


def test_what_is_held_through_a_wait_is_held_that_long(open_desk):
    desk = open_desk(script=LOG_HOLDS)
    down, up = ([{"type": kind, "text": key} for key in "ab"] for kind in ("key_down", "key_up"))
    desk.step([down[0], wait(0.25), up[0]])
    desk.step([*down, wait(0.25), *up])
    desk.step([DOWN | at_row(0), wait(2), UP])
    assert desk.log == [["a", 250], ["a", 350], ["b", 250], ["mouse", 2000]]


@pytest.mark.slow
def test_a_fork_repeats_a_double_click(open_desk):
    desk = open_desk(script=LOG_COUNTS)
    desk.step([click(0), click(0)])
    (fork,) = desk.run(desk.rollout.fork())
    desk.run(fork.start())
    fork.stage.episode.session("desk", "desk").set({"html": "", "script": LOG_COUNTS, "log": []})
    assert (desk.run(fork.state())["desk"]["log"], fork.failure) == ([1, 2, "double"], None)
    desk.run(fork.close())


@pytest.mark.parametrize("held", [pytest.param("ctrl", marks=pytest.mark.slow), "cmd"])
def test_keys_with_their_macos_commands_edit_as_on_linux(open_desk, held):
    """Linux gives Command no meaning, so there only the commands can make those chords work."""
    chords = (
        "ctrl+left ctrl+shift+left {0}+x Home {0}+v End Backspace {0}+a {0}+c right {0}+v {0}+z"
    )
    texts = []
    for names_commands, modifier in ((False, "ctrl"), (True, held)):
        desk = open_desk('<textarea oninput="log(this.value)">one two three</textarea>')
        desk.rollout.screen.desktop.devices.names_commands = names_commands
        keys = ({"type": "key", "text": chord} for chord in chords.format(modifier).split())
        desk.step([click(0, 150), *keys])
        texts.append(desk.log)
    assert texts[0][:3] == ["one three", "two one three", "two one thre"]
    assert texts[0] == texts[1]
