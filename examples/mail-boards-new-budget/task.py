"""Carry a figure from a message to a board, then archive the message."""

from hub.tasks import Variant

APPS = ["mail", "boards"]
CELL = "items.item-3.columnValues.col-numbers-1.value"
APPROVAL = {
    "id": "approval",
    "from": {"name": "Greta Halloran", "email": "greta@finance.example"},
    "subject": "Budget for the rider interviews",
    "body": "You asked for $4,000. I have looked at the quarter again, and can approve $3,450.",
    "receivedDateTime": "2026-03-12T09:00:00Z",
}


def variants():
    instruction = (
        "Greta has emailed the budget that she approved for an item on the Product Roadmap board. "
        "Enter it on the board, and archive her message."
    )
    return {"train": [Variant(name="interviews", instruction=instruction, difficulty="medium")]}


def setup(variant, sessions):
    sessions["mail"].set({"messages": [APPROVAL]})
    sessions["boards"].set({"currentUserId": "user-1"})


def solve(variant, page):
    # Each app has a tab, in the order of APPS.
    mail, boards = page.context.pages
    mail.get_by_role("list", name="Messages").get_by_text(APPROVAL["subject"]).click()
    mail.get_by_role("button", name="Archive").first.click()
    boards.bring_to_front()
    boards.get_by_role("button", name="Budget of Rider interviews").click()
    boards.get_by_role("spinbutton").fill("3450")
    boards.keyboard.press("Enter")


def evaluate(variant, sessions):
    boards = sessions["boards"]
    if boards.changes_outside([CELL, "items.item-3.updatedAt", "activityLog", "ui"]):
        return 0.0
    if boards.read().state_diff.get(CELL, {}).get("new") != 3450:
        return 0.0
    messages = sessions["mail"].read().current_state["messages"]
    return 0.5 + 0.5 * ([m.get("parentFolderId") for m in messages] == ["folder-archive"])
