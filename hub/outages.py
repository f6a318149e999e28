"""Telling from an agent's exception that a server which it needs, such as its model's, failed."""

import errno
import sys
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter

_NO_CONNECTION = (
    "builtins.ConnectionError", "builtins.TimeoutError", "socket.gaierror", "ssl.SSLError",
    "http.client.IncompleteRead", "urllib3.exceptions.ProtocolError",
    "urllib3.exceptions.TimeoutError", "requests.exceptions.ConnectionError",
    "requests.exceptions.Timeout", "requests.exceptions.RetryError",
    "httpx.NetworkError", "httpx.TimeoutException", "httpx.RemoteProtocolError", "httpx.ProxyError",
    "httpx2.NetworkError", "httpx2.TimeoutException", "httpx2.RemoteProtocolError",
    "httpx2.ProxyError", "aiohttp.ClientConnectionError", "aiohttp.ClientPayloadError",
    "openai.APIConnectionError", "anthropic.APIConnectionError",
)  # fmt: skip
_NO_ROUTE = (errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTDOWN, errno.EHOSTUNREACH)
#: The types that carry a reply, and the way to its status.
_REPLIES = {
    "urllib.error.HTTPError": "code",
    "requests.exceptions.HTTPError": "response.status_code",
    "httpx.HTTPStatusError": "response.status_code",
    "httpx2.HTTPStatusError": "response.status_code",
    "aiohttp.ClientResponseError": "status",
    "openai.APIStatusError": "status_code",
    "anthropic.APIStatusError": "status_code",
}
#: Unlike a 400 for a request that is too long, these do not come of what the policy did.
_SERVERS_STATUSES = frozenset((401, 403, 408, 429, *range(500, 600)))


def is_outage(error: BaseException) -> bool:
    return any(map(_is_outage, _chain(error)))


def _is_outage(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno in _NO_ROUTE:
        return True
    for name, way in _REPLIES.items():
        if _is_a(error, name):
            with suppress(AttributeError):
                return attrgetter(way)(error) in _SERVERS_STATUSES
    return any(_is_a(error, name) for name in _NO_CONNECTION)


def _is_a(error: BaseException, name: str) -> bool:
    """A library that the agent has not imported has raised nothing, so none is imported here."""
    module, _, kind = name.rpartition(".")
    return isinstance(error, getattr(sys.modules.get(module), kind, ()))


def _chain(error: BaseException) -> Iterator[BaseException]:
    """It, and all that led to it."""
    waiting: list[BaseException | None] = [error]
    seen = set()
    while waiting:
        if (each := waiting.pop()) is not None and id(each) not in seen:
            seen.add(id(each))
            yield each
            waiting += (each.__cause__, each.__context__)
            waiting += each.exceptions if isinstance(each, BaseExceptionGroup) else ()
