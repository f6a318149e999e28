"""Take one person off every file that is shared with them, and leave everyone else on."""

from hub.tasks import Rubric, Variant

APPS = ["drive"]
PEOPLE = {"me": "Ada Park", "ben": "Ben Ortiz", "cy": "Cy Moreau"}
FILES = {
    "budget": ("Budget.csv", ["ben", "cy"]),
    "brief": ("Client brief.txt", ["cy"]),
    "plan": ("Site plan.pdf", ["ben"]),
}
# What looking around changes.
INCIDENTAL = ["items.*.accessedAt", "selectedItems", "sortConfig", "viewMode"]


def variants():
    instruction = "Ben Ortiz has left. Stop sharing my files with him, and with no one else."
    return {"train": [Variant(name="ben", instruction=instruction, difficulty="medium")]}


def setup(variant, sessions):
    users = {
        user: {"id": user, "name": name, "email": f"{user}@studio.example"}
        for user, name in PEOPLE.items()
    }
    items = {
        item: {"name": name, "sharedWith": [{"userId": user, "role": "editor"} for user in shared]}
        for item, (name, shared) in FILES.items()
    }
    sessions["drive"].set({"users": users, "currentUser": users["me"], "items": items})


def solve(variant, page):
    for name in ("Budget.csv", "Site plan.pdf"):
        page.get_by_role("button", name=f"Actions for {name}").click()
        page.get_by_role("menuitem", name="Share").click()
        page.get_by_role("button", name="Remove Ben Ortiz").click()
        page.get_by_role("button", name="Close").click()


def evaluate(variant, sessions):
    changes = sessions["drive"].changes()
    parts = {
        f"Ben is off the {item}": changes.removed(f"items.{item}.sharedWith[userId=ben]")
        for item in ("budget", "plan")
    }
    return Rubric(parts, required={"nothing else changed": not changes.others(*INCIDENTAL)})
