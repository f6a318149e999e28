from pathlib import Path

import requests

from hub.client import Changes
from hub.tasks import Rubric

URL = "__CUA_GYM_BOARDS_URL__"
# What the app keeps by itself, and what looking around changes.
INCIDENTAL = [
    *("items.*.updatedAt", "items.*.isSelected", "groups.*.isCollapsed"),
    *("activityLog", "notifications", "ui"),
]

sid = Path("/tmp/task_web_sid").read_text().strip()
reply = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()
changes = Changes(reply["initial_state"], reply["current_state"])
parts = {
    "the status": changes.edited("items.item-4.columnValues.col-status-1.value", to=1),
    "the update": changes.added(
        "updates", itemId="item-4", body=lambda text: text.rstrip(".") == "The supplier sent a fix"
    ),
}
Rubric(parts, required={"nothing else changed": not changes.others(*INCIDENTAL)}).report()
