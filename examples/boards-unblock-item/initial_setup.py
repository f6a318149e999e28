import subprocess
import uuid
from pathlib import Path

import requests

URL = "__CUA_GYM_BOARDS_URL__"

sid = str(uuid.uuid4())
Path("/tmp/task_web_sid").write_text(sid)
state = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["initial_state"]
# A second stuck item, which is not Ravi's.
state["items"]["item-5"]["columnValues"]["col-status-1"]["value"] = 2
requests.post(
    f"{URL}/post?sid={sid}", json={"action": "set", "state": state}, timeout=30
).raise_for_status()
subprocess.Popen(["google-chrome", f"{URL}/?sid={sid}"])
