from pathlib import Path

import requests

URL = "__CUA_GYM_MAIL_URL__"

sid = Path("/tmp/task_web_sid").read_text().strip()
state = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["current_state"]
places = {message["id"]: message["parentFolderId"] for message in state["messages"]}
invoices = [places.pop(key, None) for key in ("printing", "hosting")]
rest_stayed = places == {"quote": "folder-inbox", "lunch": "folder-inbox"}
print(f"REWARD: {invoices.count('folder-invoices') / 2 if rest_stayed else 0.0}")
