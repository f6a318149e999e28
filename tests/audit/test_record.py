"""`tasks record`, with a real browser in the person's place."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.audit.kit import ISSUES, READ
from tests.tasks.kit import bundle

REWARD = (
    f'{READ}print("REWARD:", float(after["count"] == 1 and after["issues"] == before["issues"]))'
)
PATIENCE = 120_000
TASKS = [sys.executable, "-m", "hub", "tasks"]


def environment(hub):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return env | {"CUA_GYM_ADMIN_TOKEN": hub.token}


@contextmanager
def recording(hub):
    words = [*TASKS, "record", "tasks", "--port=0", "--url", hub.url]
    with subprocess.Popen(
        words, env=environment(hub), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process, process.stdout.readline().removeprefix("Open ").strip()
        finally:
            process.terminate()


@pytest.mark.slow
def test_a_recording_is_engine_actions_that_the_other_commands_accept(cli, hub, page):
    seed = {"issues": ISSUES, "habit": "logs"}
    bundle(Path("tasks"), "add", seed=seed, golden=None, reward=REWARD, instruction="Add <one>.")
    page.set_viewport_size({"width": 1400, "height": 950})
    with recording(hub) as (process, url):
        assert page.request.get(url.rsplit("/", 2)[0] + "/view").status == 404
        page.goto(url)
        expect(page.get_by_text("Add <one>.")).to_be_visible(timeout=PATIENCE)
        screen, mouse = page.get_by_alt_text("The task's screen"), page.mouse

        def steps(count):
            expect(page.get_by_role("status")).to_have_text(f"Steps: {count}", timeout=PATIENCE)

        def point(x, y):
            box = screen.bounding_box()
            return box["x"] + x + 0.9, box["y"] + y + 0.9

        screen.click(position={"x": 10, "y": 10})
        steps(1)
        page.get_by_role("button", name="Start over").click()
        steps(0)
        mouse.click(*point(10, 10))
        mouse.click(*point(10, 50))
        page.keyboard.insert_text("Zoë 7")
        page.keyboard.press("Backspace")
        mouse.move(*point(400, 400))
        mouse.down()
        mouse.move(*point(500, 450))
        mouse.up()
        mouse.wheel(0, 120)
        steps(6)
        mouse.dblclick(*point(600, 500))
        page.get_by_label("Answer").fill("One")
        page.get_by_role("button", name="Done").click()
        expect(page.get_by_text("add: scored 1")).to_be_visible(timeout=PATIENCE)
        assert process.wait() == 0

    trace = json.loads(Path("recorded.traces/add/0/trace.json").read_text())
    assert [action for step in trace["steps"] for action in step["actions"]] == [
        {"type": "click", "x": 10, "y": 10},
        {"type": "click", "x": 10, "y": 50},
        {"type": "type", "text": "Zoë 7"},
        {"type": "key", "text": "Backspace"},
        {"type": "drag", "x": 400, "y": 400, "to_x": 500, "to_y": 450},
        {"type": "scroll", "x": 500, "y": 450, "dy": 120},
        {"type": "click", "x": 600, "y": 500, "clicks": 2},
        {"type": "done", "text": "One"},
    ]
    assert trace["changes"][0]["diff"]["typed"] == {"new": "Zoë "}
    # In processes of their own, since the person's browser has this one's event loop.
    for words in (
        ["replay", "recorded.traces/add/0", "--url", hub.url],
        ["audit", "tasks", "--from", "recorded.jsonl", "--mutants=5", "--url", hub.url],
        ["export", "recorded.jsonl", "--dialect", "pyautogui"],
    ):
        subprocess.run([*TASKS, *words], env=environment(hub), check=True)
    assert "Zoë 7" in str(json.loads(Path("training-data/data.jsonl").read_text()))


@pytest.mark.slow
def test_a_signal_ends_it_and_keeps_nothing_of_the_rollout_under_way(cli, hub, page):
    bundle(Path("tasks"), "add")
    with recording(hub) as (process, url):
        page.goto(url)
        expect(page.get_by_role("status")).to_have_text("Steps: 0", timeout=PATIENCE)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 130
    assert cli.rows("recorded.jsonl") == {}


def test_a_human_agent_with_no_display_is_sent_here(cli, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "cua-hub tasks record" in cli("run", "tasks", "--agent", "human", code=1)
