"""What a default state shows about an app, and the mistakes in a seed that this catches."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub import HubClient, HubError
from hub.catalog import RESOURCES
from hub.state.facts import Facts
from hub.state.mistakes import record_warnings
from hub.state.schema import infer_schema
from tests.tooling.test_schema import KEYS, VALUES

DEFAULT = {
    "currentUserId": "u1",
    "users": [{"userId": "u1", "name": "Ann"}, {"userId": "u2", "name": "Bo"}],
    "channels": [
        {"id": "general", "name": "general", "members": ["u1", "u2"], "unread": 1},
        {"id": "random", "name": "random", "members": [], "unread": 2},
    ],
    "messages": {
        "general": [{"messageId": 1, "senderId": "u1", "content": "Hi", "replyToMessageId": None}],
        "random": [{"messageId": 2, "senderId": "u2", "content": "Yo", "replyToMessageId": 1}],
    },
    "files": {"f1": {"id": "f1", "sharedWith": [{"userId": "u2"}]}},
}


def warnings(seed, default=DEFAULT, schema=None, **options):
    found = record_warnings(seed, Facts(default), schema or infer_schema(default), **options)
    return {warning["path"]: warning["message"] for warning in found}


def test_collections_their_ids_and_references_are_found():
    facts = Facts(DEFAULT)
    assert {slot.shape: slot.id_field for slot in facts.collections} == {
        "users[*]": "userId",
        "channels[*]": "id",
        "messages.*[*]": "messageId",
        "files.*": "id",
        "files.*.sharedWith[*]": None,
    }
    links = {s.shape: t.shape for s in facts.root.walk() for t in s.targets + s.key_targets}
    assert links == {
        "currentUserId": "users[*]",
        "channels[*].members[*]": "users[*]",
        "messages": "channels[*]",
        "messages.*[*].senderId": "users[*]",
        "messages.*[*].replyToMessageId": "messages.*[*]",
        "files.*.sharedWith[*].userId": "users[*]",
    }


@pytest.mark.parametrize(
    ("seed", "path", "words"),
    [
        ({"currentUserId": "u9"}, "currentUserId", '"u9" is the id of no record in users[*]'),
        ({"users": [], "currentUserId": "u1"}, "currentUserId", "no record in users[*]"),
        ({"messages": {"genral": []}}, "messages.genral", "no record in channels[*]"),
        ({"channels": [{"members": ["u1", "x"]}]}, "channels[0].members[1]", "no record"),
        ({"users": [{"userId": "a"}, {"userId": "a"}]}, "users[1].userId", "id of users[0]"),
        (
            {"messages": {"general": [{"messageId": 5, "text": "Hi"}]}},
            "messages.general[0].text",
            'has the field "text": it lacks senderId, content',
        ),
    ],
)
def test_a_mistake_is_named_by_its_path(seed, path, words):
    ((found, message),) = warnings(seed).items()
    assert found == path
    assert words in message


@pytest.mark.parametrize(
    "seed",
    [
        {"users": [{"userId": "new"}], "currentUserId": "new"},
        {"files": {"report": {"sharedWith": [{"userId": "u1"}]}}, "notesOfTheTask": {"a": 1}},
        {"currentUserId": None, "channels": [{"id": "x", "name": "Another", "unread": 99}]},
    ],
)
def test_a_partial_seed_takes_the_rest_from_the_default(seed):
    assert warnings(seed) == {}


def test_a_merge_may_refer_to_what_the_session_has():
    assert warnings({"currentUserId": "u9"}, whole=False) == {}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(KEYS, VALUES))
def test_any_default_is_a_sound_seed(default):
    assert warnings(default, default) == {}


@pytest.mark.parametrize("app", ["boards", "drive", "food", "mail"])
def test_a_built_in_default_is_a_sound_seed(hub, sid, app):
    default = json.loads((RESOURCES / "apps" / app / "mock.defaults.json").read_bytes())
    with HubClient(hub.url) as client:
        client.session(app, sid).set(default, strict=True)
        assert client.session(app, sid).read().current_state == default


def test_strict_knows_the_fields_that_only_the_schema_has(hub, sid):
    with HubClient(hub.url) as client:
        drive = client.session("drive", sid)
        drive.set({"items": {"a": {"name": "a.txt", "url": "/files/a.txt"}}}, strict=True)
        with pytest.raises(HubError, match=r'items\.a\.parentId: "nowhere" is the id of no record'):
            drive.set({"items": {"a": {"parentId": "nowhere"}}}, strict=True)
        with pytest.raises(
            HubError, match=r"items\.a\.title: no record in items\.\* has the field"
        ):
            drive.set({"items": {"a": {"title": "a.txt"}}}, strict=True)


def test_an_app_may_ship_a_schema(start_hub, copy_app, sid):
    folder = copy_app("notes_mock")
    (folder / "mock.defaults.json").write_text('{"notes": [{"id": "a"}]}')
    note = {"properties": {"color": {"enum": ["red"]}}}
    schema = folder / "mock.schema.json"
    schema.write_text(json.dumps({"properties": {"notes": {"items": note}}}), encoding="utf-16")
    with HubClient(start_hub("--apps", folder.parent).url) as client:
        notes = client.session("notes", sid)
        notes.set({"notes": [{"id": "b", "color": "red"}]}, strict=True)
        with pytest.raises(HubError, match='expected one of "red", not "blue"'):
            notes.set({"notes": [{"id": "b", "color": "blue"}]}, strict=True)
        for text, cause in [
            ("{", r"mock\.schema\.json"),
            ('{"type": "thing"}', r"is no JSON Schema: \$\.type"),
            ('{"$ref": "other.json"}', r"refers to other\.json, which is not in it"),
        ]:
            schema.write_text(text)
            with pytest.raises(HubError, match=cause):
                notes.set({}, strict=True)
