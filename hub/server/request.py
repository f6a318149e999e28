"""A request as it arrived: its headers and its query, read on demand."""

import re
from urllib.parse import unquote_to_bytes

import msgspec
from starlette.types import Receive, Scope

from hub.errors import BadInput
from hub.server.services import Services

_PERCENT = ord("%")
_BAD_ESCAPE = re.compile(rb"%(?![0-9a-fA-F]{2})")
_HOST = re.compile(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(:[0-9]{1,5})?", re.ASCII)


class Request(msgspec.Struct, frozen=True):
    hub: Services
    scope: Scope
    receive: Receive
    headers: dict[bytes, bytes]
    query: dict[bytes, bytes]

    def header(self, name: bytes) -> str:
        return self.headers.get(name, b"").decode("latin-1")

    def param(self, name: str) -> str | None:
        value = self.query.get(name.encode())
        return value if value is None else unescape(value.replace(b"+", b" "), name)

    def number(self, name: str) -> int | None:
        value = self.param(name)
        if value is not None and not (value.isascii() and value.isdigit() and len(value) < 19):
            raise BadInput(f"{name} is {value[:50]!r}: use a whole number")
        return None if value is None else int(value)

    @property
    def search(self) -> str:
        """The query as it was sent, with its `?`; empty if there is none."""
        query = self.scope["query_string"].decode("latin-1")
        return f"?{query}" if query else ""

    @property
    def host(self) -> str:
        """The Host header, if it is safe to repeat."""
        host = self.header(b"host")
        return host.lower() if _HOST.fullmatch(host) else "localhost"

    @property
    def scheme(self) -> str:
        forwarded = self.header(b"x-forwarded-proto").partition(",")[0].strip()
        return forwarded if forwarded in ("http", "https") else self.scope["scheme"]

    @property
    def from_page(self) -> bool:
        """The page runtime marks its requests."""
        return b"x-hub-page" in self.headers

    @property
    def is_document(self) -> bool:
        """Browsers send Sec-Fetch-Dest only to https and localhost."""
        if destination := self.headers.get(b"sec-fetch-dest"):
            return destination in (b"document", b"iframe", b"frame")
        return b"text/html" in self.headers.get(b"accept", b"")

    @property
    def is_watching(self) -> bool:
        """As the dashboard reads: it waits for no page, and leaves no event or sign of use."""
        return self.query.get(b"wait") == b"0"


def read_request(hub: Services, scope: Scope, receive: Receive) -> Request:
    query = {}
    # Backwards, so that the first of two values for a name stands.
    for pair in reversed(scope["query_string"].split(b"&")):
        name, _, value = pair.partition(b"=")
        query[name] = value
    return Request(hub, scope, receive, dict(scope["headers"]), query)


def unescape(text: bytes, what: str) -> str:
    """Strictly: a lenient reading would give two different sids one session."""
    try:
        if _PERCENT not in text:
            return text.decode()
        if not _BAD_ESCAPE.search(text):
            return unquote_to_bytes(text).decode()
    except UnicodeDecodeError:
        pass
    shown = text[:100].decode("ascii", "backslashreplace")
    raise BadInput(f"{what} is {shown!r}, which is not percent-encoded UTF-8: write % as %25")
