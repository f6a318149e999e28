"""A rollout on a page that each test writes for itself, stepped without an event loop."""

import io
import os
from pathlib import Path

import psutil
from PIL import Image, ImageChops

from tests.processes import command_of
from tests.tasks.kit import bundle

APPS = Path(__file__).with_name("apps")
VIEWPORT = (640, 480)
SID = "desk"
#: With this variable, every screenshot that a test compares is kept in that folder, to be seen.
_GALLERY = os.environ.get("CUA_TEST_SCREENSHOTS")

_SETUP = """
os.makedirs("/home/user/Documents", exist_ok=True)
for name in ("notes.txt", "Documents/plan.txt", "Documents/quote.txt"):
    open(f"/home/user/{name}", "w").write(f"text of {name}")
subprocess.Popen(["google-chrome", f"{URL}/?sid={sid}"], env={"DISPLAY": ":0"})
"""
#: The score is the state's `score`. It prints what it was given, for the tests to read.
_REWARD = """
folder = "/home/user/Downloads"
for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
    print("download", name, open(f"{folder}/{name}", "rb").read(9))
print("answer", os.environ.get("CUA_GYM_AGENT_ANSWER"))
print("REWARD:", float(go()["current_state"].get("score", 0)))
"""
SCORING_BUTTON = '<button onclick="save({score: 1})">Score</button>'


def desk_task(root, name="desk", html=SCORING_BUTTON, script="", **parts):
    return bundle(
        root,
        name,
        url='URL = "__CUA_GYM_DESK_URL__"',
        sid=repr(SID),
        seed={"html": html, "script": script, "log": []},
        app_type="desk_mock",
        golden=None,
        **{"setup": _SETUP, "reward": _REWARD} | parts,
    )


def at_row(row, x=20):
    return {"x": x, "y": 40 * row + 15}


def click(row, x=20, **more):
    return {"type": "click", **at_row(row, x), **more}


def machinery(blocking):
    return blocking.run(blocking.engine._running())


class Desk:
    def __init__(self, engine, rollout):
        self.run, self.rollout = engine.run, rollout
        self.seen = self.run(rollout.observe())
        assert rollout.failure is None, repr(rollout.failure)

    def step(self, action, error=None, **more):
        self.seen = self.run(self.rollout.step(action, **more))
        assert (error is None) == (self.seen.action_error is None), self.seen
        assert error is None or error in self.seen.action_error
        return self.seen

    def click(self, row, x=20, **more):
        return self.step(click(row, x, **more))

    def click_at(self, x, y, **more):
        return self.step({"type": "click", "x": x, "y": y, **more})

    def click_in_pane(self, text, **more):
        """Click the smallest part of the browser's own pane that has this text."""
        found = f"""[...document.querySelectorAll(".panel *")]
            .filter((each) => each.textContent === {text!r} && !each.matches(".other"))
            .map((each) => each.getBoundingClientRect()).map((box) => [box.x + 6, box.y + 6])"""
        x, y = self.run(self.rollout.screen.desktop.pane.tab.evaluate(found))[-1]
        return self.click_at(x, y, **more)

    def press(self, *chords):
        for chord in chords:
            self.step({"type": "key", "text": chord})
        return self.seen

    def type(self, text):
        return self.step({"type": "type", "text": text})

    def wait(self, seconds):
        return self.step({"type": "wait", "seconds": seconds})

    @property
    def state(self):
        return self.run(self.rollout.state())["desk"]

    @property
    def log(self):
        return self.state["log"]

    @property
    def text(self):
        return self.run(self.rollout.text())

    def finish(self, *answer):
        return self.run(self.rollout.finish(*answer))

    @property
    def printed(self):
        """By the reward, once the rollout is finished."""
        return self.rollout.trace.scripts[-1].stdout.splitlines()


def changed_area(before, after):
    """The box in which two observations' screenshots differ, or None."""
    first, second = (Image.open(io.BytesIO(s.screenshot)).convert("RGB") for s in (before, after))
    assert first.size == second.size
    if _GALLERY:
        test = os.environ["PYTEST_CURRENT_TEST"].partition("::")[2].split()[0]
        second.save(Path(_GALLERY, f"{test}.png"))
    return ImageChops.difference(first, second).getbbox()


def renderers(browser):
    children = psutil.Process(browser.pid).children(recursive=True)
    return {each for each in children if "--type=renderer" in " ".join(command_of(each))}
