"""Loading alone makes no diff, and settling never swallows an agent's work."""

import pytest

from tests.runtime.conftest import notes, settle
from tests.server.kit import Harness

STARRED = {"notes[id=n0].stars": {"old": 0, "new": 1}}


@pytest.fixture(params=["standard", "legacy"])
def session(request, admin, sid):
    episode = admin.post("/_hub/episodes", json={"compat": request.param}).json()
    harness = Harness(f"{episode['harness_url']}/notes", sid)
    harness.page_url = f"{episode['page_url']}/notes/?sid={sid}"
    harness.post("set", notes())
    return harness


def test_loading_and_reloading_move_the_baseline_and_a_click_does_not(session, open_tab):
    page = open_tab(session.page_url, action="set")
    page.reload()
    settle(page)
    assert session.go()["initial_state"]["notes"][0]["stars"] == 0
    assert session.changes() == {}
    page.click("text=Star n0")
    page.reload()
    settle(page)
    assert session.changes() == STARRED


def test_a_click_before_the_load_time_save_is_work_and_the_load_is_not(session, open_tab):
    page = open_tab("about:blank", wait=False, saveDelay=1000)
    # In the task after the one that renders, however slow the machine is.
    page.add_init_script("""new MutationObserver((_, observer) => {
        const star = document.querySelector("li button");
        if (star) { observer.disconnect(); star.click(); }
    }).observe(document, { subtree: true, childList: true })""")
    page.goto(session.page_url)
    settle(page)
    assert session.changes() == STARRED


def test_a_deep_link_that_changes_the_state_on_load_is_work(session, open_tab):
    page = open_tab(session.page_url)
    page.goto(session.page_url.replace("/?", "/notes/n3?"))
    page.wait_for_selector("#place")
    assert session.changes() == {"notes[id=n3].read": {"old": False, "new": True}}


def test_a_second_tab_does_not_settle_the_first_ones_work(session, open_tab):
    open_tab(session.page_url).click("text=Star n0")
    open_tab(session.page_url, action="set")
    assert session.changes() == STARRED


def test_a_golden_patch_survives_an_open_page_and_its_reload(session, open_tab):
    page = open_tab(session.page_url, action="set")
    golden = session.current() | {"user": "Golden"}
    session.post("set_current", golden)
    page.evaluate("() => { post({ action: 'set', state: { user: 'Stale', notes: [] } }) }")
    page.wait_for_selector("text=Golden at /")
    settle(page)
    assert session.changes() == {"user": {"old": "Seeded user", "new": "Golden"}}
    assert session.flags() == "stale_write"


def test_an_agent_may_delete_everything_that_was_seeded(session, open_tab):
    page = open_tab(session.page_url)
    page.click("text=Clear")
    page.reload()
    settle(page)
    assert (session.current(), session.flags()) == ({"user": "", "notes": []}, None)
    assert len(session.go()["initial_state"]["notes"]) == 6


def test_with_an_injected_baseline_loading_shows_in_the_diff(start_hub, copy_app, open_tab):
    hub = start_hub("--apps", copy_app("notes").parent, "--baseline", "injected")
    session = Harness(f"{hub.url}/notes", "s")
    session.post("set", notes(1))
    open_tab(session.page_url)
    assert set(session.changes()) == {"notes[id=n0].stars", "notes[id=n0].read"}
