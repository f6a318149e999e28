from pathlib import Path

import requests

from hub.client import Changes
from hub.tasks import Rubric

URL = "__CUA_GYM_DRIVE_URL__"
# What looking around changes.
INCIDENTAL = ["items.*.accessedAt", "selectedItems", "sortConfig", "viewMode"]

sid = Path("/tmp/task_web_sid").read_text().strip()
reply = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()
changes = Changes(reply["initial_state"], reply["current_state"])
parts = {
    "the signed scan is filed": changes.edited("items.signed.parentId", to="contracts"),
    "the other is in the trash": changes.edited("items.blank.trashed", to=True),
}
Rubric(parts, required={"nothing else changed": not changes.others(*INCIDENTAL)}).report()
