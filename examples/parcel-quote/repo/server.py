"""Serves this folder, and passes /api/ on to the carrier: server.py PORT CARRIER_PORT"""

import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen

port, carrier_port = map(int, sys.argv[1:])


class App(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith("/api/"):
            return super().do_GET()
        with urlopen(f"http://127.0.0.1:{carrier_port}{self.path}") as reply:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(reply.read())


ThreadingHTTPServer(("127.0.0.1", port), App).serve_forever()
