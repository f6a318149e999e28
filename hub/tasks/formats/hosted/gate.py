"""What a sandboxed script finds at the hub's address: a gate that passes on its episode's calls."""

import json
import re
import socket
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

import httptools
import httpx2

from hub.client import Episode
from hub.errors import describe
from hub.sandbox import Door
from hub.settings import MIB

_LARGEST_REQUEST = 256 * MIB
_MOST_EVENTS = 100
#: The gate sets these itself.
_FRAMING = (b"accept-encoding", b"connection", b"content-length", b"expect", b"host",
            b"keep-alive", b"transfer-encoding", b"upgrade")  # fmt: skip
# A proxy before the hub may resolve these, and so lead out of the episode.
_WAY_UP = re.compile(r"[/\\]\.\.(?:[/\\;]|$)")

Headers = list[tuple[bytes, bytes]]


class Gate:
    """It reads each request and makes it anew, so nothing else can ride along with one."""

    def __init__(self, http: httpx2.Client, episode: Episode) -> None:
        hub = urlsplit(episode.harness_url)
        self._http, self._origin = http, f"{hub.scheme}://{hub.netloc}"
        self._prefixes = (hub.path, urlsplit(episode.page_url).path)
        #: The harness URL for scripts. The gate could not read a call in TLS, so it adds that.
        self.url = hub._replace(scheme="http").geturl()
        self._respelled = self.url.encode(), episode.harness_url.encode()
        self.door = Door(hub.hostname or "", hub.port or 80, self._serve)
        self._events: list[tuple[str, str]] = []

    def take_events(self) -> list[tuple[str, str]]:
        """The calls that it refused or lost, as a script's own watch would note them."""
        events, self._events = self._events, []
        return events

    def _serve(self, connection: socket.socket) -> None:
        request = _Request()
        try:
            if not request.read(connection):
                return
            reply = self._answer(request)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade, httpx2.InvalidURL):
            reply = self._refusal(request, 400, "this is not a plain HTTP request")
        except (httpx2.HTTPError, RuntimeError) as error:
            # The script finds its connection closed, as it would have without the gate.
            self._note("failed", describe(error))
            return
        connection.sendall(reply)

    def _answer(self, request: "_Request") -> bytes:
        path = request.target.partition("?")[0]
        is_own = any(f"{path}/".startswith(f"{prefix}/") for prefix in self._prefixes)
        if not is_own or _WAY_UP.search(unquote(path)):
            return self._refusal(request, 403, "a task's scripts may only reach their own episode")
        if request.size > _LARGEST_REQUEST:
            return self._refusal(request, 413, f"a script may send {_LARGEST_REQUEST // MIB} MiB")
        ours, theirs = self._respelled
        sent = httpx2.Request(
            request.method,
            self._origin + request.target,
            headers=_unframed(request.headers),
            content=bytes(request.body).replace(ours, theirs),
        )
        reply = self._http.send(sent)
        headers = [pair for pair in reply.headers.raw if pair[0].lower() != b"content-encoding"]
        body = reply.content.replace(theirs, ours)
        size = reply.headers.get("content-length", 0) if request.method == "HEAD" else len(body)
        headers = [(name, value.replace(theirs, ours)) for name, value in _unframed(headers)]
        return _head(reply.status_code, reply.reason_phrase, headers, size) + body

    def _refusal(self, request: "_Request", status: int, error: str) -> bytes:
        path = request.target.removeprefix(self._prefixes[0])
        self._note("answered", json.dumps([request.method, path, status]))
        body, headers = json.dumps({"error": error}), [(b"Content-Type", b"application/json")]
        head = _head(status, HTTPStatus(status).phrase, headers, len(body))
        return head if request.method == "HEAD" else head + body.encode()

    def _note(self, kind: str, detail: str) -> None:
        if len(self._events) < _MOST_EVENTS:
            self._events.append((kind, detail))


class _Request:
    """The first on a connection, as httptools reports it."""

    def __init__(self) -> None:
        self.method, self.target, self.size = "?", "", 0
        self.headers: Headers = []
        self.body = bytearray()
        self._has_head = self._is_whole = False

    def read(self, connection: socket.socket) -> bool:
        """False if the connection closes first."""
        parser = httptools.HttpRequestParser(self)
        while not self._is_whole and self.size <= _LARGEST_REQUEST:
            if not (data := connection.recv(65536)):
                return False
            self.size += len(data)
            parser.feed_data(data)
            if self._has_head and self.method == "?":
                self.method = parser.get_method().decode()
                asks_first = any(name.lower() == b"expect" for name, _ in self.headers)
                if asks_first and not self._is_whole:
                    connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        return True

    def on_url(self, part: bytes) -> None:
        if not self._has_head:
            self.target += part.decode(errors="replace")

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self._has_head:
            self.headers.append((name, value.strip()))

    def on_headers_complete(self) -> None:
        self._has_head = True

    def on_body(self, part: bytes) -> None:
        if not self._is_whole:
            self.body += part

    def on_message_complete(self) -> None:
        self._is_whole = True


def _unframed(headers: Headers) -> Headers:
    return [(name, value) for name, value in headers if name.lower() not in _FRAMING]


def _head(status: int, reason: str, headers: Headers, size: object) -> bytes:
    start = f"HTTP/1.1 {status} {reason}\r\nConnection: close\r\nContent-Length: {size}\r\n"
    return start.encode() + b"".join(b"%s: %s\r\n" % pair for pair in headers) + b"\r\n"
