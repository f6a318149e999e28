"""Carry a figure from a message to a board, then archive the message."""

from hub.tasks import Rubric, Variant

APPS = ["mail", "boards"]
CELL = "items.item-3.columnValues.col-numbers-1.value"
APPROVAL = {
    "id": "approval",
    "from": {"name": "Greta Halloran", "email": "greta@finance.example"},
    "subject": "Budget for the rider interviews",
    "body": "You asked for $4,000. I have looked at the quarter again, and can approve $3,450.",
    "receivedDateTime": "2026-03-12T09:00:00Z",
}
# What the app keeps by itself, and what looking around changes.
IN_MAIL = [
    *("messages[*].isRead", "folders[*].totalItemCount", "folders[*].unreadItemCount"),
    *("selectedFolderId", "selectedMessageId", "selectedModule", "searchQuery", "composeState"),
    *("calendarDate", "calendarView", "calendars[*].isVisible"),
    *("settingsOpen", "settingsSection", "folderPaneCollapsed"),
]
IN_BOARDS = [
    *("items.*.updatedAt", "items.*.isSelected", "groups.*.isCollapsed"),
    *("activityLog", "notifications", "ui"),
]


def variants():
    instruction = (
        "Greta has emailed the budget that she approved for an item on the Product Roadmap board. "
        "Enter it on the board, and archive her message."
    )
    variant = Variant(
        name="interviews", instruction=instruction, difficulty="medium", must_see=["$3,450"]
    )
    return {"train": [variant]}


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
    mail, boards = sessions["mail"].changes(), sessions["boards"].changes()
    parts = {
        "the budget is entered": boards.edited(CELL, to=3450),
        "her message is archived": mail.edited(
            "messages[id=approval].parentFolderId", to="folder-archive"
        ),
    }
    required = {
        "nothing else changed in the mail": not mail.others(*IN_MAIL),
        "nothing else changed on the boards": not boards.others(*IN_BOARDS),
    }
    return Rubric(parts, required=required)
