"""The app in docs/logic.md, and one that keeps every input and can be made to fail."""

import re
from pathlib import Path

DOCS = (Path(__file__).parents[2] / "docs/logic.md").read_text()
ANSWER = 734_901_268
WORLD = {"answer": ANSWER, "guesses": []}

TAPE = """
from .faults import FAULTS

def view(world):
    return {"count": len(world["tape"]), "link": world.get("link"), "x": 1 / world.get("by", 1)}

def act(world, input):
    if isinstance(input, str):
        return FAULTS[input](world)
    return world | {"tape": [*world["tape"], input]}
"""
FAULTS = """
FAULTS = {
    "raises": lambda world: int(f"x{world['answer']}"),
    "exits": lambda world: exit(1),
    "no world": lambda world: None,
    "not JSON": lambda world: {"a": float("nan")},
    "too large": lambda world: {"a": "x" * 2_000_000},
}
"""


def write_apps(folder):
    files = dict(re.findall(r"`games/(\S+)`:\n\n```\w+\n(.*?)```", DOCS, re.DOTALL))
    files |= {
        "tape/logic.py": TAPE,
        "tape/faults.py": FAULTS,
        "tape/dist/index.html": "<!doctype html><title>Tape</title>",
        "tape/mock.defaults.json": '{"tape": []}',
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def logic_flags(folder):
    return "--apps", write_apps(folder), "--allow-logic"
