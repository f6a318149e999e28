"""One request, with what has been worked out about it."""

import re
from functools import partial
from urllib.parse import unquote_to_bytes

from starlette.types import Receive, Scope

from hub.bundles.sites import Site
from hub.errors import BadInput
from hub.server.services import Services
from hub.sessions.episodes import Episode
from hub.sessions.service import Target
from hub.state.report import check_kind
from hub.state.session import Session
from hub.store.base import Key

_PERCENT = ord("%")
_BAD_ESCAPE = re.compile(rb"%(?![0-9a-fA-F]{2})")
_HOST = re.compile(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(:[0-9]{1,5})?", re.ASCII)


class Call:
    """Addressing fills in the place, and access the caller."""

    site: Site
    key: Key
    episode: Episode | None = None
    #: The path in front of the hub, and from there to the app.
    root = ""
    prefix = ""
    #: What the route's wildcards matched.
    arguments: tuple[str, ...] = ()

    is_admin = False
    #: Came by a page URL or a session cookie, so it may only load and save.
    guarded = False
    by_cookie = False

    def __init__(self, hub: Services, scope: Scope, receive: Receive) -> None:
        self.hub = hub
        self.scope = scope
        self.receive = receive
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        #: The page runtime marks its requests.
        self.from_page = b"x-hub-page" in self.headers
        self._query: dict[bytes, bytes] = {}
        for pair in reversed(scope["query_string"].split(b"&")):
            name, _, value = pair.partition(b"=")
            self._query[name] = value

    def header(self, name: bytes) -> str:
        return self.headers.get(name, b"").decode("latin-1")

    def param(self, name: str) -> str | None:
        value = self._query.get(name.encode())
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
    def base(self) -> str:
        """The path of the app's root, with no closing slash."""
        return self.root + self.prefix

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
    def hub_url(self) -> str:
        public = self.hub.settings.public_url
        return public.rstrip("/") if public else f"{self.scheme}://{self.host}{self.root}"

    @property
    def is_document(self) -> bool:
        """Browsers send Sec-Fetch-Dest only to https and localhost."""
        if destination := self.headers.get(b"sec-fetch-dest"):
            return destination in (b"document", b"iframe", b"frame")
        return b"text/html" in self.headers.get(b"accept", b"")

    @property
    def is_watching(self) -> bool:
        """A read that neither waits for pages nor leaves audit events, such as the dashboard's."""
        return self._query.get(b"wait") == b"0"

    @property
    def legacy(self) -> bool:
        compat = self.episode.options.compat if self.episode else None
        return (compat or self.hub.settings.compat) == "legacy"

    @property
    def diff_kind(self) -> str:
        return check_kind(self.param("diff") or ("legacy" if self.legacy else "flat"))

    @property
    def target(self) -> Target:
        return Target(self.key, self.site.app, self.legacy, partial(self.hub.default, self.site))

    async def session(self) -> Session | None:
        return await self.hub.store.load(self.key)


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
