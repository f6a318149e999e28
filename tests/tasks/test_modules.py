"""Tasks of our own kind: a task.py with variants, setup, solve and evaluate."""

import pytest

from tests.tasks.kit import assert_outcomes, write_files

MODULE = """
from amounts import AMOUNTS
from hub.tasks import Variant

APPS = ["tally"]

def variants():
    return {
        split: [Variant(name=f"to-{n}", instruction=f"Count to {n}.", data={"n": n})]
        for split, n in AMOUNTS.items()
    }

def setup(variant, sessions):
    sessions["tally"].set({"title": "Boxes in the store room", "count": 0})
    return {"tally": "/shelf?row=1"}

def solve(variant, page):
    for _ in range(variant.data["n"]):
        page.get_by_role("button", name="Add").click()

def evaluate(variant, sessions):
    return sessions["tally"].read().state_diff == {"count": {"old": 0, "new": variant.data["n"]}}
"""


def module(root, name, more="", amounts='{"train": 1}'):
    write_files(root / name, {"task.py": MODULE + more, "amounts.py": f"AMOUNTS = {amounts}"})


@pytest.mark.slow
def test_variants_by_split_are_set_up_solved_and_evaluated(cli):
    module(cli.tasks, "count", amounts='{"train": 1, "test": 3}')
    module(cli.tasks, "other", amounts='{"train": 2}')
    assert list(cli.listed("--split", "train")) == ["count/to-1", "other/to-2"]
    found = cli.outcomes("oracle", "--id", "count", "--jobs", 1, "--isolation", "rewrite")
    assert found == {"count/to-1": 1, "count/to-3": 1}
    views = [path.read_text() for path in cli.out.parent.rglob("0/index.html")]
    assert ["open /tally/shelf?row=1&amp;sid=" in view for view in views] == [True, True]


def test_faults_of_a_module_are_named(cli):
    faults = {
        "import": ("import not_installed", "task.py failed to load…not_installed"),
        "no-evaluate": ("del evaluate", "task.py must define evaluate()"),
        "no-apps": ("APPS = 'tally'", "task.py must list the names of its apps"),
        "no-splits": ("variants = lambda: []", "variants() must return"),
        "setup/to-1": ("setup = lambda *_: 1 / 0", "setup() crashed…ZeroDivisionError"),
        "result/to-1": ("evaluate = lambda *_: None", "evaluate() crashed…returned None"),
        "solve/to-1": ("solve = lambda page: 0", "solve() in task.py must take 2 arguments"),
    }
    for name, (more, _) in faults.items():
        module(cli.tasks, name.partition("/")[0], more)
    expected = {name: f"error None: {reason}" for name, (_, reason) in faults.items()}
    assert_outcomes(cli.outcomes("oracle", "--jobs", 1, code=1), expected)
