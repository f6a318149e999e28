"""The last click reaches /go, whatever happens to the page or to its requests."""

import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error

from hub.sessions.pages import LEASE_SECONDS
from tests.runtime.conftest import notes, settle


def stars(session, at=0):
    return session.current()["notes"][at]["stars"]


@pytest.mark.parametrize("delay", [300, 500])
def test_go_straight_after_a_click_includes_it(session, open_tab, delay):
    page = open_tab(session.page_url, saveDelay=delay)
    for count in range(1, 6):
        page.click("text=Star n0")
        assert stars(session) == count


@pytest.mark.parametrize("size", [6, 5000], ids=["small", "over 64 KB"])
def test_a_click_survives_a_reload_or_a_closed_tab(session, open_tab, size):
    session.post("set", notes(size))
    page = open_tab(session.page_url, saveDelay=1000)
    page.click("text=Star n0")
    page.reload()
    assert stars(session) == 1
    settle(page).click("text=Star n0")
    page.close()
    assert (stars(session), session.flags()) == (2, None)


def test_go_straight_after_a_plain_link_includes_what_the_next_page_does(session, open_tab):
    page = open_tab(session.page_url)
    for number in range(3):
        page.evaluate("document.querySelectorAll('a').forEach((link) => { link.onclick = null })")
        page.click(f"text=Seeded note {number}", no_wait_after=True)
        assert session.current()["notes"][number]["read"]
        settle(page)


def test_a_harness_that_merges_straight_after_a_click_keeps_the_click(session, open_tab):
    open_tab(session.page_url, saveDelay=500).click("text=Star n0")
    session.post("set_current", {"user": "Patched"}, merge=True)
    assert set(session.changes()) == {"user", "notes[id=n0].stars"}


def test_go_does_not_wait_for_a_page_that_had_no_input(session, open_tab):
    """Such a wait could only end in the flag, since this page's save is held up."""
    page = open_tab("about:blank", wait=False)
    held = []
    page.route("**/post?*", lambda route: held.append(route))
    with page.expect_request("**/post?*"):
        page.goto(session.page_url)
    assert (session.flags(), session.current()) == (None, notes())
    page.unroute_all(behavior="ignoreErrors")


def test_a_save_that_fails_is_flagged_and_retried_and_applies_once(session, open_tab):
    session.post("set", notes() | {"log": ["a"]})
    page = open_tab(session.page_url)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/post?*", lose_the_reply)
    page.click("h1")
    with page.expect_event("requestfailed"):
        page.evaluate("() => { post({ merge: true, state: { log: ['a', 'b'] } }) }")
    assert session.flags() == "not_quiet"
    page.unroute_all(behavior="wait")
    page.evaluate("cuaHub.quiet()")
    assert (session.changes(), session.flags()) == ({"log[1]": {"new": "b"}}, None)


def test_a_save_that_the_hub_cannot_take_flags_the_session(session, open_tab):
    page = open_tab(session.page_url)
    page.click("h1")
    page.evaluate("""async () => {
        await post({ state: JSON.parse('{"a":'.repeat(999) + "1" + "}".repeat(999)) });
        await cuaHub.quiet();
    }""")
    assert (session.changes(), session.flags()) == ({}, "lost_write")


@pytest.mark.parametrize(
    "send",
    [
        "navigator.sendBeacon('/post', new Blob([body]))",
        "const r = new XMLHttpRequest(); r.open('POST', '/post'); r.send(body)",
        "fetch(new Request('/post', { method: 'POST', body }))",
    ],
)
def test_a_page_sets_only_the_current_state_however_it_posts(session, open_tab, send):
    page = open_tab(session.page_url)
    page.click("h1")
    body = '{"action": "set", "merge": true, "state": {"user": "New"}}'
    page.evaluate(f"body => {{ {send}; return cuaHub.quiet() }}", body)
    page.evaluate("cuaHub.quiet()")
    assert session.changes() == {"user": {"old": "Seeded user", "new": "New"}}


def test_a_page_cannot_move_the_baseline_or_undo_work(session, open_tab):
    page = open_tab(session.page_url)
    page.click("text=Star n0")
    for action, status in (("set_initial", 200), ("delete", 403), ("restore", 403)):
        script = "async action => (await post({ action, state: {}, rev: 1 })).status"
        assert page.evaluate(script, action) == status
    page.evaluate("cuaHub.quiet()")
    with page.expect_navigation():
        page.evaluate("() => { post({ action: 'reset' }) }")
    settle(page)
    assert list(session.changes()) == ["notes[id=n0].stars"]


def test_a_click_on_a_page_from_before_a_reset_reloads_it(hub, session, open_tab):
    page = open_tab(session.page_url)
    page.click("text=Add")
    assert session.changes()
    page.evaluate("cuaHub.quiet()")
    session.post("reset")
    with page.expect_navigation():
        page.click("text=Star n0")
    assert settle(page).locator("li").count() == 6
    assert (session.changes(), session.flags()) == ({}, "stale_write")
    assert f"kind=stale_write app=notes sid={session.sid}" in hub.log.read_text()


def test_two_tabs_keep_each_others_work_and_catch_up_on_focus(session, open_tab):
    tabs = [open_tab(session.page_url) for _ in range(2)]
    for _ in range(2):
        for number, tab in enumerate(tabs):
            tab.click(f"text=Star n{number}")
            tab.click("text=Add")
            tab.evaluate("cuaHub.quiet()")
    worked = session.current()
    assert ([stars(session, 0), stars(session, 1)], len(worked["notes"])) == ([2, 2], 10)
    for tab in tabs:
        with tab.expect_navigation():
            tab.evaluate("dispatchEvent(new Event('focus'))")
        assert settle(tab).locator("li").count() == 10
    assert session.current() == worked


def test_a_page_leaves_alone_what_a_browser_cannot_hold(session, open_tab):
    session.post("set", notes() | {"account": 12345678901234567891, "half": "\ud83d"})
    open_tab(session.page_url).click("text=Star n0")
    assert list(session.changes()) == ["notes[id=n0].stars"]
    assert session.current()["account"] == 12345678901234567891


def test_a_page_that_stays_frozen_after_a_click_is_flagged_until_it_saves(session, open_tab):
    page = open_tab(session.page_url, saveDelay=300)
    held = []
    page.route("**/freeze", lambda route: held.append(route))
    page.evaluate("""() => document.addEventListener("click", () => setTimeout(() => {
        const request = new XMLHttpRequest();
        request.open("GET", "/freeze", false);
        request.send();
    }))""")
    with page.expect_request("**/freeze"):
        page.click("text=Star n0", no_wait_after=True)
    page.wait_for_timeout(1000 * LEASE_SECONDS)
    assert session.flags() == "not_quiet"
    held[0].fulfill(body="")
    page.evaluate("cuaHub.quiet()")
    assert (stars(session, 0), session.flags()) == (1, None)


@pytest.mark.slow
def test_a_page_that_is_killed_before_it_saves_is_flagged_until_a_reset(session, open_tab):
    page = open_tab(session.page_url)
    page.route("**/post?*", lambda route: route.abort())
    page.click("text=Star n0")
    with page.expect_event("crash"), suppress(Error):
        page.goto("chrome://crash")
    time.sleep(LEASE_SECONDS)
    assert session.flags() == "not_quiet"
    session.post("reset")
    assert session.flags() is None


@pytest.mark.slow
def test_a_quiet_signal_that_fails_is_sent_again(session, open_tab):
    page = open_tab(session.page_url)
    lost = []

    def lose_the_first(route):
        if "quiet" in route.request.post_data and not lost:
            lost.append(route.abort())
        else:
            route.continue_()

    page.route("**/_hub/signal?*", lose_the_first)
    with page.expect_response(lambda reply: "quiet" in (reply.request.post_data or "")):
        page.click("text=Star n0")
    assert lost
    assert session.flags() is None


@pytest.mark.slow
def test_a_click_that_holds_the_page_for_longer_than_its_lease_is_waited_for(session, open_tab):
    page = open_tab(session.page_url, saveDelay=300)
    # As a heavy render does on an overloaded machine: one part in the click, and one after it.
    page.evaluate("""() => {
        const work = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); };
        document.addEventListener("click", () => { setTimeout(work, 0, 800); work(5500); });
    }""")
    page.click("text=Star n0", no_wait_after=True)
    answer = session.get("go")
    is_saved = answer.ok()["current_state"]["notes"][0]["stars"] == 1
    assert is_saved or answer.headers["X-Hub-Flags"] == "not_quiet"
