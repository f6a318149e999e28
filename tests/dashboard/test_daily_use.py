"""What is on screen stays true, and stays put, while sessions change under it."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.test_views import card, confirm
from tests.episodes.kit import NOTES, quiet, star, visit

pytestmark = pytest.mark.slow

#: Its own server deletes a session on `reset`.
DELETING_APP = "adp"


@pytest.mark.parametrize("view", ["apps", "sessions?app=notes", None], ids=str)
def test_open_leads_to_the_shared_session_whatever_the_browser_last_used(
    hub, client, dashboard, page, sid, view
):
    client.session("notes", sid).set(NOTES)
    client.session("notes", "").set(NOTES | {"user": "Shared"})
    visit(page, client.session("notes", sid).url)
    if view is None:
        page.goto(hub.url)
        page.get_by_role("link", name="notes", exact=True).click()
        app = page
    else:
        with page.context.expect_page() as opening:
            dashboard(view).locator('a.button[href*="/notes/"]').click()
        app = opening.value
    expect(app.locator("#place")).to_have_text("Shared at /")
    app.reload()
    star(app)
    quiet(app)
    assert client.session("notes", sid).read().state_diff == {}
    assert client.session("notes", "").read().state_diff != {}


def test_a_reset_that_removes_the_seed_warns_and_can_be_undone(client, dashboard):
    episode = client.episode(compat="legacy")
    session = episode.session(DELETING_APP, "s")
    session.set({"seeded": True})
    page = dashboard(f"episodes?episode={episode.id}&app={DELETING_APP}&sid=s")
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_role("dialog")).to_contain_text("This removes the seed too")
    page.get_by_role("dialog").get_by_role("button", name="Reset").click()
    expect(card(page, "Diff")).to_contain_text("no seed and no state")
    card(page, "Revisions").get_by_role("link", name="1 harness").click()
    confirm(page, "Restore")
    assert session.read().initial_state == {"seeded": True}


def test_a_reset_says_truly_when_an_open_page_follows(client, dashboard, context, sid):
    session = client.session("notes", sid)
    session.set(NOTES)
    visit(app := context.new_page(), session.url)
    star(app)
    quiet(app)
    page = dashboard(f"sessions?app=notes&sid={sid}")
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        "return to its baseline. A page that is open shows the change only once it is used"
    )
    page.get_by_role("dialog").get_by_role("button", name="Reset").click()
    expect(card(page, "Diff")).to_contain_text("No changes")
    with app.expect_event("load"):
        app.mouse.click(600, 600)


def test_a_question_is_withdrawn_on_back(client, dashboard, sid):
    client.session("notes", sid).set(NOTES)
    page = dashboard("sessions")
    page.get_by_role("link", name=sid).click()
    page.get_by_role("button", name="Delete").click()
    page.go_back()
    expect(page.get_by_role("main")).to_contain_text("Choose one")
    assert page.get_by_role("dialog").count() == 0


def test_a_live_write_keeps_what_was_opened_and_the_scroll_position(client, dashboard, sid):
    session, keys = client.session("notes", sid), [f"k{n:03}" for n in range(300)]
    session.set({"a": ""} | dict.fromkeys(keys, 0))
    session.set_current({"a": "word " * 200} | dict.fromkeys(keys, 1))
    page = dashboard(f"sessions?app=notes&sid={sid}")
    page.get_by_role("button", name="Show all").click()
    page.get_by_role("button", name="Show more").click()
    row = page.get_by_role("row", name="k150")
    row.scroll_into_view_if_needed()
    place = row.bounding_box()
    session.set_current({"k150": 2}, merge=True)
    expect(row.locator(".new")).to_have_text("2")
    assert row.bounding_box() == place
    expect(card(page, "Revisions").get_by_role("link").first).to_be_in_viewport()


def test_an_old_revision_keeps_its_place_in_the_timeline(client, dashboard, sid):
    session = client.session("notes", sid)
    for number in range(200):
        session.set_current({"n": number})
    page = dashboard(f"sessions?app=notes&sid={sid}")
    page.get_by_role("button", name="Show more").click()
    old = card(page, "Revisions").get_by_role("link", name="30 harness").last
    old.scroll_into_view_if_needed()
    place = pytest.approx(old.bounding_box(), abs=1)
    old.click()
    expect(card(page, "Written by revision 30")).to_be_in_viewport()
    assert old.bounding_box() == place
    session.set_current({"n": "later"})
    expect(card(page, "Revisions")).to_contain_text("201 kept")
    assert old.bounding_box() == place
    page.reload()
    expect(page.locator(".timeline [aria-current] strong")).to_have_text("30")
    expect(old).to_be_in_viewport()


def test_values_get_the_width_of_the_diff(client, dashboard, sid):
    session = client.session("notes", sid)
    session.set({"subject": "Quarterly planning, first draft"})
    session.set_current({"subject": "Quarterly planning, final notes"})
    page = dashboard(f"sessions?app=notes&sid={sid}")
    for side in ("old", "new"):
        assert page.locator(f".diff .{side}").bounding_box()["height"] < 30, "it takes one line"


def test_a_session_in_an_episode_is_found_by_its_sid(client, dashboard, http, sid):
    episode = client.episode()
    episode.session("notes", sid).set(NOTES)
    page = dashboard("sessions")
    page.get_by_label("Search sessions").fill(sid)
    page.get_by_role("link", name=f"in episode {episode.id}").click()
    expect(card(page, "Diff")).to_contain_text("No changes")
    card(page, "Revisions").get_by_role("link", name="1 harness").click()
    expect(card(page, "Written by revision 1")).to_be_visible()
    expect(page.get_by_label("Search sessions")).to_have_value(sid)
    expect(page.locator("#list [aria-current]")).to_contain_text(sid)
    page.get_by_role("main").get_by_role("link", name=f"Episode {episode.id}").click()

    for typed in ("go", "notes/go?sid=guess"):
        http.get(f"{episode.page_url}/{typed}")
    page.get_by_label("Search episodes").fill(sid)
    expect(page.locator("#list li")).to_have_count(1)
    expect(page.locator("#list .facts")).to_have_text("notes2 offences")
    page.locator("#list a").click()
    events = card(page, "Audit")
    expect(events).to_contain_text("No app in the URL")
    expect(events).to_contain_text("notes / guess: no such session")
    expect(events.get_by_role("link")).to_have_count(0)


def listed(page, sid):
    page.get_by_label("Search sessions").fill(sid)
    names = page.locator("#list code")
    expect(names).to_have_text([f"{sid}-b", f"{sid}-a"])
    return names


def point_at(page, target):
    box = target.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)


def test_looking_at_a_session_does_not_move_it_up_the_list(client, dashboard, admin, sid):
    for name in "ab":
        client.session("notes", f"{sid}-{name}").set(NOTES)
    before = admin.get(f"/_hub/sessions?q={sid}").json()
    page = dashboard("sessions")
    point_at(page, listed(page, sid).last)
    page.mouse.down()
    page.mouse.up()
    expect(card(page, "Diff")).to_contain_text("No changes")
    assert admin.get(f"/_hub/sessions?q={sid}").json() == before


def test_a_click_lands_on_its_row_while_sessions_change(client, dashboard, sid):
    older, newer = (client.session("notes", f"{sid}-{name}") for name in "ab")
    older.set(NOTES)
    newer.set(NOTES)
    page = dashboard("sessions")
    names = listed(page, sid)
    point_at(page, names.last)
    older.set_current({"n": 1})
    expect(page.locator("#list .facts").last).to_contain_text("rev 2")

    page.mouse.down()
    older.set_current({"n": 2})
    with page.expect_response(
        lambda reply: "/sessions?" in reply.url and '"rev":3' in reply.text()
    ):
        pass
    page.evaluate("new Promise(requestAnimationFrame)")
    page.mouse.up()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"{sid}-a")
    page.mouse.move(900, 400)
    expect(names).to_have_text([f"{sid}-a", f"{sid}-b"])


def test_an_app_is_found_by_the_name_that_people_use(dashboard):
    page = dashboard("apps")
    for typed, name in {"Google Drive": "google_drive", "UberEats": "uber_eats"}.items():
        page.get_by_label("Search apps").fill(typed)
        expect(card(page, "Catalog").locator("tbody strong")).to_have_text([name])
