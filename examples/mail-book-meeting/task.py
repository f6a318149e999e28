"""Book a meeting whose time the later of two messages changes."""

from hub.tasks import Rubric, Variant

APPS = ["mail"]
ADA = {"name": "Ada Pearce", "email": "ada@studio.example"}
LETTERS = {
    "2026-03-10": ("Site visit", "Shall we walk the site on March 17, from 10:00 to 11:00 UTC?"),
    "2026-03-11": (
        "Change of plan",
        "The site is shut then. Make it March 18, 14:00 to 15:00 UTC.",
    ),
}
# What the app keeps by itself, and what looking around changes.
INCIDENTAL = [
    *("messages[*].isRead", "folders[*].totalItemCount", "folders[*].unreadItemCount"),
    *("selectedFolderId", "selectedMessageId", "selectedModule", "searchQuery", "composeState"),
    *("calendarDate", "calendarView", "calendars[*].isVisible"),
    *("settingsOpen", "settingsSection", "folderPaneCollapsed"),
]


def variants():
    instruction = (
        "Put the site visit that Ada Pearce wrote about in my calendar, at the time that she "
        "settled on. Call it “Site visit” and invite her."
    )
    variant = Variant(
        name="site-visit",
        instruction=instruction,
        difficulty="medium",
        must_see=["March 18, 14:00"],
    )
    return {"train": [variant]}


def setup(variant, sessions):
    messages = [
        {"from": ADA, "subject": subject, "body": text, "receivedDateTime": f"{day}T09:00:00Z"}
        for day, (subject, text) in LETTERS.items()
    ]
    sessions["mail"].set({"messages": messages, "events": [], "calendarDate": "2026-03-12"})


def solve(variant, page):
    page.get_by_role("list", name="Messages").get_by_text("Change of plan").click()
    page.get_by_role("link", name="Calendar").click()
    page.get_by_role("button", name="New event on Wednesday, March 18, 2026").click()
    page.get_by_label("Title").fill("Site visit")
    page.get_by_label("Attendees").fill(ADA["email"])
    page.get_by_label("Start time").fill("14:00")
    page.get_by_role("button", name="Save").click()


def evaluate(variant, sessions):
    changes = sessions["mail"].changes()
    visit = {
        "subject": "Site visit",
        "calendarId": "cal-default",
        "start": {"dateTime": lambda time: time.startswith("2026-03-18T14:00")},
        "end": {"dateTime": lambda time: time.startswith("2026-03-18T15:00")},
    }
    parts = {
        "it is booked": changes.added("events", **visit),
        "Ada is invited": changes.added("events", **visit, attendees=[{"email": ADA["email"]}]),
    }
    return Rubric(parts, required={"nothing else changed": not changes.others(*INCIDENTAL)})
