"""Hand an item of the demo's App Sprints board from its assignee to someone else."""

from hub.tasks import Variant

APPS = ["boards"]
# What the app keeps by itself, and what looking around changes.
INCIDENTAL = [
    *("items.*.updatedAt", "items.*.isSelected", "groups.*.isCollapsed"),
    *("activityLog", "notifications", "ui"),
]


def variants():
    def handover(name, item_id, item, old, new, new_id):
        return Variant(
            name=name,
            instruction=f"On the App Sprints board, take “{item}” off {old} and give it to {new}.",
            difficulty="easy",
            data={"item_id": item_id, "item": item, "old": old, "new": new, "new_id": new_id},
        )

    return {
        "train": [
            handover(
                "cache", "item-12", "Offline station cache", "Kai Whitfield", "Ravi Menon", "user-3"
            )
        ],
        "test": [
            handover(
                "summary",
                "item-14",
                "Share a ride summary",
                "Elena Duarte",
                "Tomas Okafor",
                "user-2",
            )
        ],
    }


def setup(variant, sessions):
    # The app takes every key that a seed leaves out from its demo data.
    sessions["boards"].set({"currentUserId": "user-1"})


def solve(variant, page):
    page.get_by_role("link", name="App Sprints").click()
    page.get_by_role("button", name=f"Assignee of {variant.data['item']}").click()
    page.get_by_role("button", name=variant.data["old"]).click()
    page.get_by_role("button", name=variant.data["new"]).click()


def evaluate(variant, sessions):
    changes = sessions["boards"].changes()
    cell = f"items.{variant.data['item_id']}.columnValues.col-person-2.value"
    return {
        "only the new assignee has it": changes.edited(cell, to=[variant.data["new_id"]]),
        "nothing else changed": not changes.others(*INCIDENTAL),
    }
