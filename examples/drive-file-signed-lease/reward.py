from pathlib import Path

import requests

URL = "__CUA_GYM_DRIVE_URL__"
WANTED = {"items.signed.parentId": "contracts", "items.blank.trashed": True}

sid = Path("/tmp/task_web_sid").read_text().strip()
diff = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["state_diff"]
# Opening, selecting and sorting are how an agent looks around.
changes = {
    path: sides.get("new")
    for path, sides in diff.items()
    if path.startswith("items.") and not path.endswith(".accessedAt")
}
only_wanted = all(path in WANTED and WANTED[path] == value for path, value in changes.items())
print(f"REWARD: {len(changes) / len(WANTED) if only_wanted else 0.0}")
