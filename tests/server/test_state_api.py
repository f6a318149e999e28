"""The actions of /post, as /go and /state show them."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from hypothesis import given, settings

from hub.catalog import RESOURCES, load_catalog
from tests.faults.kit import call
from tests.server.kit import Harness, assert_error
from tests.strategies import any_leaves, any_text, canonical, seeded, states


def sides(session):
    reply = session.go()
    return reply["initial_state"], reply["current_state"]


def test_an_episode_from_set_to_reset(gmail):
    reply = gmail.send({"state": {"n": 1}}).ok()
    assert (reply["success"], reply["sid"], reply["state"]) == (True, gmail.sid, {"n": 1})
    gmail.post("set_current", {"n": 2})
    assert gmail.go() == {
        "initial_state": {"n": 1},
        "current_state": {"n": 2},
        "state_diff": {"n": {"old": 1, "new": 2}},
    }
    stored = {"stored_state": {"n": 2}, "has_custom_state": True, "sid": gmail.sid}
    assert gmail.get("state").ok() == stored
    gmail.post("reset")
    assert sides(gmail) == ({"n": 1}, {"n": 1})
    gmail.post("set_initial", {"n": 0})
    assert sides(gmail) == ({"n": 0}, {"n": 1})
    gmail.post("set", {"n": 5})
    assert sides(gmail) == ({"n": 5}, {"n": 5})
    gmail.post("delete")
    assert gmail.get("go").headers["X-Hub-Session"] == "unknown"


def test_an_unknown_sid_shows_the_default_and_creates_nothing(hub, admin, gmail, sid):
    default = json.loads((RESOURCES / "apps/drive/mock.defaults.json").read_bytes())
    for session, expected in ((gmail, {}), (Harness(f"{hub.url}/drive", sid), default)):
        session.post("reset")
        answer = session.get("go")
        assert answer.headers["X-Hub-Session"] == "unknown"
        assert answer.ok() == {
            "initial_state": expected,
            "current_state": expected,
            "state_diff": {},
        }
        assert session.get("state").ok()["has_custom_state"] is False
    assert admin.get("/_hub/sessions", params={"q": sid}).json()["total"] == 0


@pytest.mark.parametrize("field", ["initial_state", "initialState"])
def test_a_first_set_current_takes_its_baseline_from_the_body(gmail, field):
    gmail.post("set_current", {"n": 2}, **{field: {"n": 1}})
    gmail.post("set_current", {"n": 3}, **{field: {"n": 9}})
    assert sides(gmail) == ({"n": 1}, {"n": 3})


def test_a_first_set_current_otherwise_starts_from_the_default_or_itself(hub, gmail, sid):
    drive = Harness(f"{hub.url}/drive", sid)
    default = drive.current()
    for session, baseline in ((drive, default), (gmail, {"n": 2})):
        session.post("set_current", {"n": 2})
        assert sides(session) == (baseline, {"n": 2})


def test_a_merge_goes_into_objects_and_replaces_all_else(gmail):
    gmail.post("set", {"a": {"b": 1, "c": [1]}, "d": 1, "e": {"f": 1}})
    gmail.post("set_current", {"a": {"c": [2], "new": None}, "e": None}, merge=True)
    merged = {"a": {"b": 1, "c": [2], "new": None}, "d": 1, "e": None}
    assert gmail.current() == merged
    gmail.post("set", {"d": 2}, merge=True)
    assert sides(gmail) == (merged | {"d": 2},) * 2


def test_concurrent_merges_lose_nothing(gmail):
    gmail.post("set", {"seen": {}})
    with ThreadPoolExecutor(16) as threads:
        list(
            threads.map(
                lambda n: gmail.post("set_current", {"seen": {n: n}}, merge=True), range(200)
            )
        )
    assert gmail.current() == {"seen": {str(n): n for n in range(200)}}


@pytest.mark.parametrize(
    ("last", "status", "cause"),
    [
        ({"op": "remove", "path": "/missing"}, 400, "/missing"),
        ({"op": "test", "path": "/n", "value": True}, 409, "another value"),
        ({"op": "replace", "path": "", "value": [1]}, 400, "must be a JSON object"),
        ({"op": "shuffle", "path": "/n"}, 400, "operation 2"),
        ("remove", 400, "operation 2"),
    ],
)
def test_a_patch_applies_whole_or_not_at_all(gmail, last, status, cause):
    gmail.post("set", {"n": 1, "list": []})
    first = {"op": "add", "path": "/list/-", "value": "x"}
    assert_error(gmail.send({"action": "patch", "patch": [first, last]}), status, cause)
    gmail.post("patch", patch=[first])
    assert gmail.changes() == {"list[0]": {"new": "x"}}


def test_different_sids_never_share_a_session(hub, sid):
    names = ["a.b", "ab", "AB", "a b", "a+b", "a/b", "..", "会话", "a%2Eb", "x" * 160]
    sessions = [Harness(f"{hub.url}/gmail", quote(sid + name, safe="")) for name in names]
    for session, name in zip(sessions, names, strict=True):
        assert session.post("set", {"name": name})["sid"] == sid + name
    assert [session.current()["name"] for session in sessions] == names


def test_head_has_the_headers_of_get_on_a_connection_that_stays_usable(http, gmail):
    gmail.post("set", {"n": 1})
    head, get = (http.request(way, f"/gmail/go?sid={gmail.sid}") for way in ("HEAD", "GET"))
    assert (head.content, int(head.headers["Content-Length"])) == (b"", len(get.content))


def test_no_sid_is_the_apps_one_shared_session(hub, sid):
    assert call(f"{hub.url}/zoom_web/post", {"state": {"n": sid}}).ok()["sid"] is None
    assert call(f"{hub.url}/zoom_web/go").ok()["current_state"] == {"n": sid}


def test_every_app_of_the_catalog_answers_with_no_bundle(hub, sid):
    folders = [app.dir for app in load_catalog().values() if app.dir]
    assert len(folders) == 98
    for folder in folders:
        Harness(f"{hub.url}/{folder}", sid).post("set", {"app": folder})
    assert [Harness(f"{hub.url}/{f}", sid).current()["app"] for f in folders] == folders


@settings(seeded, max_examples=60)
@given(state=states(any_leaves, any_text))
def test_any_state_comes_back_as_it_was_sent(hub, state):
    session = Harness(f"{hub.url}/gmail", "round-trip")
    session.post("set", {})
    session.post("set_current", state)
    reply = session.go("&diff=patch")
    assert canonical(reply["current_state"]) == canonical(json.loads(json.dumps(state)))
    assert len(reply["state_diff"]) == len(reply["current_state"])


def test_validation_warns_of_likely_mistakes_and_strict_refuses_them(hub, sid):
    drive = Harness(f"{hub.url}/drive", sid)
    default = drive.current()
    assert drive.send({"state": default}, "&validate=strict").ok()["warnings"] == []
    seed = {"itmes": {}, "viewMode": 3}
    refusal = drive.send({"state": seed}, "&validate=strict")
    assert_error(refusal, 422, "likely mistakes")
    assert drive.current() == default
    warnings = drive.send({"state": seed}, "&validate=1").ok()["warnings"]
    assert warnings == refusal.json()["warnings"]
    assert {warning["path"] for warning in warnings} == {"itmes", "viewMode"}
    assert drive.current() == seed


def test_validation_without_a_schema_is_an_error_and_not_a_pass(gmail):
    assert_error(gmail.send({"state": {}}, "&validate=1"), 400, "no default state")
