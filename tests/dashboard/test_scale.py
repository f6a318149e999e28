"""What the browser is sent and draws is bounded, however much the hub holds."""

import os

from playwright.sync_api import expect

from hub import HubClient


def test_ten_thousand_sessions_come_a_page_at_a_time(start_hub, dashboard, page):
    hub = start_hub()
    with HubClient(hub.url) as client:
        client.session("gmail", "task-0000").set({"n": 0})
    first = hub.state_dir / "gmail/task-0000.log"
    log, now = first.read_bytes(), first.stat().st_mtime
    for number in range(1, 10_000):
        copy = first.with_name(f"task-{number:04}.log")
        copy.write_bytes(log)
        os.utime(copy, (now - number, now - number))
    sizes = []
    page.on("response", lambda reply: sizes.append(int(reply.headers["content-length"])))

    dashboard("sessions", on=hub)
    rows, footer = page.locator("#list li"), page.locator("#list footer")
    expect(footer).to_contain_text("1–50 of 10,000")
    page.get_by_role("button", name="Older").click()
    expect(footer).to_contain_text("51–100 of 10,000")
    expect(rows.first).to_contain_text("task-0050")
    assert page.locator("*").count() < 500

    page.get_by_label("Search sessions").fill("gmail 999")
    expect(footer).to_contain_text("1–19 of 19")
    page.get_by_role("link", name="task-9999").click()
    expect(page.get_by_role("main")).to_contain_text("No changes")
    assert max(sizes) < 10_000


def test_a_huge_diff_and_a_long_text_are_shown_in_parts(client, dashboard, sid):
    session, long = client.session("notes", sid), "word " * 20_000
    session.set({"text": f"{long}before {long}"} | {f"k{n}": 0 for n in range(5000)})
    session.set_current({"text": f"{long}after {long}"} | {f"k{n}": 1 for n in range(5000)})

    page = dashboard(f"sessions?app=notes&sid={sid}")
    rows, more = page.locator(".diff tbody tr"), page.get_by_role("button", name="Show more")
    expect(rows).to_have_count(100)
    expect(rows.first.locator("mark")).to_have_text(["before", "after"])
    assert len(rows.first.inner_text()) < 2000
    more.click()
    expect(rows).to_have_count(200)
    expect(more).to_contain_text("4,801 left")
