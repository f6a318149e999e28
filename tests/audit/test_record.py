"""`tasks record`, with a real browser in the person's place."""

import io
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from hub.reports.results import trace_folder
from tests.audit.kit import ISSUES, READ
from tests.latent.kit import world_of
from tests.tasks.kit import SCORE, bundle

REWARD = (
    f'{READ}print("REWARD:", float(after["count"] == 1 and after["issues"] == before["issues"]))'
)
PATIENCE = 120_000
TASKS = [sys.executable, "-m", "hub", "tasks"]


def environment(hub):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return env | {"CUA_GYM_ADMIN_TOKEN": hub.token}


@contextmanager
def recording(hub, *flags, path="tasks"):
    words = [*TASKS, "record", path, *flags, "--port=0", "--url", hub.url]
    with subprocess.Popen(
        words, env=environment(hub), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process, process.stdout.readline().removeprefix("Open ").strip()
        finally:
            process.terminate()


class Person:
    """Acts by pixel. The page's clock moves only in `pause`, so a busy machine makes no pause."""

    def __init__(self, page, url, size=(1366, 650)):
        self.page, self.mouse = page, page.mouse
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto(url)
        self.screen = page.get_by_alt_text("The task's screen")

    def sees(self, text):
        expect(self.page.get_by_text(text, exact=True)).to_be_in_viewport(timeout=PATIENCE)

    def pause(self, status):
        self.page.clock.run_for(500)
        self.sees(status)

    def point(self, x, y):
        """Of the task's screen, which is shrunk to fit."""
        expect(self.screen).to_have_js_property("naturalWidth", 1280)
        box = self.screen.bounding_box()
        scale = box["width"] / 1280
        return box["x"] + (x + 0.5) * scale, box["y"] + (y + 0.5) * scale

    def press(self, name, count=1):
        box = self.page.get_by_role("button", name=name).last.bounding_box()
        self.mouse.click(box["x"] + 9, box["y"] + 9, click_count=count)

    def picture(self):
        """The middle of the screen."""
        self.screen.evaluate("image => image.decode()")
        (left, top), (right, bottom) = self.point(580, 300), self.point(700, 420)
        clip = {"x": left, "y": top, "width": right - left, "height": bottom - top}
        return Image.open(io.BytesIO(self.page.screenshot(clip=clip))).convert("RGB")


def actions_of(task):
    trace = json.loads(("recorded.traces" / trace_folder(task, 0) / "trace.json").read_text())
    return [action for step in trace["steps"] for action in step["actions"]]


def test_rotation_is_played_by_holding_its_slider(cli, hub, page):
    task, world = "test/001/rotation_inner", world_of("rotation_inner")
    left, level = world["slider"]
    start, target = (round(left + 14 + 1.9 * world[name]) for name in ("start", "target"))
    with recording(hub, "--id", task, path="builtin:latent") as (process, url):
        person = Person(page, url)
        person.sees("Steps left: 12 of 12")
        expect(person.screen).to_be_in_viewport(ratio=1)
        person.mouse.move(*person.point(start, level))
        person.mouse.down()
        person.pause("Steps left: 10 of 12")
        held = person.picture()
        person.mouse.move(*person.point(target, level), steps=20)
        person.pause("Steps left: 9 of 12")
        assert ImageChops.difference(held, person.picture()).getbbox()
        person.mouse.up()
        person.sees("scored 1")
        person.press("Finish")
        assert process.wait() == 0
    assert actions_of(task) == [
        {"type": "move", "x": start, "y": level},
        {"type": "mouse_down"},
        {"type": "move", "x": target, "y": level},
        {"type": "mouse_up"},
    ]
    assert "1 of 1" in subprocess.check_output(
        [*TASKS, "export", "recorded.jsonl", "--dialect", "latent"], text=True
    )


@pytest.mark.slow
def test_the_last_step_is_kept_for_letting_go(cli, hub, page):
    world = world_of("rotation_inner")
    left, level = world["slider"]
    with recording(hub, "--id", "test/001/rotation_inner", path="builtin:latent") as (_, url):
        person = Person(page, url)
        person.sees("Steps left: 12 of 12")
        person.mouse.move(*person.point(left + 14, level))
        person.mouse.down()
        person.pause("Steps left: 10 of 12")
        for move in range(1, 12):
            person.mouse.move(*person.point(left + 14 + move, level))
            person.pause(f"Steps left: {max(1, 10 - move)} of 12")
        person.mouse.up()
        person.sees("scored 0")
        expect(page.get_by_label("Result")).to_contain_text("The slider was let go with the disc")


@pytest.mark.slow
def test_keys_go_to_the_task_and_the_next_one_waits_to_be_asked_for(cli, hub, page):
    bundle(Path("tasks"), "a", seed={"habit": "logs"})
    bundle(Path("tasks"), "b", max_steps=1)
    bundle(Path("tasks"), "c")
    with recording(hub) as (process, url):
        person = Person(page, url)
        person.sees("Steps: 0")
        person.mouse.click(*person.point(10, 50))
        person.press("Wait")
        page.keyboard.type("a b")
        person.pause("Steps: 3")
        person.press("Done", count=2)
        person.sees("scored 0")
        page.keyboard.type(" \n")
        person.press("Next task", count=2)
        person.sees("Steps left: 1 of 1")

        person.mouse.click(*person.point(600, 700))
        person.pause("Steps left: 0 of 1")
        expect(page.get_by_label("Result")).to_contain_text("Out of turns")
        person.mouse.click(*person.point(10, 10))
        page.keyboard.type(" ")
        person.pause("b (2 of 3)")
        person.press("Next task")
        person.sees("c (3 of 3)")
        person.pause("Steps: 0")
        process.terminate()
    assert [(each["type"], each.get("text")) for each in actions_of("a")] == [
        *(("click", None), ("wait", None), ("type", "a b"), ("done", None))
    ]
    assert actions_of("b") == [{"type": "click", "x": 600, "y": 700}]
    assert list(cli.rows("recorded.jsonl")) == ["a", "b"]


@pytest.mark.slow
def test_one_task_is_recorded_again_and_the_others_stay(cli, hub, page):
    def rewards():
        rows = map(json.loads, Path("recorded.jsonl").read_text().splitlines())
        return [(row["task"], row["reward"]) for row in rows]

    def solve():
        person.sees("Steps: 0")
        person.mouse.click(*person.point(10, 10))
        person.press("Done")
        person.sees("scored 1")

    # The reward of `a` breaks if a key was pressed, and so on its third recording.
    lost = 'go()["current_state"].get("typed") and post("no_such_action", {})\n'
    bundle(Path("tasks"), "a", seed={"habit": "logs"}, reward=lost + SCORE)
    bundle(Path("tasks"), "b")
    with recording(hub) as (process, url):
        person = Person(page, url)
        person.sees("Steps: 0")
        person.press("Give up")
        person.sees("scored 0")
        person.press("Next task")
        person.sees("b (2 of 2)")
        solve()
        person.press("Finish")
        assert process.wait() == 0
    assert rewards() == [("a", 0), ("b", 1)]

    with recording(hub, "--resume") as (process, url):
        page.goto(url)
        person.sees("All are recorded")
        person.press("Redo")
        solve()
        assert rewards() == [("b", 1), ("a", 1)]
        person.press("Record again")
        person.sees("Steps: 0")
        person.mouse.click(*person.point(10, 50))
        page.keyboard.type("x")
        person.press("Done")
        person.sees("error")
        expect(page.get_by_label("Result")).to_contain_text("The earlier recording is kept.")
    assert rewards() == [("b", 1), ("a", 1)]
    assert len(actions_of("a")) == 2


@pytest.mark.slow
def test_a_recording_is_engine_actions_that_the_other_commands_accept(cli, hub, page):
    seed = {"issues": ISSUES, "habit": "logs"}
    bundle(Path("tasks"), "add", seed=seed, golden=None, reward=REWARD, instruction="Add <one>.")
    with recording(hub) as (process, url):
        assert page.request.get(url.rsplit("/", 2)[0] + "/view").status == 404
        person = Person(page, url, (1700, 950))
        person.sees("Add <one>.")
        mouse, point = person.mouse, person.point
        mouse.click(*point(10, 10))
        person.pause("Steps: 1")
        person.press("Start over")
        person.sees("Steps: 0")
        mouse.click(*point(10, 10))
        mouse.click(*point(10, 50))
        page.keyboard.insert_text("Zoë 7")
        page.keyboard.press("Backspace")
        mouse.move(*point(400, 400))
        mouse.down()
        mouse.move(*point(500, 450))
        mouse.up()
        page.evaluate("addEventListener('wheel', () => { document.title = 'turned' })")
        mouse.wheel(0, 120)
        # A wheel's event reaches the page some time after the call returns.
        expect(page).to_have_title("turned", timeout=PATIENCE)
        person.pause("Steps: 6")
        mouse.dblclick(*point(600, 500))
        page.get_by_label("Answer").fill("One")
        page.get_by_role("button", name="Done").click()
        person.sees("add: scored 1")
        person.press("Finish")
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
