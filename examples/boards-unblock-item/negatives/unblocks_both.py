from pathlib import Path

import requests

URL = "__CUA_GYM_BOARDS_URL__"

sid = Path("/tmp/task_web_sid").read_text().strip()
state = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["current_state"]
for item in ("item-4", "item-5"):
    state["items"][item]["columnValues"]["col-status-1"]["value"] = 1
state["updates"]["update-7"] = {"itemId": "item-4", "body": "The supplier sent a fix."}
body = {"action": "set_current", "state": state}
requests.post(f"{URL}/post?sid={sid}", json=body, timeout=30).raise_for_status()
