import subprocess
import uuid
from pathlib import Path

import requests

URL = "__CUA_GYM_DRIVE_URL__"
TERMS = "Lease of Unit 7\n\nFive years, at 3,200 euros a month.\n\nTenant's signature: "
ITEMS = {
    "contracts": {"name": "Contracts", "type": "folder"},
    "receipts": {"name": "Receipts", "type": "folder"},
    "blank": {"name": "Lease scan 1.pdf", "size": 48200, "content": TERMS + "(none)"},
    "signed": {"name": "Lease scan 2.pdf", "size": 48950, "content": TERMS + "N. Haddad"},
    "notes": {"name": "Moving day.txt", "size": 22, "content": "Book the van for 8:00."},
}

sid = str(uuid.uuid4())
Path("/tmp/task_web_sid").write_text(sid)
# Whole items, so that the reward reads the same fields whether or not a page has loaded them.
state = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["initial_state"]
base = {**state["items"]["folder_002"], "type": "pdf"}
state["items"] = {key: {**base, "id": key, **fields} for key, fields in ITEMS.items()}
state["items"]["notes"]["type"] = "text"
body = {"action": "set", "state": state}
requests.post(f"{URL}/post?sid={sid}", json=body, timeout=30).raise_for_status()
subprocess.Popen(["google-chrome", f"{URL}/?sid={sid}"])
