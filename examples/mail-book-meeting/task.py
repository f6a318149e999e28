"""Book a meeting whose time the later of two messages changes."""

from hub.tasks import Variant

APPS = ["mail"]
ADA = {"name": "Ada Pearce", "email": "ada@studio.example"}
LETTERS = {
    "2026-03-10": ("Site visit", "Shall we walk the site on March 17, from 10:00 to 11:00 UTC?"),
    "2026-03-11": (
        "Change of plan",
        "The site is shut then. Make it March 18, 14:00 to 15:00 UTC.",
    ),
}


def variants():
    instruction = (
        "Put the site visit that Ada Pearce wrote about in my calendar, at the time that she "
        "settled on. Call it “Site visit” and invite her."
    )
    return {"train": [Variant(name="site-visit", instruction=instruction, difficulty="medium")]}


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
    state = sessions["mail"].read().current_state
    if len(state["events"]) != 1 or len(state["messages"]) != len(LETTERS):
        return 0.0
    (event,) = state["events"]
    span = [event[edge]["dateTime"][:16] for edge in ("start", "end")]
    if event["subject"] != "Site visit" or span != ["2026-03-18T14:00", "2026-03-18T15:00"]:
        return 0.0
    return 0.5 + 0.5 * ([guest["email"] for guest in event["attendees"]] == [ADA["email"]])
