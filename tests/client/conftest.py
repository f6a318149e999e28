import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hub import HubClient


@pytest.fixture
def client(hub):
    with HubClient(hub.url, hub.token) as client:
        yield client


@pytest.fixture
def session(client, sid):
    return client.session("gmail", sid)


@pytest.fixture
def impostor():
    """A server that gives every request its `reply`, and keeps what it was `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.asked.append(self.path)
            status, headers, body = server.reply
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.asked, server.reply = [], (502, {}, b"Bad Gateway")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
