from pathlib import Path

import requests

URL = "__CUA_GYM_MAIL_URL__"

sid = Path("/tmp/task_web_sid").read_text().strip()
state = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["current_state"]
for message in state["messages"]:
    if message["id"] in ("printing", "hosting"):
        message["parentFolderId"] = "folder-invoices"
body = {"action": "set_current", "state": state}
requests.post(f"{URL}/post?sid={sid}", json=body, timeout=30).raise_for_status()
