"""The faulty app's bundles, and a server for one that cures nothing."""

import json
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit


def build(root, *faults, outside=""):
    """Make `root` a folder for --apps, with an app named after each fault."""
    for fault in faults:
        dist = root / f"{fault}_mock" / "dist"
        dist.mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("faulty_app.js"), dist / "app.js")
        (dist / "index.html").write_text(
            f'<!doctype html><html data-fault="{fault}" data-outside="{outside}"><head>'
            '<title>Chores</title><script type="module" src="/app.js"></script></head></html>'
        )
    return root


@contextmanager
def plain_server(folder, *, reset_deletes=False):
    """Serves the files in `folder` and the state API, and yields its URL."""
    initial, current, slow = {}, {}, {}

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=folder)

        @property
        def sid(self):
            return parse_qs(urlsplit(self.path).query).get("sid", [""])[0]

        def do_GET(self):
            old, new = initial.get(self.sid, {}), current.get(self.sid, {})
            if self.path.startswith("/state"):
                self.reply({"stored_state": new or None})
            elif self.path.startswith("/go"):
                if self.sid in slow:
                    current[self.sid] = slow.pop(self.sid)
                diff = {key: {"new": new[key]} for key in new if new[key] != old.get(key)}
                self.reply({"initial_state": old, "current_state": new, "state_diff": diff})
            else:
                super().do_GET()

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if body["action"] == "set":
                initial[self.sid] = body["state"]
            elif body["action"] == "reset":
                body["state"] = {} if reset_deletes else initial[self.sid]
            # A slow save loses the race with the next /go, however busy this machine is.
            (slow if body.get("slow") else current)[self.sid] = body["state"]
            self.reply({"success": True})

        def reply(self, value):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(value).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()
