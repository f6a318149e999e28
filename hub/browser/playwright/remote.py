"""The server's side of a check: which apps a URL has, and the harness's calls to each."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import httpx2

from hub.catalog import app_name
from hub.client.connection import async_http
from hub.errors import BadInput, HubError, NotFound, Unauthorized, Unavailable
from hub.state import codec
from hub.state.diff import items_diff

State = dict[str, Any]


class BadReply(HubError):
    """The server did not answer as the state API does."""


@dataclass(frozen=True)
class Reading:
    """One reply of `/go`."""

    initial: State
    current: State
    diff: State
    flags: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class RemoteApp:
    """One app at one address."""

    name: str
    url: str
    http: httpx2.AsyncClient
    volatile: tuple[str, ...] = ()
    #: The hub's URL and how it serves the app; None on an app's own server.
    hub: str | None = None
    kind: str | None = None
    has_default: bool = False
    blank_on_load: bool = False
    #: What the hub gives its pages.
    clock: str | None = None
    timezone: str | None = None

    def page(self, sid: str) -> str:
        return f"{self.url}/?sid={sid}"

    def changes(self, old: State, new: State) -> State:
        """What differs, by path, but for values that change with no input."""
        return items_diff(old, new, self.volatile)

    async def go(self, sid: str) -> Reading:
        reply = await _request(self.http, "GET", f"{self.url}/go?sid={sid}")
        body = _json_object(reply)
        if body is None or "current_state" not in body:
            raise BadReply(f"/go answered {_describe(reply)}, with no current_state")
        initial, current, diff = (
            value if isinstance(value := body.get(key), dict) else {}
            for key in ("initial_state", "current_state", "state_diff")
        )
        flags = reply.headers.get("X-Hub-Flags", "").replace(",", " ").split()
        return Reading(initial, current, diff, tuple(flags))

    async def post(self, sid: str, action: str, **fields: Any) -> None:
        body = codec.dumps({"action": action, **fields})
        reply = await _request(self.http, "POST", f"{self.url}/post?sid={sid}", body)
        if not reply.is_success:
            raise BadReply(f"the action {action} was answered {_describe(reply)}")

    async def saved(self, sid: str) -> State | None:
        """The session's state. Unlike `go`, it never gives the app's default."""
        body = _json_object(await _request(self.http, "GET", f"{self.url}/state?sid={sid}"))
        return body.get("stored_state") if body else None

    async def has_default_for(self, clock: str, timezone: str) -> bool:
        return (await _request(self.http, "HEAD", self._default_url(clock, timezone))).is_success

    async def put_default(self, state: State, clock: str = "", timezone: str = "") -> None:
        """With no clock, it is the default only until one is captured for a page's own."""
        await self._as_admin("PUT", self._default_url(clock, timezone), state)

    @asynccontextmanager
    async def in_episode(self, **options: Any) -> AsyncIterator["RemoteApp"]:
        """The same app, in an episode that lasts for the block."""
        episodes = f"{self.hub}/_hub/episodes"
        episode = await self._as_admin("POST", episodes, options)
        key = episode["harness_url"].rpartition("/")[2]
        try:
            yield replace(self, url=f"{self.hub}/_hub/e/{key}/{quote(self.name)}")
        finally:
            await self._as_admin("DELETE", f"{episodes}/{episode['id']}")

    def _default_url(self, clock: str, timezone: str) -> str:
        query = urlencode({"clock": clock, "timezone": timezone})
        return f"{self.hub}/_hub/apps/{quote(self.name)}/default?{query}"

    async def _as_admin(self, method: str, url: str, body: State | None = None) -> State:
        reply = await _request(self.http, method, url, None if body is None else codec.dumps(body))
        if reply.status_code == 401:
            raise Unauthorized("the hub wants its admin token: set CUA_GYM_ADMIN_TOKEN")
        if (answer := _json_object(reply)) is None:
            raise BadReply(f"the hub answered {_describe(reply)}")
        return answer


def new_sid() -> str:
    return f"check-{secrets.token_hex(6)}"


def open_client(url: str, token: str | None) -> httpx2.AsyncClient:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not parts.hostname or parts.query or parts.fragment:
        raise BadInput(f"the URL is {url!r}: write it like http://127.0.0.1:8700")
    http = async_http(url)
    if token:
        http.headers["X-CUA-Admin-Token"] = token
    return http


async def hub_targets(
    http: httpx2.AsyncClient, url: str, names: Sequence[str] = ()
) -> list[RemoteApp] | None:
    """The named apps of the hub at `url`, else all that have a bundle. None if it is no hub."""
    url = url.rstrip("/")
    listing = _json_object(await _request(http, "GET", f"{url}/_hub/apps"))
    if listing is None or "apps" not in listing:
        return None
    apps = {alias: app for app in listing["apps"] for alias in app["aliases"]}
    apps |= {app["name"]: app for app in listing["apps"]}
    if unknown := [name for name in names if app_name(name) not in apps]:
        raise NotFound(f"the hub has no app named {unknown[0]!r}; {url}/ lists them")
    chosen = [apps[app_name(name)] for name in names]
    # An app with logic on the server has no state in its page to check, or to capture.
    chosen = chosen or [a for a in listing["apps"] if a["kind"] != "missing" and not a.get("logic")]
    return [
        RemoteApp(
            name=name,
            url=f"{url}/{quote(name)}",
            http=http,
            volatile=tuple(app["volatile"]),
            hub=url,
            kind=app["kind"],
            has_default=app["has_default"],
            blank_on_load=app["blank_on_load"],
            clock=listing.get("clock"),
            timezone=listing.get("timezone"),
        )
        for name, app in {app["name"]: app for app in chosen}.items()
    ]


async def _request(
    http: httpx2.AsyncClient, method: str, url: str, body: bytes | None = None
) -> httpx2.Response:
    headers = {"Content-Type": "application/json"} if body else {}
    try:
        return await http.request(method, url, content=body, headers=headers)
    except httpx2.TransportError as error:
        raise Unavailable(f"cannot reach {url}: {str(error) or type(error).__name__}") from None


def _json_object(reply: httpx2.Response) -> State | None:
    try:
        body = codec.loads(reply.content)
    except (ValueError, HubError):
        return None
    return body if reply.is_success and isinstance(body, dict) else None


def _describe(reply: httpx2.Response) -> str:
    if "html" in reply.headers.get("Content-Type", ""):
        return f"{reply.status_code} and an HTML page"
    return f"{reply.status_code} {reply.text[:200]}".strip()
