"""A small mailbox, and the ways to find things in it."""

NOW = "2026-03-12T15:00:00Z"
ROUTES = [
    *(f"/mail/{name}" for name in ("inbox", "drafts", "sent", "deleted", "junk", "archive")),
    *("/mail/projects", "/calendar", "/people", "/tasks"),
]

ME = {"name": "Noor Aziz", "email": "noor@example.com"}
ADA = {"name": "Ada Pearce", "email": "ada@example.com"}
BEN = {"name": "Ben Ito", "email": "ben@example.com"}
CAM = {"name": "Cam Ruiz", "email": "cam@example.com"}


def message(number, subject, **fields):
    return {
        "id": f"m{number}",
        "subject": subject,
        "from": ADA,
        "body": {"contentType": "html", "content": f"<p>About the {subject.lower()}.</p>"},
        "receivedDateTime": f"2026-03-{12 - number:02}T09:00:00Z",
        "isRead": True,
        **fields,
    }


def event(number, subject, day, **fields):
    return {
        "id": f"e{number}",
        "subject": subject,
        "start": {"dateTime": f"2026-03-{day}T10:00:00Z", "timeZone": "UTC"},
        "end": {"dateTime": f"2026-03-{day}T11:30:00Z", "timeZone": "UTC"},
        **fields,
    }


SEED = {
    "user": {"displayName": ME["name"], "email": ME["email"], "timezone": "UTC"},
    "folders": [
        *({"id": f"folder-{name}"} for name in ("inbox", "drafts", "sentitems", "deleteditems")),
        *({"id": f"folder-{name}"} for name in ("junkemail", "archive")),
        {"id": "folder-projects", "displayName": "Projects"},
    ],
    "messages": [
        message(
            1,
            "Budget",
            isRead=False,
            conversationId="c1",
            toRecipients=[ME, BEN],
            ccRecipients=[CAM],
            attachments=[{"id": "a1", "name": "costs.csv", "size": 9, "content": "rent,900\n"}],
        ),
        message(2, "Agenda", conversationId="c1", **{"from": BEN}),
        message(3, "Newsletter", inferenceClassification="other"),
        message(4, "Old offer", parentFolderId="folder-deleteditems"),
        message(
            5, "Half written", parentFolderId="folder-drafts", toRecipients=[BEN], **{"from": ME}
        ),
        message(6, "Site plan", parentFolderId="folder-projects"),
    ],
    "calendars": [
        {"id": "cal-default", "name": "Work", "color": "#2563A8"},
        {"id": "cal-home", "name": "Home", "color": "#1F7A4D"},
        {"id": "cal-holidays", "name": "Holidays", "canEdit": False},
    ],
    "events": [
        event(
            1, "Review", 10, attendees=[{**ADA, "status": "accepted"}], body="<p>Bring notes</p>"
        ),
        event(2, "Workshop", 12, organizer=BEN),
        event(3, "Spring day", 20, calendarId="cal-holidays", isAllDay=True),
    ],
    "contacts": [
        {
            "id": "p1",
            "displayName": ADA["name"],
            "emailAddresses": [
                {"address": ADA["email"], "name": ADA["name"]},
                {"address": "ada@home.example", "name": "Ada at home"},
            ],
            "birthday": "1990-06-15T00:00:00Z",
        },
        {"id": "p2", "displayName": BEN["name"], "email": BEN["email"], "isFavorite": True},
    ],
    "categories": [{"id": "cat-blue", "displayName": "Blue category"}],
    "tasks": [
        {"id": "t1", "title": "Pay rent", "dueDate": "2026-03-14T17:00:00Z"},
        {"id": "t2", "title": "Book flights", "importance": "high"},
    ],
    "calendarDate": "2026-03-12T00:00:00.000Z",
}

# With this message, each way to sort the inbox gives another order.
LATE = message(7, "Claim", importance="high", **{"from": {**CAM, "name": "Abe Ruiz"}})
CRAWLED = {**SEED, "messages": [*SEED["messages"], LATE]}


def row(app, subject):
    return (
        app.page.get_by_role("list", name="Messages")
        .get_by_role("listitem")
        .filter(has_text=subject)
    )


def subjects(app):
    return app.page.locator(".message .subject")


def open_message(app, subject):
    row(app, subject).get_by_text(subject, exact=True).click()


def command(app, subject, *labels):
    """Act on a message without opening it."""
    row(app, subject).click(button="right")
    app.choose(*labels)


def field(app, label):
    dialog = app.page.get_by_role("dialog")
    return dialog.get_by_role("textbox", name=label, exact=True).or_(
        dialog.get_by_label(label, exact=True)
    )


def fill(app, values):
    for label, value in values.items():
        field(app, label).fill(value)


def counts(**totals):
    return {f"folders[id=folder-{name}].totalItemCount": total for name, total in totals.items()}
