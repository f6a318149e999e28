import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from hub.state.schema import MAX_WARNINGS, infer_schema, seed_warnings

DEFAULT = {
    "user": {"displayName": "Ann", "age": 30, "manager": None, "address1": "Elm St"},
    "emails": [
        {"id": "e1", "starred": False, "date": "2026-01-01", "createdAt": "2026-01-01"},
        {"id": "e2", "starred": True, "labels": ["work"], "snoozedUntil": None},
    ],
    "files": {"file_001": {"id": "file_001", "size": 1}, "file_002": {"id": "file_002", "size": 2}},
    "channels": {"general": [{"text": "hi", "likes": 1}], "design": [{"text": "yo", "likes": 0}]},
    "cells": {"A1": "Total", "B12": "Tax"},
    "drafts": [],
}


def warnings(seed, schema=None):
    found = seed_warnings(seed, schema or infer_schema(DEFAULT))
    return {warning["path"]: warning["message"] for warning in found}


@pytest.mark.parametrize(
    "seed",
    [
        {},
        DEFAULT,
        {"emails": [{"id": "x"}]},
        {"user": None, "emails": [{"starred": None}]},
        {"user": {"age": 30.5, "manager": {"id": 1}}},
        {"drafts": [1, {"anything": True}]},
        {"files": {"file_003": {"size": 5}, "report": {"size": 6}}},
        {"channels": {"designs": [{"text": "new"}]}},
        {"cells": {"A1": 12, "A2": True}},
        {"user": {"address2": "Flat 4"}, "taskNotes": 1},
        {"emails": [{"data": 1, "createdBy": "ann", "_id": 1}]},
        {"emails": [{"labels": [], "label": "both are given, so neither is a slip"}]},
    ],
)
def test_a_partial_or_extended_seed_has_no_warnings(seed):
    assert warnings(seed) == {}


@pytest.mark.parametrize(
    ("seed", "path", "meant"),
    [
        ({"email": []}, "email", "emails"),
        ({"emials": []}, "emials", "emails"),
        ({"user": {"display_name": "A"}}, "user.display_name", "displayName"),
        ({"emails": [{}, {"stared": True}]}, "emails[1].stared", "starred"),
        ({"emails": [{"sterred": True}]}, "emails[0].sterred", "starred"),
        ({"files": {"a.txt": {"Size": 1}}}, 'files["a.txt"].Size', "size"),
    ],
)
def test_a_misspelt_key_is_reported_with_the_one_meant(seed, path, meant):
    ((found, message),) = warnings(seed).items()
    assert found == path
    assert message.endswith(f'did you mean "{meant}"?')


def test_a_wrong_type_is_reported_by_path():
    seed = {"emails": [{"starred": "true"}], "files": [], "channels": {"new": [{"likes": True}]}}
    assert warnings(seed) == {
        "emails[0].starred": 'expected boolean or null, not the string "true"',
        "files": "expected object or null, not the array []",
        "channels.new[0].likes": "expected number or null, not the boolean true",
    }


def test_a_written_schema_keeps_its_choices_but_a_seed_may_still_be_partial():
    record = {"type": "object", "required": ["id"], "properties": {"title": {"type": "string"}}}
    schema = {
        "required": ["view"],
        "properties": {
            "view": {"enum": ["grid", "list"]},
            "open": {"anyOf": [{"type": "null"}, {"$ref": "#/$defs/record"}]},
            "rows": {"items": {"$ref": "#/$defs/record"}},
        },
        "$defs": {"record": record},
    }
    assert warnings({"open": {"title": "A"}}, schema) == {}
    assert warnings({"view": "table", "open": {"titel": "A"}, "rows": [{}]}, schema) == {
        "view": 'expected one of "grid", "list", not "table"',
        "open.titel": 'unknown key "titel": did you mean "title"?',
        "rows[0]": "'id' is a required property",
    }


def test_warnings_are_bounded_in_number_and_length():
    found = warnings({"emails": ["x" * 10_000] * 1000})
    assert len(found) == MAX_WARNINGS
    assert max(map(len, found.values())) < 200


def test_a_deeply_nested_default_can_be_used():
    state = {}
    for _ in range(199):
        state = {"child": state}
    assert warnings(state, infer_schema(state)) == {}


KEYS = st.sampled_from(["id", "name", "names", "Name", "u1", "u2", "a.b", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(KEYS, VALUES))
def test_any_default_passes_the_valid_schema_inferred_from_it(default):
    schema = infer_schema(default)
    Draft202012Validator.check_schema(schema)
    assert seed_warnings(default, schema) == []
