"""A model server on loopback, for the vendors' real SDKs to talk to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def model_server(answer):
    """`answer(body)` gives a reply, or a status and a reply. Yields `url` and `requests`."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            reply = answer(body)
            status, reply = reply if isinstance(reply, tuple) else (200, reply)
            data = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", requests=requests)
        finally:
            server.shutdown()


def completion(text, prompt_tokens=100, completion_tokens=7, finish="stop", **more):
    message = {"role": "assistant", "content": text, **more}
    return {
        "choices": [{"index": 0, "finish_reason": finish, "message": message}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens},
    }


def qwen(**arguments):
    call = json.dumps({"name": "computer_use", "arguments": arguments})
    return f"<tool_call>\n{call}\n</tool_call>"


#: On the tally app's Add button, at (13, 14).
CLICK_ADD = "Action: Press <b>Add</b>.\n" + qwen(action="left_click", coordinate=[10, 20])
STOP = qwen(action="terminate", status="success")
