import subprocess
import uuid
from pathlib import Path

import requests

URL = "__CUA_GYM_MAIL_URL__"
LETTERS = {
    "printing": ("Alder Print", "Invoice 1182", "Please pay $420 for the posters by April 3."),
    "quote": ("Alder Print", "Quote for the banners", "Six would be $960. This is not an invoice."),
    "hosting": ("Larch Hosting", "Your March invoice", "$35 is due for this month's hosting."),
    "lunch": ("Ben Ito", "Lunch on Friday?", "The noodle place has opened again."),
}

messages = [
    {
        "id": key,
        "parentFolderId": "folder-inbox",
        "from": {"name": sender, "email": f"{sender.split()[0].lower()}@post.example"},
        "subject": subject,
        "body": {"contentType": "text", "content": text},
        "receivedDateTime": f"2026-03-{12 - days:02}T09:00:00Z",
    }
    for days, (key, (sender, subject, text)) in enumerate(LETTERS.items())
]
sid = str(uuid.uuid4())
Path("/tmp/task_web_sid").write_text(sid)
body = {"action": "set", "state": {"messages": messages}}
requests.post(f"{URL}/post?sid={sid}", json=body, timeout=30).raise_for_status()
subprocess.Popen(["google-chrome", f"{URL}/?sid={sid}"])
