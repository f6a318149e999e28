"""What the benchmarks roll out: for each app, a task that opens it on its default state."""

import json
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

VIEWPORT = (1280, 720)

_SETUP = """import json, subprocess, urllib.request
url = "{url}"
open("/tmp/task_web_sid", "w").write("walk")
state = json.load(urllib.request.urlopen(url + "/go?sid=walk"))["initial_state"]
body = json.dumps({{"action": "set", "state": state}}).encode()
urllib.request.urlopen(url + "/post?sid=walk", body)
subprocess.Popen(["google-chrome", url + "/?sid=walk"])
"""
_REWARD = """import urllib.request
urllib.request.urlopen("{url}/go?sid=walk")
print("REWARD: 0")
"""
_KEYS = ("Enter", "Escape", "Tab", "ArrowDown", "Backspace", "Control+a")
_WORDS = ("plan", "Quarterly report", "42", "a")


def write_tasks(root: Path, apps: Iterable[str]) -> Path:
    """Each task's id is its app's name."""
    copy = {"files": [{"url": "./initial_setup.py", "path": "/home/user/setup.py"}]}
    for app in apps:
        (folder := root / app).mkdir(parents=True)
        url = f"__CUA_GYM_{app.upper()}_URL__"
        spec = {
            "id": app,
            "instruction": "Look around.",
            "app_type": f"{app}_mock",
            "config": [
                {"type": "download", "parameters": copy},
                {"type": "execute", "parameters": {"command": "python3 /home/user/setup.py"}},
            ],
            "evaluator": {"type": "python", "url": "./reward.py"},
        }
        (folder / "task.json").write_text(json.dumps(spec))
        (folder / "initial_setup.py").write_text(_SETUP.format(url=url))
        (folder / "reward.py").write_text(_REWARD.format(url=url))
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


def megabytes(process: psutil.Process) -> float:
    """The proportional set size (PSS) of a process and all its descendants."""
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            total += each.memory_full_info().pss
    return total / 1e6
