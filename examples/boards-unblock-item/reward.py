from pathlib import Path

import requests

URL = "__CUA_GYM_BOARDS_URL__"
# The app keeps these by itself, or they change while an agent looks around.
HARMLESS = ("ui.", "activityLog", "notifications")

sid = Path("/tmp/task_web_sid").read_text().strip()
diff = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["state_diff"]
changes = {
    path: sides
    for path, sides in diff.items()
    if not path.startswith(HARMLESS)
    and not path.endswith((".updatedAt", ".isCollapsed", ".isSelected"))
}
status = changes.pop("items.item-4.columnValues.col-status-1.value", {}).get("new")
added = [
    path for path, sides in changes.items() if path.startswith("updates.") and "old" not in sides
]
update = changes.pop(added[0])["new"] if added else {}
posted = (
    update.get("itemId") == "item-4" and update["body"].rstrip(".") == "The supplier sent a fix"
)
print(f"REWARD: {0.0 if changes else 0.5 * (status == 1) + 0.5 * posted}")
