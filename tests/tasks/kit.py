"""Small bundles in the dataset's form, for the tally app."""

import asyncio
import json
import time
from pathlib import Path
from textwrap import dedent, indent

from hub.agents.runner import Attempt, play
from hub.tasks import Engine

APPS = Path(__file__).with_name("apps")
SAMPLES = Path(__file__).with_name("samples")
ROOT = Path(__file__).parents[2]

URL = 'URL = "__CUA_GYM_TALLY_URL__"'
STEPS = [
    {
        "type": "download",
        "parameters": {"files": [{"url": "./initial_setup.py", "path": "/home/user/setup.py"}]},
    },
    {"type": "execute", "parameters": {"command": "python3 /home/user/setup.py"}},
]
LAUNCH = 'subprocess.Popen(["google-chrome", f"{URL}/?sid={sid}"], env={"DISPLAY": ":0"})'
SCORE = 'print("REWARD:", float(go()["current_state"]["count"] == 1))'
ADD_ONE = 'post("set_current", go()["current_state"] | {"count": 1})'
CLICK = 'def solve(page):\n    page.get_by_role("button", name="Add").click()\n'

_HELPERS = """
# Whatever the runner does wrong, no call leaves this machine.
assert URL.split("/")[2].startswith("127.0.0.1:"), URL
def go(url=URL):
    return json.load(urllib.request.urlopen(f"{url}/go?sid={sid}"))
def post(action, state, url=URL):
    body = json.dumps({"action": action, "state": state}).encode()
    urllib.request.urlopen(f"{url}/post?sid={sid}", body).read()
"""


def bundle(
    root,
    name,
    *,
    url=URL,
    sid="os.urandom(8).hex()",
    sid_file="/tmp/task_web_sid",
    seed=None,
    setup=LAUNCH,
    golden=ADD_ONE,
    reward=SCORE,
    files=None,
    **spec,
):
    """The task is to add one. The scripts' bodies may use URL, sid, go() and post().

    In `files` and `spec`, None leaves an entry out.
    """
    seed = {"title": "Boxes in the store room", "count": 0} | (seed or {})

    def script(body, first=f'sid = open("{sid_file}").read()'):
        head = f"import json, os, subprocess, sys, time, urllib.request\n{dedent(url)}\n"
        return f"{head}{_HELPERS}{first}\n{dedent(body)}\n"

    seeding = f'sid = {sid}\nopen("{sid_file}", "w").write(sid)\npost("set", {seed!r})'
    spec = {
        "id": name,
        "instruction": "Add one.",
        "app_type": "tally_mock",
        "config": STEPS,
        "evaluator": {"type": "python", "url": "./reward.py"},
    } | spec
    contents = {
        "task.json": json.dumps({key: value for key, value in spec.items() if value is not None}),
        "initial_setup.py": script(setup, seeding),
        "golden_patch.py": golden and script(golden),
        "reward.py": script(reward),
    }
    for file, content in (files or {}).items():
        contents[file] = script(content.body) if isinstance(content, Script) else content
    return write_files(root / name, contents)


class Script:
    """A file that gets the same helpers as the bundle's own scripts."""

    def __init__(self, body):
        self.body = body


def write_files(folder, contents):
    for name, content in contents.items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def swallowing(body):
    """As the dataset's rewards do."""
    return f'try:\n{indent(dedent(body), "    ")}\nexcept Exception:\n    print("REWARD: 0.0")'


def played_by(agent, path, count=1, **keywords):
    """The attempts at the one task at that path, in real time."""

    async def main():
        async with Engine(path, time="real", **keywords) as engine:
            (task,) = engine.tasks.values()
            attempts = [Attempt(number, "test", agent) for number in range(count)]
            return [each async for each in play(engine, [(task, attempts)])]

    return asyncio.run(main())


def read_rows(path):
    rows = map(json.loads, path.read_text().splitlines())
    return sorted(rows, key=lambda row: (row["task"], row["rollout"]))


def assert_outcomes(found, expected):
    """An expected text is a list of parts, split at `…`, that the outcome has; the first, first."""

    def seen(name):
        outcome, wanted = found[name], expected.get(name)
        if isinstance(outcome, str) and isinstance(wanted, str):
            first, *others = wanted.split("…")
            if outcome.startswith(first) and all(part in outcome for part in others):
                return wanted
        return outcome

    assert {name: seen(name) for name in found} == expected


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
