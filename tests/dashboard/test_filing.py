"""The hub's side of the dashboard: where an event is filed, and what a listing finds."""

import pytest

DOCUMENT = {"Accept": "text/html"}


@pytest.fixture
def episode(client, sid):
    episode = client.episode()
    episode.session("notes", sid).set({"n": 1})
    episode.session("gmail", "other").set({"n": 2})
    return episode


def filed(episode):
    return [(event.kind, event.app, event.sid) for event in episode.report().events]


def test_go_typed_with_no_sid_is_filed_under_the_apps_session(episode, http, sid):
    assert http.get(f"{episode.page_url}/notes/go", headers=DOCUMENT).status_code == 403
    assert filed(episode) == [("graded_read", "notes", sid)]


@pytest.mark.parametrize("typed", ["go", "GO/", "state?sid=s", "history"])
def test_go_typed_with_no_app_is_an_offence_and_gets_no_hint(episode, http, typed):
    reply = http.get(f"{episode.page_url}/{typed}", headers=DOCUMENT)
    assert reply.status_code == 403
    assert "go back to the app" in reply.text
    assert filed(episode) == [("graded_read", "", "")]


def test_an_apps_own_stray_link_or_request_is_no_offence(episode, http):
    url = f"{episode.page_url}/go"
    assert http.get(url, headers={"X-Hub-Page": "p - 0"}).status_code == 403
    http.get(url, headers={**DOCUMENT, "Referer": f"{episode.page_url}/notes/"})
    assert filed(episode) == [("link_blocked", "", "")]


def test_a_harness_that_leaves_out_the_app_is_still_told_how_to_ask(episode, http):
    assert "/<app>/go" in http.get(f"{episode.harness_url}/go").json()["error"]


def test_listings_find_an_episodes_session_by_its_sid(episode, admin, sid):
    sessions = admin.get("/_hub/sessions", params={"q": sid, "episode": "*"}).json()["sessions"]
    assert [(each["episode"], each["app"]) for each in sessions] == [(episode.id, "notes")]
    asked = {"q": f"gmail {sid.upper()}", "contents": 1}
    [found] = admin.get("/_hub/episodes", params=asked).json()["episodes"]
    assert (found["id"], found["apps"], found["offences"]) == (episode.id, ["gmail", "notes"], 0)
