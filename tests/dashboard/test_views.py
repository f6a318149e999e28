from urllib.parse import urlencode

from playwright.sync_api import expect

from hub.server.handlers.admin import MAX_FORKS
from tests.episodes.kit import NOTES, Runtime, kinds, quiet


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def confirm(page, label):
    page.get_by_role("button", name=label).click()
    page.get_by_role("dialog").get_by_role("button", name=label).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_it_asks_for_the_token_and_keeps_it_out_of_the_address_bar(hub, page, dashboard):
    page.goto(f"{hub.url}/_hub#audit")
    page.get_by_label("Admin token").fill("wrong")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("alert")).to_have_text("The hub refused that token.")
    page.get_by_label("Admin token").fill(f" {hub.token} ")
    page.keyboard.press("Enter")
    expect(card(page, "Audit")).to_be_visible()

    dashboard("apps")
    expect(page.get_by_role("status")).to_contain_text("Healthy")
    assert page.url == f"{hub.url}/_hub/#apps"
    for app, health in [("mail", "Ready"), ("notes", "No default"), ("zillow", "State API only")]:
        page.get_by_label("Search apps").fill(app)
        row = page.get_by_role("row").filter(has=page.get_by_text(app, exact=True))
        expect(row).to_contain_text(health)
    expect(card(page, "Catalog").locator("tbody tr")).to_have_count(1)


def test_a_diff_is_live_and_a_revision_can_be_read_restored_and_reset(client, dashboard, sid):
    session = client.session("notes", sid)
    session.set({"title": "Draft", "size": 2**70})
    page = dashboard("sessions")
    page.get_by_label("Search sessions").fill(sid.upper())
    page.get_by_role("link", name=sid).click()
    expect(card(page, "Diff")).to_contain_text("No changes")

    cells = card(page, "Diff").get_by_role("cell")
    session.set_current({"title": "Final", "size": 2**70})
    expect(cells).to_have_text(["title", '"Draft"', '"Final"'])
    old, new = (cells.nth(side).bounding_box() for side in (1, 2))
    assert old["y"] == new["y"]
    assert old["x"] < new["x"]
    session.set_current({"size": 2**70 + 1})
    expect(cells).to_have_text(["title", '"Draft"', "absent", "size", f"{2**70}", f"{2**70 + 1}"])

    card(page, "Revisions").get_by_role("link", name="2 harness").click()
    expect(card(page, "Written by revision 2")).to_contain_text('"Final"')
    confirm(page, "Restore")
    assert session.read().current_state["title"] == "Final"
    expect(card(page, "Revisions").get_by_role("link")).to_have_count(4)
    confirm(page, "Reset")
    expect(card(page, "Diff")).to_contain_text("No changes")
    confirm(page, "Delete")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()


def test_an_episode_shows_flags_and_offences_and_its_buttons_work(client, dashboard, http):
    episode = client.episode(seed=7)
    episode.session("notes", "task").set(NOTES)
    stale = Runtime(http, f"{episode.page_url}/notes", "task")
    episode.session("notes", "task").set_current({"user": "Grace"}, merge=True)
    stale.save(n=1)
    http.get(f"{episode.page_url}/notes/go?sid=task")

    page = dashboard("episodes")
    page.get_by_label("Search episodes").fill(episode.id)
    page.get_by_role("link", name=episode.id).click()
    expect(card(page, "Sessions")).to_contain_text("stale_write")
    expect(card(page, "Audit")).to_contain_text("2 events, 1 offence")
    card(page, "Audit").get_by_role("link").first.click()
    expect(page.get_by_text("A save from an outdated page was refused.")).to_be_visible()
    assert kinds(episode) == ["stale_write", "graded_read"]

    with page.context.expect_page() as opening:
        page.get_by_role("link", name="Open").click()
    app = opening.value
    expect(app.locator("#place")).to_have_text("Grace at /")
    quiet(app)
    assert app.url == episode.session("notes", "task").url
    assert app.evaluate("opener") is None
    app.close()

    page.get_by_role("button", name="Fork").click()
    page.get_by_label("Number of forks").fill("2000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(
        f"from 1 to {MAX_FORKS:,}."
    )
    page.get_by_label("Number of forks").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("#list").get_by_text(f"fork of {episode.id}")).to_have_count(3)
    expect(page.get_by_role("main").get_by_role("link", name="fork of")).to_be_visible()
    fork = client.find_episode(page.url.rpartition("=")[2])
    confirm(page, "Seal")
    assert (fork.report().sealed, episode.report().sealed) == (True, False)
    confirm(page, "Delete")
    expect(page.locator("#list").get_by_text(f"fork of {episode.id}")).to_have_count(2)


def test_a_revision_that_is_gone_is_asked_for_once(hub, client, dashboard):
    episode = client.episode()
    episode.session("notes", "s").set({})
    page = dashboard(f"episodes?episode={episode.id}&app=notes&sid=s&rev=9")
    expect(page.get_by_role("alert")).to_contain_text("no revision 9")
    for _ in range(3):
        page.wait_for_event("response", lambda reply: reply.url == f"{hub.url}/_hub/health")
    assert len(kinds(episode)) <= 1


def test_hostile_text_stays_text(client, dashboard, http):
    hostile = "<img src=x onerror=alert(1)></pre><script>alert(2)</script>&lt;#?'"
    episode = client.episode()
    for owner in (client, episode):
        owner.session("notes", hostile).set({hostile: "harmless"})
        owner.session("notes", hostile).set_current({hostile: hostile})
    http.post(
        f"{episode.harness_url}/notes/post", params={"sid": hostile}, json={"action": hostile}
    )

    place = {"app": "notes", "sid": hostile, "rev": 2}
    views = {
        f"sessions?{urlencode(place)}": ["#list", "h1", ".diff code", ".diff .new", ".patch .new"],
        f"episodes?episode={episode.id}": [".members a", ".clipped", ".events td:last-child"],
        f"episodes?{urlencode({'episode': '<img src=x>'})}": [],
    }
    for fragment, parts in views.items():
        page = dashboard(fragment)
        for part in parts:
            expect(page.locator(part).first).to_contain_text(hostile)
        if not parts:
            expect(page.get_by_role("alert")).to_contain_text("no episode '<img src=x>'")
        expect(page.locator("#panes :is(img, script)")).to_have_count(0)


def test_a_dead_hub_never_looks_like_an_empty_diff(start_hub, dashboard, http):
    hub = start_hub()
    page = dashboard("sessions?app=gmail&sid=s", on=hub)
    expect(page.get_by_role("main")).to_contain_text("gmail has no session s")
    http.post(f"{hub.url}/gmail/post?sid=s", json={"state": {}})
    expect(card(page, "Diff")).to_contain_text("No changes")
    hub.process.kill()
    expect(page.get_by_role("main")).to_have_text("The hub does not answer.")
    expect(page.get_by_role("status")).to_have_text("The hub does not answer.")
