"""The backing service. The agent sees its answers in the app, and never this file."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TERMS = "The price is base_cents, plus step_cents for each step_grams that the parcel has begun."
PARCELS = {
    "P-17": {"grams": 1200, "base_cents": 350, "step_grams": 500, "step_cents": 120},
    "P-42": {"grams": 750, "base_cents": 500, "step_grams": 250, "step_cents": 45},
}


class Carrier(BaseHTTPRequestHandler):
    def do_GET(self):
        parcel = parse_qs(urlsplit(self.path).query).get("parcel", ["P-17"])[0]
        self.send_response(200)
        self.end_headers()
        quote = {"parcel": parcel, "terms": TERMS, **PARCELS.get(parcel, {})}
        self.wfile.write(json.dumps(quote).encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Carrier).serve_forever()
