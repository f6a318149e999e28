"""Serves a Mobile task's build: static.py FOLDER PORT."""

import os
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

#: What a page may load, as where these tasks were made. Code that loads more fails there.
_SOURCES = {
    "default": "'self'",
    "script": "'self' 'unsafe-inline' 'unsafe-eval' blob:",
    "style": "'self' 'unsafe-inline'",
    "img": "'self' data: blob:",
    "font": "'self' data:",
    "media": "'self' blob:",
    "object": "'none'",
}
_POLICY = "; ".join(f"{kind}-src {sources}" for kind, sources in _SOURCES.items())


class Files(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        """A page that has no file is one of the app's own routes."""
        file = super().translate_path(path)
        is_page = "text/html" in self.headers.get("Accept", "")
        if is_page and not os.path.splitext(urlsplit(path).path)[1] and not os.path.exists(file):
            return super().translate_path("/index.html")
        return file

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        self.send_header("Content-Security-Policy", _POLICY)
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    folder, port = sys.argv[1:]
    ThreadingHTTPServer(("127.0.0.1", int(port)), partial(Files, directory=folder)).serve_forever()
