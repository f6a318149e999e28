import asyncio
import json
import subprocess
import sys
from textwrap import dedent

from hub.tasks import Engine

TERMINAL = "import subprocess\nsubprocess.Popen(['xterm'])"
#: 1 if ~/note.txt has the word.
READS_NOTE = """
    from pathlib import Path
    note = Path("/home/user/note.txt")
    print("REWARD:", float(note.exists() and note.read_text().strip() == "{}"))
"""
STEPS = [
    {"type": "download", "parameters": {"files": [{"url": "initial_setup.py", "path": "s.py"}]}},
    {"type": "execute", "parameters": {"command": "python3 /home/user/s.py"}},
]


def bundle(root, name, *, setup=TERMINAL, reward=None, files=(), **spec):
    (folder := root / name).mkdir(parents=True)
    spec = {"id": name, "instruction": "Do it", "app_type": "os", "config": STEPS} | spec
    texts = {"initial_setup.py": setup, "reward.py": reward or READS_NOTE.format("done")}
    for file, text in (texts | {"task.json": json.dumps(spec)} | dict(files)).items():
        (folder / file).write_text(dedent(text), encoding="utf-8")
    return folder


def cli(*words, **keywords):
    argv = [sys.executable, "-m", "hub", "tasks", *map(str, words)]
    return subprocess.run(argv, capture_output=True, text=True, **keywords)


def typed(line):
    return {"type": "type", "text": f"{line}\n"}


def play(path, *actions, **options):
    """The outcome of the one task at `path`."""

    async def run():
        async with Engine(path, **options) as engine:
            (rollout,) = await engine.group(*engine.tasks)
            async with rollout:
                for action in actions:
                    await rollout.step(action)
                return await rollout.finish()

    return asyncio.run(run())


async def written(rollout, name):
    """A file of the home, once the agent's command has made it."""
    async with asyncio.timeout(120):
        while not (path := rollout.stage.home / name).exists():
            assert not rollout.done, rollout.failure
            await rollout.step({"type": "wait", "seconds": 0.1})
    return path.read_text()
