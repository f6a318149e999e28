"""What the benchmarks roll out: for each app, a task that opens it on its default state."""

import json
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from hub.errors import HubError
from hub.tasks.engine.browser_screen import BrowserScreen
from hub.tasks.engine.rollout import Rollout

VIEWPORT = (1280, 720)
CLOCK = "2031-05-14T09:00:00Z"

# As the dataset's do, they import `requests`. A contender with no episodes gives each run a sid.
_PREAMBLE = """import hashlib, json, os, subprocess, requests
url, sid = "{url}", os.environ.get("BENCHMARK_SID", "walk")
"""
_SETUP = """state = requests.get(f"{url}/go?sid={sid}").json()["initial_state"]
requests.post(f"{url}/post?sid={sid}", json={"action": "set", "state": state}).raise_for_status()
subprocess.Popen(["google-chrome", *(f"{url}/?sid={sid}" + "&again" * n for n in range(TABS))])
"""
# Work that changes other fields gets another score.
_REWARD = """changed = sorted(requests.get(f"{url}/go?sid={sid}").json()["state_diff"])
print("REWARD:", hashlib.sha256(json.dumps(changed).encode()).digest()[0] / 256)
"""
#: Most clicks at random points would do nothing.
_CONTROLS = "button, input, textarea, select, a, [role], li, tr"
_MIDDLES = """[...document.querySelectorAll(%r)]
    .flatMap((each) => {
        const box = each.getBoundingClientRect();
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.floor);
        const leaves = each.matches('a[href$="/go"], a[href*="/go?"]');
        return !leaves && each.contains(document.elementFromPoint(x, y)) ? [[x, y]] : [];
    })"""
_KEYS = ("Enter", "Escape", "Tab", "ArrowDown", "Backspace", "Control+a")
_WORDS = ("plan", "Quarterly report", "42", "a")


def write_tasks(root: Path, apps: Iterable[str], tabs: int = 1) -> Path:
    """Each task's id is its app's name, and says so if it starts with several tabs."""
    copy = {"files": [{"url": "./initial_setup.py", "path": "/home/user/setup.py"}]}
    for app in apps:
        name = app if tabs == 1 else f"{app}-in-{tabs}-tabs"
        (folder := root / name).mkdir(parents=True)
        preamble = _PREAMBLE.format(url=f"__CUA_GYM_{app.upper()}_URL__")
        spec = {
            "id": name,
            "instruction": "Look around.",
            "app_type": f"{app}_mock",
            "config": [
                {"type": "download", "parameters": copy},
                {"type": "execute", "parameters": {"command": "python3 /home/user/setup.py"}},
            ],
            "evaluator": {"type": "python", "url": "./reward.py"},
        }
        (folder / "task.json").write_text(json.dumps(spec))
        (folder / "initial_setup.py").write_text(preamble + _SETUP.replace("TABS", str(tabs)))
        (folder / "reward.py").write_text(preamble + _REWARD)
    return root


def random_actions(seed: str) -> Iterator[dict[str, Any]]:
    """Mostly clicks, with some typing, keys, scrolls and drags."""
    chance = random.Random(seed)
    width, height = VIEWPORT
    while True:
        point = {"x": chance.randrange(width), "y": chance.randrange(height)}
        end = {"to_x": chance.randrange(width), "to_y": chance.randrange(height)}
        yield chance.choice(
            [{"type": "click", **point}] * 12
            + [{"type": "type", "text": chance.choice(_WORDS)}] * 3
            + [{"type": "key", "text": chance.choice(_KEYS)}] * 3
            + [{"type": "scroll", **point, "dy": chance.choice((-300, 300))}]
            + [{"type": "drag", **point, **end}]
        )


async def controls(rollout: Rollout, selector: str = _CONTROLS) -> list[dict[str, int]]:
    """The middle of each thing on the screen that looks as if it could be clicked."""
    if (
        not rollout.done
        and isinstance(rollout.screen, BrowserScreen)
        and not rollout.screen.desktop.pane.shown
    ):
        with suppress(HubError):
            tab, top = rollout.screen.window.tab, rollout.screen.desktop.devices.top
            middles = await tab.evaluate(_MIDDLES % selector)
            return [{"x": int(x * tab.zoom), "y": int(y * tab.zoom) + top} for x, y in middles]
    return []


async def aimed(action: dict[str, Any], rollout: Rollout, chance: random.Random) -> dict[str, Any]:
    """A click is moved to a control, if there is one."""
    found = await controls(rollout) if action["type"] == "click" else []
    return action | chance.choice(found) if found else action


async def aimed_clicks(rollout: Rollout, seed: str, count: int) -> list[dict[str, Any]]:
    """Play that many clicks at controls, and return them, for others to repeat."""
    chance, played = random.Random(seed), []
    clicks = (action for action in random_actions(seed) if action["type"] == "click")
    for click in islice(clicks, count):
        played.append(await aimed(click, rollout, chance))
        await rollout.step(played[-1])
    return played


def megabytes(process: psutil.Process) -> float:
    """The proportional set size (PSS) of a process and all its descendants."""
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            total += each.memory_full_info().pss
    return total / 1e6
