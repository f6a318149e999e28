"""The calendar."""

import pytest
from playwright.sync_api import expect

from tests.apps import mail_data
from tests.apps.kit import GONE, App, action, like
from tests.apps.mail_data import BEN, ME, NOW, SEED, field, fill


@pytest.fixture
def app(open_app):
    return open_app("mail", SEED, "/calendar", clock=NOW)


def event(app, subject):
    return app.page.get_by_role("button", name=f"{subject},")


@action("Change the calendar view")
def test_each_view_shows_its_days(app):
    for label, view, title in (
        ("Day", "day", "Thursday, March 12, 2026"),
        ("Work week", "workweek", "March 9 \N{EN DASH} March 13, 2026"),
        ("Week", "week", "March 8 \N{EN DASH} March 14, 2026"),
    ):
        app.button(label).click()
        app.expect_changes({"calendarView": view})
        expect(app.page.get_by_role("heading", name=title)).to_be_visible()
        expect(event(app, "Workshop")).to_be_in_viewport()


@action("Go to another date")
def test_arrows_the_picker_and_today_set_the_date(app):
    app.button("Next month").click()
    app.expect_changes({"calendarDate": "2026-04-12T00:00:00.000Z"})
    app.button("Friday, April 3, 2026").click()
    app.expect_changes({"calendarDate": "2026-04-03T00:00:00.000Z"})
    app.button("Today").click()
    app.expect_changes({})


@action("Create an event")
def test_a_new_event_has_what_the_form_held(app):
    app.button("New event on Tuesday, March 17, 2026").click()
    fill(
        app,
        {
            "Title": "Kickoff",
            "Attendees": BEN["email"],
            "Location": "Room 4",
            "Start time": "14:30",
        },
    )
    field(app, "Repeat").select_option("Weekly")
    app.button("Save").click()
    created = like(
        subject="Kickoff",
        calendarId="cal-default",
        start={"dateTime": "2026-03-17T14:30:00.000Z", "timeZone": "UTC"},
        end={"dateTime": "2026-03-17T15:30:00.000Z", "timeZone": "UTC"},
        location={"displayName": "Room 4"},
        organizer=ME,
        attendees=[{**BEN, "status": "none"}],
        recurrence={"pattern": "weekly"},
    )
    app.expect_changes({"events[id=*]": created})


@action("Edit an event")
def test_an_edit_writes_only_the_fields_that_were_edited(app):
    event(app, "Review").click()
    app.button("Edit").click()
    fill(app, {"Title": "Final review", "End time": "09:00"})
    expect(app.page.get_by_role("alert")).to_have_text("The event ends before it starts.")
    expect(app.button("Save")).to_be_disabled()
    fill(app, {"End time": "12:00"})
    field(app, "Calendar").select_option("Home")
    app.button("Save").click()
    app.expect_changes(
        {
            "events[id=e1].subject": "Final review",
            "events[id=e1].end.dateTime": "2026-03-10T12:00:00.000Z",
            "events[id=e1].calendarId": "cal-home",
            "events[id=e1].color": "#1F7A4D",
        }
    )


@action("Delete an event")
def test_an_event_is_deleted_unless_its_calendar_is_read_only(app):
    event(app, "Spring day").click()
    expect(app.page.get_by_role("dialog")).to_contain_text("read-only")
    expect(app.button("Delete")).to_have_count(0)
    app.button("Close").click()
    event(app, "Review").click()
    app.button("Delete").click()
    app.agree("Delete")
    app.expect_changes({"events[id=e1]": GONE})


@action("Show or hide a calendar")
def test_a_hidden_calendar_hides_its_events(app):
    app.page.get_by_label("Holidays").uncheck()
    app.expect_changes({"calendars[id=cal-holidays].isVisible": False})
    expect(event(app, "Spring day")).to_have_count(0)


def test_an_invitation_is_found_and_answered(app):
    app.page.get_by_label("Search calendar").fill("workshop")
    expect(event(app, "Review")).to_have_count(0)
    event(app, "Workshop").click()
    app.button("Accept").click()
    app.expect_changes({"events[id=e2].responseStatus": "accepted"})


@pytest.mark.parametrize(
    ("zone", "time"), [("America/Los_Angeles", "3:00 AM"), ("Asia/Tokyo", "7:00 PM")]
)
def test_times_follow_the_browser_but_whole_days_and_the_demo_do_not(
    hub, http, browser, zone, time
):
    with browser.new_context(timezone_id=zone) as context:
        app = App(context.new_page(), http, f"{hub.url}/mail")
        app.open(None, "/")
        assert (
            app.state() == app.page.request.get(f"{app.url}/go?sid=unused").json()["current_state"]
        )
        app.open(SEED, "/calendar")
        expect(app.page.get_by_label(f"Review, Tuesday, March 10, 2026, {time}")).to_be_visible()
        app.button("New event").click()
        fill(app, {"Title": "Away"})
        field(app, "All day").check()
        app.button("Save").click()
        start, end = (
            like(dateTime=f"2026-03-12T{clock}.000Z") for clock in ("00:00:00", "23:59:59")
        )
        app.expect_changes({"events[id=*]": like(isAllDay=True, start=start, end=end)})
        expect(app.button("Away, Thursday, March 12, 2026, all day")).to_have_count(1)


def drawn(app, subject):
    return app.page.locator(".event").filter(has_text=subject)


def free(app, when):
    return app.button(f"New event on {when}")


def times(start, end, event="e1"):
    return {
        f"events[id={event}].{key}.dateTime": f"2026-03-{time}.000Z"
        for key, time in {"start": start, "end": end}.items()
    }


def test_dragging_an_event_moves_it_and_keeps_its_length(open_app):
    app = open_app("mail", {**SEED, "calendarView": "week"}, "/calendar", clock=NOW)
    # It is held 45 minutes after its start.
    app.drag(drawn(app, "Review"), free(app, "Wednesday, March 11, 2026 at 2:00 PM"), down=0.3)
    app.expect_changes(times("11T13:30:00", "11T15:00:00"))
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    app.click_at(app.button("Undo"))
    app.expect_changes({})


@pytest.mark.slow
def test_in_a_month_a_drag_changes_only_the_day_and_only_if_it_may(open_app):
    fair = mail_data.event(4, "Fair", 17, isAllDay=True)
    seed = {**SEED, "calendarView": "month", "events": [*SEED["events"], fair]}
    app = open_app("mail", seed, "/calendar", clock=NOW)
    app.drag(drawn(app, "Spring day"), free(app, "Monday, March 23, 2026"))
    expect(app.page.locator(".toast")).to_contain_text("read-only")
    app.drag(drawn(app, "Review"), app.button("New event"))
    app.expect_changes({})
    app.drag(drawn(app, "Review"), free(app, "Monday, March 2, 2026"))
    app.drag(drawn(app, "Fair"), free(app, "Friday, March 27, 2026"))
    all_day = times("27T00:00:00", "27T23:59:59", "e4")
    app.expect_changes(times("02T10:00:00", "02T11:30:00") | all_day)
