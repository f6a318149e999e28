from pathlib import Path

import requests

from hub.client import Changes
from hub.tasks import Rubric

URL = "__CUA_GYM_MAIL_URL__"
# What the app keeps by itself, and what looking around changes.
INCIDENTAL = [
    *("messages[*].isRead", "folders[*].totalItemCount", "folders[*].unreadItemCount"),
    *("selectedFolderId", "selectedMessageId", "selectedModule", "searchQuery", "composeState"),
    *("calendarDate", "calendarView", "calendars[*].isVisible"),
    *("settingsOpen", "settingsSection", "folderPaneCollapsed"),
]

sid = Path("/tmp/task_web_sid").read_text().strip()
reply = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()
changes = Changes(reply["initial_state"], reply["current_state"])
parts = {
    f"the {key} invoice is filed": changes.edited(
        f"messages[id={key}].parentFolderId", to="folder-invoices"
    )
    for key in ("printing", "hosting")
}
Rubric(parts, required={"nothing else changed": not changes.others(*INCIDENTAL)}).report()
