import subprocess
import uuid
from pathlib import Path

import requests

URL = "__CUA_GYM_FOOD_URL__"

sid = str(uuid.uuid4())
Path("/tmp/task_web_sid").write_text(sid)
state = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["initial_state"]
state["orders"] = state["orders"][:1]
requests.post(
    f"{URL}/post?sid={sid}", json={"action": "set", "state": state}, timeout=30
).raise_for_status()
subprocess.Popen(["google-chrome", f"{URL}/?sid={sid}"])
