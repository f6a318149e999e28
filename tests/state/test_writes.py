"""A harness's write: reading its body, and patching."""

import json

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.errors import BadInput, Conflict
from hub.state.actions import read_command
from hub.state.patching import patched
from tests.strategies import canonical, seeded


def read(body):
    return read_command(json.dumps(body).encode(), 200)


@pytest.mark.parametrize(
    ("body", "key", "meant"),
    [
        ({"Action": "set_current", "state": {}}, "Action", "action"),
        ({"action ": "reset"}, "action ", "action"),
        ({"actoin": "set_current", "state": {}}, "actoin", "action"),
        ({"ACTION": "SET-CURRENT", "state": {}}, "ACTION", "action"),
        ({"action": "set", "Merge": True, "state": {}}, "Merge", "merge"),
        ({"merged": True, "state": {}}, "merged", "merge"),
        ({"State": {}}, "State", "state"),
        (
            {"action": "set_current", "state": {}, "InitialState": {}},
            "InitialState",
            "initial_state",
        ),
        ({"action": "restore", "Rev": 1}, "Rev", "rev"),
    ],
)
def test_a_misspelt_key_is_named(body, key, meant):
    with pytest.raises(BadInput, match=f'"{key}": write it "{meant}"'):
        read(body)


@pytest.mark.parametrize(
    "extra",
    [{"sid": "s"}, {"actions": []}, {"section": "a"}, {"stats": {}}, {"path": "/", "ref": 1}],
)
def test_other_unknown_keys_are_ignored(extra):
    assert read({"state": {"n": 1}, **extra}) == read({"state": {"n": 1}})


SEED = {"a": [1, {"b": [True, "x"]}], "c": {"d": {}, "": 0}}
pointers = st.sampled_from(
    [
        "/a",
        "/a/0",
        "/a/1",
        "/a/-",
        "/a/1/b",
        "/a/1/b/0",
        "/a/9",
        "/c",
        "/c/d",
        "/c/d/e",
        "/c/",
        "/z",
    ]
)
operations = st.fixed_dictionaries(
    {
        "op": st.sampled_from(["add", "remove", "replace", "copy", "copy", "move", "move"]),
        "path": pointers,
        "from": pointers,
        "value": st.sampled_from([2, [], {"b": [0]}]),
    }
)


@seeded
@given(st.lists(operations, max_size=6))
def test_a_patch_does_what_jsonpatch_does(patch):
    """Each operation that does not apply is checked alone, so that the rest still make a chain."""
    state, chain = SEED, []
    for operation in patch:
        text = json.dumps([*chain, operation]).encode()
        try:
            state = jsonpatch.apply_patch(state, [operation])
        except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError):
            with pytest.raises(BadInput, match=f"operation {len(chain) + 1}"):
                patched(json.dumps(SEED).encode(), text, 200)
            continue
        chain.append(operation)
        found = json.loads(patched(json.dumps(SEED).encode(), text, 200))
        assert canonical(found) == canonical(state)


@pytest.mark.parametrize(("path", "value"), [("/a/1/b/0", 1), ("/z", None), ("/a/-", 1), ("", {})])
def test_a_test_that_fails_is_a_conflict(path, value):
    patch = json.dumps([{"op": "test", "path": path, "value": value}]).encode()
    with pytest.raises(Conflict, match="has another value"):
        patched(json.dumps(SEED).encode(), patch, 200)
