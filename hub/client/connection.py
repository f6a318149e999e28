"""HTTP to a hub: every failure becomes a `HubError`."""

import ipaddress
import json
import os
import re
import ssl
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx2

from hub.errors import BadInput, Damaged, HubError, Unavailable
from hub.state.codec import loads

DEFAULT_URL = "http://127.0.0.1:8700"

# A 500 has many causes besides damage, so it stays a plain HubError.
_ERRORS = {
    kind.status: kind
    for kind in HubError.__subclasses__()
    if kind.__module__ == HubError.__module__ and kind is not Damaged
}
# Idle connections must go before the server's own 5 s, or a request can meet one as it closes.
_LIMITS = httpx2.Limits(max_connections=100, max_keepalive_connections=20, keepalive_expiry=2)


def is_local(url: str) -> bool:
    """Whether the host is this machine or on its private network, where no proxy belongs."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


def blocking_http(url: str, timeout: float = 60) -> httpx2.Client:
    # Given a transport, httpx ignores the proxy variables.
    direct = httpx2.HTTPTransport(_tls(), limits=_LIMITS) if is_local(url) else None
    return httpx2.Client(transport=direct, verify=_tls(), limits=_LIMITS, timeout=_timeout(timeout))


def async_http(url: str, timeout: float = 60) -> httpx2.AsyncClient:
    direct = httpx2.AsyncHTTPTransport(limits=_LIMITS) if is_local(url) else None
    return httpx2.AsyncClient(transport=direct, limits=_LIMITS, timeout=_timeout(timeout))


def _tls() -> ssl.SSLContext:
    """Shared, since reading the certificates takes longer than dozens of calls."""
    return _tls_for(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _tls_for(*variables: str | None) -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _timeout(seconds: float) -> httpx2.Timeout:
    # Queueing behind the caller's own requests says nothing about the hub.
    return httpx2.Timeout(seconds, pool=None)


class Reply(NamedTuple):
    body: dict[str, Any]
    headers: httpx2.Headers


class Connection:
    """With `blocking`, its coroutines never suspend, so they run without an event loop."""

    def __init__(self, url: str, token: str | None, timeout: float, *, blocking: bool) -> None:
        self.url = _base_url(url)
        token = (os.environ.get("CUA_GYM_ADMIN_TOKEN", "") if token is None else token).strip()
        if not (token.isascii() and token.isprintable()):
            raise BadInput("the admin token has characters that an HTTP header cannot carry")
        self._credentials = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = (blocking_http if blocking else async_http)(self.url, timeout)

    async def call(
        self,
        method: str,
        url: str,
        *,
        expect: str | None = None,
        admin: bool = True,
        params: dict[str, Any] | None = None,
        body: dict[str, Any] | None = None,
        files: Any = None,
    ) -> Reply:
        """`expect` names a field without which the reply cannot be a hub's."""
        headers = dict(self._credentials) if admin else {}
        if body is not None:
            headers["Content-Type"] = "application/json"
        request = self._http.build_request(
            method,
            url,
            params=present(params or {}),
            headers=headers,
            content=None if body is None else _encode(body),
            files=files,
        )
        try:
            if isinstance(self._http, httpx2.Client):
                response = self._http.send(request)
            else:
                response = await self._http.send(request)
        except httpx2.RequestError as error:
            cause = str(error) or type(error).__name__
            raise Unavailable(
                f"no answer from the hub at {_shown(self.url)} ({cause}): check that it is running"
            ) from error
        return _reply(response, expect)

    async def close(self) -> None:
        if isinstance(self._http, httpx2.Client):
            self._http.close()
        else:
            await self._http.aclose()


def present(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _base_url(url: str) -> str:
    url = url.strip().rstrip("/")
    try:
        parts = httpx2.URL(url)
        if parts.scheme in ("http", "https") and parts.host and not (parts.query or parts.fragment):
            return url
    except httpx2.InvalidURL:
        pass
    raise BadInput(f"the hub's URL is {_shown(url)!r}: write it like {DEFAULT_URL}")


def _shown(url: str) -> str:
    """Messages end up in logs, and both an episode's URL and a query may hold a secret."""
    return re.sub(r"(?<=/_hub/e/)[^/]+|(?<=\?).+", "…", url)


def _encode(body: dict[str, Any]) -> bytes:
    try:
        # The hub's own encoder would write NaN as null.
        return json.dumps(body, allow_nan=False, separators=(",", ":")).encode()
    except (TypeError, ValueError) as error:
        raise BadInput(f"the state cannot be written as JSON: {error}") from None


def _reply(response: httpx2.Response, expect: str | None) -> Reply:
    try:
        body = loads(response.content or b"{}")
    except (ValueError, HubError):
        body = None
    if isinstance(body, dict):
        if response.is_success and (expect is None or expect in body):
            return Reply(body, response.headers)
        if response.is_error and isinstance(body.get("error"), str):
            raise _ERRORS.get(response.status_code, HubError)(body["error"])
    raise Unavailable(
        f"{_shown(str(response.url))} answered {response.status_code}, but not as a hub does "
        f"({response.text[:100]!r}): check the URL, and that the hub is running"
    )
