"""Seeds as task authors write them: partial, loosely typed, and with markup."""

import io
import re
import zipfile

from playwright.sync_api import expect

from tests.apps.mail_data import SEED, command, message, subjects


def test_the_root_leads_to_the_seeded_folder_and_loading_changes_nothing(open_app):
    app = open_app("mail", {**SEED, "selectedFolderId": "folder-projects"})
    expect(subjects(app)).to_have_text(["Site plan"])
    for path, listed in (("sent", []), ("deleted", ["Old offer"]), ("unknown", ["Site plan"])):
        app.page.goto(f"{app.url}/mail/{path}?sid={app.sid}")
        expect(app.button("New message")).to_be_visible()
        expect(subjects(app)).to_have_text(listed)
    app.expect_changes({})


def test_a_folder_that_the_seed_lacks_takes_messages_but_is_not_stored(open_app):
    app = open_app("mail", {"folders": [{"id": "folder-inbox"}], "messages": [message(1, "Only")]})
    command(app, "Only", "Archive")
    app.expect_changes(
        {
            "messages[id=m1].parentFolderId": "folder-archive",
            "folders[id=folder-inbox].totalItemCount": 0,
        }
    )


def test_loose_records_are_completed_and_shown_in_every_module(open_app):
    app = open_app(
        "mail",
        {
            "messages": [
                {
                    "subject": 404,
                    "from": "Al <al@example.com>",
                    "body": "a < b\nc",
                    "toRecipients": None,
                    "extra": 1,
                },
                {},
            ],
            "events": [{"subject": "Loose", "start": "2026-03-12 08:00", "location": "Yard"}, {}],
            "contacts": [{"givenName": "Al", "homeAddress": {"city": "Oslo"}}, {}],
            "tasks": [{"title": "Loose", "dueDate": "2026-03-12"}, {}],
            "settings": {"theme": "dark"},
            "selectedMessageId": "msg-001",
            "calendarDate": "2026-03-12",
        },
    )
    state = app.state()
    assert state["messages"][0]["from"] == {"name": "Al", "email": "al@example.com"}
    assert (state["messages"][0]["extra"], state["settings"]["density"]) == (1, "medium")
    expect(app.page.locator(".letter")).to_have_text("a < b\nc", use_inner_text=True)
    app.page.get_by_role("link", name="Calendar").click()
    expect(app.page.get_by_label("Loose, Thursday, March 12, 2026, 8:00 AM")).to_be_visible()
    app.page.get_by_role("link", name="People").click()
    app.button("Al").click()
    expect(app.page.get_by_role("article")).to_contain_text("Oslo")
    app.page.get_by_role("link", name="Tasks").click()
    expect(app.page.get_by_role("listitem").first).to_contain_text("Mar 12")


def test_seeded_markup_is_shown_without_its_scripts_or_outside_images(open_app):
    html = '<p onclick="document.title=1">Hi <b>you</b></p><script>document.title=1</script><img src="https://images.example/a.png">'
    letter = message(1, "<i>Hello</i>", body={"contentType": "html", "content": html})
    app = open_app("mail", {"messages": [letter], "selectedMessageId": "m1"})
    expect(app.page.get_by_role("heading", name="<i>Hello</i>")).to_be_visible()
    assert app.page.locator(".letter").inner_html() == "<p>Hi <b>you</b></p><img>"
    app.button("Forward").click()
    expect(app.page.get_by_role("dialog")).to_contain_text("Hi you")
    expect(app.page).to_have_title("Mail")
    assert app.state()["messages"][0]["body"]["content"] == html


def test_an_attachment_without_an_upload_downloads_as_a_file_of_its_type(open_app):
    files = [{"name": "Ticket.pdf", "content": "Seat (12A)"}, {"name": "Photos.zip"}]
    app = open_app(
        "mail", {"messages": [message(1, "Trip", attachments=files)], "selectedMessageId": "m1"}
    )
    _, pdf = app.download(app.button("Download Ticket.pdf").click)
    assert pdf.startswith(b"%PDF-")
    assert rb"(Seat \(12A\))" in pdf
    assert pdf[int(re.search(rb"startxref\n(\d+)", pdf)[1]) :].startswith(b"xref")
    _, archive = app.download(app.button("Download Photos.zip").click)
    assert zipfile.ZipFile(io.BytesIO(archive)).read("contents.txt") == b"Photos.zip"
