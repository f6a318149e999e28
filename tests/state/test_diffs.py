import copy
import json

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.catalog import App, Legacy
from hub.state.legacy import legacy_diff
from hub.state.report import diff_text
from tests.strategies import canonical, seeded, state_pairs


def diff(kind, old, new, **facts):
    sides = (json.dumps(state).encode() for state in (old, new))
    return json.loads(diff_text(kind, *sides, App(name="any", **facts)))


@seeded
@given(state_pairs())
def test_a_diff_is_empty_exactly_when_the_states_are_equal(pair):
    equal = canonical(pair[0]) == canonical(pair[1])
    for kind in ("flat", "items", "patch", "deep"):
        assert (not diff(kind, *pair)) == equal, kind


@seeded
@given(state_pairs())
@pytest.mark.slow
def test_volatile_paths_alone_make_no_diff(pair):
    old, new = pair
    rest = [{key: value for key, value in state.items() if key != "a"} for state in pair]
    equal = canonical(rest[0]) == canonical(rest[1])
    for kind in ("flat", "items", "patch", "deep"):
        assert (not diff(kind, old, new, volatile=("a",))) == equal, kind


@seeded
@given(state_pairs(), st.sampled_from(["flat", "top_added_modified", "top_old_new"]))
@pytest.mark.slow
def test_a_diff_of_large_text_is_that_of_the_parsed_states(pair, shape):
    """Wide indents make every array and object large, and the two sides' text unlike."""
    old, new = (state | {"half": [name]} for state, name in zip(pair, ("a", "\ud83d"), strict=True))
    texts = (json.dumps(old, indent=500).encode(), json.dumps(new, indent=501).encode())
    found = diff_text("legacy", *texts, App(name="any", legacy=Legacy(diff=shape)))
    assert canonical(json.loads(found)) == canonical(legacy_diff(shape, old, new))


@seeded
@given(state_pairs())
def test_the_patch_turns_the_baseline_into_the_current_state(pair):
    old, new = pair
    patched = jsonpatch.apply_patch(copy.deepcopy(old), diff("patch", old, new))
    assert canonical(patched) == canonical(new)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"a": {"b": 1, "c": 2}}, {"a": {"c": 2, "b": 3}}, {"a.b": {"old": 1, "new": 3}}),
        ({"a": [1]}, {"a": [1, 2]}, {"a": {"old": [1], "new": [1, 2]}}),
        ({"a": None}, {"b": None}, {"a": {"old": None}, "b": {"new": None}}),
        ({"a": [1]}, {"a": [True]}, {"a": {"old": [1], "new": [True]}}),
        ({"a": 1}, {"a": 1.0}, {}),
        ({"a": 10**20}, {"a": 10**20 + 1}, {"a": {"old": 10**20, "new": 10**20 + 1}}),
        (
            {"a": {"b": {"c": 1}, "b.c": 1}},
            {"a": {"b": {"c": 2}, "b.c": 3}},
            {"a.b.c": {"old": 1, "new": 2}, 'a["b.c"]': {"old": 1, "new": 3}},
        ),
    ],
)
def test_the_flat_diff(old, new, expected):
    assert canonical(diff("flat", old, new)) == canonical(expected)


def test_the_items_diff_goes_into_arrays_by_id_and_reports_a_new_order():
    old = {"mail": [{"id": "e7", "star": False}, {"id": "e8"}], "tags": ["a", "b"]}
    new = {"mail": [{"id": "e8"}, {"id": "e7", "star": True}], "tags": ["a", "c"]}
    assert diff("items", old, new) == {
        "mail[order]": {"old": ["e7", "e8"], "new": ["e8", "e7"]},
        "mail[id=e7].star": {"old": False, "new": True},
        "tags[1]": {"old": "b", "new": "c"},
    }


def rooms(names, key="roomId", **fields):
    return {
        "rooms": [{"ownerId": "u1", key: name, "name": fields.get(name, name)} for name in names]
    }


@pytest.mark.parametrize("key", ["roomId", "room_id", "roomID", "_id", "uuid", "key"])
def test_the_items_diff_follows_elements_that_shift_by_an_id_of_another_name(key):
    new = rooms("zabc", key, b="Renamed")
    assert diff("items", rooms("abc", key), new) == {
        f"rooms[{key}=b].name": {"old": "b", "new": "Renamed"},
        f"rooms[{key}=z]": {"new": new["rooms"][0]},
    }
    assert list(diff("items", rooms("abc", key), rooms("cab", key))) == ["rooms[order]"]


def test_such_elements_go_by_position_while_none_has_shifted():
    assert list(diff("items", rooms("ab"), rooms("abc", b="B"))) == ["rooms[1].name", "rooms[2]"]
    traded = rooms("ba", b="a", a="b")
    assert list(diff("items", rooms("ab"), traded)) == ["rooms[0].roomId", "rooms[1].roomId"]


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        (list(range(500)), list(range(-1, 499)), 2),
        ([n % 9 for n in range(500)], [n % 9 for n in range(1, 501)], 2),
        ([[n] for n in range(500)], [[n] for n in (499, *range(499))], 2),
        ([False] * 500, [n in (3, 400) for n in range(500)], 2),
        (rooms("abcdef")["rooms"], rooms("zabcde", a="A")["rooms"], 3),
    ],
    ids=["feed", "repeating values", "moved", "edited in place", "shifted and edited"],
)
def test_a_patch_is_as_long_as_the_change(old, new, count):
    patch = diff("patch", {"v": old}, {"v": new})
    assert (len(patch), jsonpatch.apply_patch({"v": old}, patch)) == (count, {"v": new})


@seeded
@given(st.lists(st.integers(0, 5), max_size=12), st.lists(st.integers(0, 5), max_size=12))
def test_a_patch_between_any_two_arrays_applies(old, new):
    assert jsonpatch.apply_patch({"v": old}, diff("patch", {"v": old}, {"v": new})) == {"v": new}


def test_an_array_with_too_many_changes_is_reported_whole(monkeypatch):
    monkeypatch.setattr("hub.state.diff.MAX_CHANGES", 10)
    old, new = ({"a": {"many": [n] * 11, "few": [n, n]}} for n in (0, 1))
    assert list(diff("items", old, new)) == ["a.many", "a.few[0]", "a.few[1]"]


def test_a_volatile_path_does_not_hide_its_neighbours():
    old, ticked = {"s": [{"price": 1, "n": 1}]}, {"s": [{"price": 2, "n": 1}]}
    assert diff("flat", old, ticked, volatile=("s.*.price",)) == {}
    bought = {"s": [{"price": 2, "n": 2}]}
    assert list(diff("items", old, bought, volatile=("s.*.price",))) == ["s[0].n"]


@pytest.mark.parametrize(
    ("shape", "changed", "was_zero", "added", "removed"),
    [
        ("top_added_modified", {"modified": 2}, {"added": 2}, {"added": 2}, None),
        ("top_added_modified_by_presence", {"modified": 2}, {"modified": 2}, {"added": 2}, None),
        ("top_modified_only", {"modified": 2}, {"modified": 2}, {"modified": 2}, None),
        ("top_added_or_old_new", {"old": 1, "new": 2}, {"old": 0, "new": 2}, {"added": 2}, None),
        ("top_old_new_no_removals", {"old": 1, "new": 2}, {"old": 0, "new": 2}, {"new": 2}, None),
        ("top_old_new", {"old": 1, "new": 2}, {"old": 0, "new": 2}, {"new": 2}, {"old": 1}),
        ("top_from_to", {"from": 1, "to": 2}, {"from": 0, "to": 2}, {"to": 2}, {"from": 1}),
    ],
)
def test_the_legacy_shapes(shape, changed, was_zero, added, removed):
    old, new = {"same": [1], "c": 1, "z": 0, "r": 1}, {"same": [1], "c": 2, "z": 2, "a": 2}
    expected = {"c": changed, "z": was_zero, "a": added} | ({"r": removed} if removed else {})
    assert diff("legacy", old, new, legacy=Legacy(diff=shape)) == expected
