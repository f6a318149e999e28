"""Whatever a release let a program import can still be imported, and called as it was."""

import inspect
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

# A line is a module, then its names; a function's name is followed by its parameters.
LINES = [
    line.split()
    for path in sorted(Path(__file__).parent.glob("names-*.txt"))
    for line in path.read_text().splitlines()
]


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[0])
def test_a_released_module_keeps_its_names(line):
    module = import_module(line[0])
    for entry in line[1:]:
        name, _, released = entry.removesuffix(")").partition("(")
        found = reduce(getattr, name.split("."), module)
        if released:
            parameters = list(inspect.signature(found).parameters)
            assert [each for each in parameters if each in released.split(",")] == released.split(
                ","
            ), name


def test_an_old_name_is_the_new_object():
    from hub.browser.results import Outcome
    from hub.tasks.inside import paths

    from hub.contract.results import CheckResult
    from hub.tasks.scripts.inside import paths as moved_paths

    assert Outcome is CheckResult
    assert paths is moved_paths
