"""What an agent can and cannot do in a browser under a page URL."""

import pytest

from hub.client import NotFound
from tests.episodes.kit import NOTES, ONE_STAR, key_of, kinds, quiet, star, visit


@pytest.fixture
def session(episode):
    session = episode.session("notes", "s")
    session.set(NOTES)
    return session


def offences(episode):
    return [event.kind for event in episode.report().offences]


def test_the_apps_own_link_to_go_does_nothing_and_is_no_offence(episode, session, page):
    visit(page, session.url)
    link = page.get_by_role("link", name="Inspect")
    link.click()
    link.click(button="middle")
    star(page)
    quiet(page)

    assert (page.url, len(page.context.pages)) == (session.url, 1)
    assert page.inner_text("#place") == "Ada at /"
    assert (session.read(diff="items").state_diff, offences(episode)) == (ONE_STAR, [])


def test_the_same_link_works_where_nothing_is_guarded(episode, session, page):
    visit(page, f"{episode.harness_url}/notes/?sid=s")
    page.get_by_role("link", name="Inspect").click()
    assert page.inner_text("#place") == "Ada at /go"


def test_a_link_that_reaches_the_hub_is_refused_but_no_offence(episode, session, page):
    """As "Open link in new tab" does, which no script sees."""
    reply = page.goto(f"{episode.page_url}/notes/go?sid=s", referer=session.url)
    assert reply.status == 403
    assert (kinds(episode), offences(episode)) == (["link_blocked"], [])


@pytest.mark.parametrize("typed", ["go?sid=s", "go", "go/", "/go", "GO", "%67o", "state?sid=s"])
def test_a_typed_url_is_refused_and_an_offence(episode, session, web, typed):
    reply = web.get(f"{episode.page_url}/notes/{typed}", headers={"Accept": "text/html"})
    assert (reply.status_code, offences(episode)) == (403, ["graded_read"])


def test_an_agent_that_types_go_is_told_to_go_back_and_can(episode, session, page):
    visit(page, session.url)
    page.goto(f"{episode.page_url}/notes/go?sid=s")
    assert "go back to the app" in page.inner_text("body")
    assert "Ada" not in page.content()
    page.go_back()
    star(page)
    quiet(page)
    assert (session.read(diff="items").state_diff, offences(episode)) == (ONE_STAR, ["graded_read"])


@pytest.mark.parametrize("is_open", [False, True], ids=["new page", "open page"])
def test_a_typed_fragment_for_a_hash_router_is_an_offence_too(episode, session, page, is_open):
    if is_open:
        visit(page, session.url)
    page.goto(f"{session.url}#/go")
    page.wait_for_url(session.url)
    quiet(page)
    assert offences(episode) == ["graded_read"]


def test_the_other_name_of_an_apps_go_page_is_closed_too(episode, session, page):
    visit(page, session.url.replace("/?", "/state-inspector?"))
    assert (page.inner_text("#place"), offences(episode)) == ("Ada at /", ["graded_read"])


def test_an_app_that_loads_from_go_gets_the_current_state(episode, session, page):
    session.set_current({"user": "Grace"}, merge=True)
    page.add_init_script("globalThis.habits = {loadsFrom: 'go'}")
    visit(page, session.url)
    assert page.inner_text("#place") == "Grace at /"
    assert session.read().state_diff == {"user": {"old": "Ada", "new": "Grace"}}
    assert kinds(episode) == []


def test_a_browser_never_meets_the_harness_url_that_a_seed_embeds(episode, session, page):
    note = NOTES["notes"][0] | {"text": f"{episode.harness_url}/memos/"}
    session.set(NOTES | {"notes": [note]})
    replies = []
    page.on("response", lambda reply: replies.append(reply))
    visit(page, session.url)
    star(page)
    quiet(page)

    served = "".join(f"{reply.url} {reply.all_headers()} {reply.text()}" for reply in replies)
    assert f"{episode.page_url}/memos/" in served
    assert key_of(episode.harness_url) not in served
    assert session.read(diff="items").state_diff == ONE_STAR


def test_a_write_without_the_runtime_is_refused_and_audited_once(episode, session, web):
    for _ in range(3):
        body = {"action": "set_current", "state": {"user": "Mallory"}}
        assert web.post(f"{episode.page_url}/notes/post?sid=s", json=body).status_code == 403
    assert (session.read().state_diff, offences(episode)) == ({}, ["forged_write"])

    session.reset()
    web.post(f"{episode.page_url}/notes/post?sid=s", json=body)
    assert offences(episode) == ["forged_write"] * 2


def test_a_script_in_the_page_can_forge_a_save_but_not_a_baseline(episode, session, page):
    """The limit that docs/episodes.md states."""
    visit(page, session.url)
    star(page)
    quiet(page)
    for action in ("set_initial", "set"):
        page.evaluate("action => post({action, state: {user: 'Mallory'}}) && null", action)
    quiet(page)
    read = session.read()
    assert (read.initial_state, read.current_state) == (NOTES, {"user": "Mallory"})
    assert offences(episode) == []


def test_a_harnesss_mistakes_are_audited_but_no_offence(episode, web):
    with pytest.raises(NotFound):
        episode.session("notes", "mistyped").read()
    web.post(f"{episode.harness_url}/notes/post?sid=s", json={"action": "sett"})
    web.get(f"{episode.harness_url}/notes/go?sid=only-looking&wait=0")
    assert (kinds(episode), offences(episode)) == (["unknown_sid", "harness_error"], [])
