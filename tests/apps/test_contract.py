"""What every built-in app promises, whatever it is for."""

import json
import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

from tests.apps.kit import APPS, ROOT, validate

pytestmark = pytest.mark.parametrize("name", APPS)


def default_state(name):
    return json.loads((ROOT / f"apps/{name}/mock.defaults.json").read_text(encoding="utf-8"))


def test_each_row_of_the_action_table_has_one_test(name):
    text = (ROOT / f"schemas/{name}.actions.md").read_text(encoding="utf-8")
    table = re.search(r"(^\|.*\n)+", text, re.MULTILINE)[0]
    rows = [line.split("|")[1].strip() for line in table.splitlines()[2:]]
    files = Path(__file__).parent.glob(f"test_{name}*.py")
    members = [
        member
        for file in files
        for member in vars(import_module(f"tests.apps.{file.stem}")).items()
    ]
    tested = [
        test.action
        for label, test in members
        if label.startswith("test_") and hasattr(test, "action")
    ]
    assert Counter(tested) == Counter(set(rows))


def test_the_default_fits_the_schema(name):
    validate(name, default_state(name))


def test_a_new_session_saves_the_default(open_app, name):
    assert open_app(name).state() == default_state(name)


def test_a_whole_seed_is_kept_as_it_is_with_its_unknown_fields(open_app, name):
    seed = {**default_state(name), "addedByTask": {"answer": [42]}}
    assert open_app(name, seed).state() == seed


def test_a_seed_of_one_key_is_completed(open_app, name):
    app = open_app(name, {"addedByTask": 1})
    assert app.state().keys() == {*default_state(name), "addedByTask"}
    app.expect_changes({})
