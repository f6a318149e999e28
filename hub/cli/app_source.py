"""Asking a hub about an app, for the commands that describe one."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

import httpx2

from hub.browser.playwright.capture import capture_missing
from hub.cli.options import as_flags
from hub.client.connection import blocking_http
from hub.errors import NotFound
from hub.launch import find_hub, launch_hub
from hub.state.codec import loads

_SCRIPT = re.compile(r"""<(?:script|link)\b[^>]*\b(?:src|href)=["'](/[^/"'][^"']*\.js)["']""")
# A route of React Router or Vue Router, as a minifier leaves it.
_ROUTE = re.compile(r"""\bpath: ?["'`]([^"'`]*)["'`], ?(?:element|[cC]omponent|children|lazy)\b""")


class AppSource:
    def __init__(self, url: str, token: str, http: httpx2.Client) -> None:
        self.url, self.token, self._http = url, token, http

    def default(self, app: str) -> dict[str, Any]:
        return self._ask(app, "default")

    def schema(self, app: str) -> dict[str, Any]:
        return self._ask(app, "schema")

    def routes(self, app: str) -> list[str]:
        """The paths that its scripts give a router. A nested one is relative to its parent's."""
        page = self._http.get(f"{self.url}/{quote(app, safe='')}/", follow_redirects=True)
        scripts = (self._http.get(urljoin(self.url, src)) for src in _SCRIPT.findall(page.text))
        found = {path for script in scripts for path in _ROUTE.findall(script.text)}
        return sorted(found - {"", "*", "/*", "/go", "go"})

    def _ask(self, app: str, what: str) -> dict[str, Any]:
        url = f"{self.url}/_hub/apps/{quote(app, safe='')}/{what}"
        headers = {"X-CUA-Admin-Token": self.token}
        if (reply := self._http.get(url, headers=headers)).status_code == 404:
            for name, problem in capture_missing(self.url, self.token, [app]).items():
                if problem:
                    raise NotFound(f"{name} has no default state to learn from: {problem}")
            reply = self._http.get(url, headers=headers)
        if not reply.is_success:
            raise NotFound(reply.json()["error"])
        return dict(loads(reply.content))


@contextmanager
def open_source(state_dir: Path, **served: Any) -> Iterator[AppSource]:
    """The hub that runs on the state folder or, if there is none or with `apps`, a new one."""
    with ExitStack() as stack:
        running = find_hub(state_dir)
        if running and not served["apps"]:
            url, token = running
        else:
            # The folder may already hold the default, but only one hub can use it.
            folder = state_dir if state_dir.is_dir() and not running else None
            hub = stack.enter_context(launch_hub(*as_flags(**served), state_dir=folder))
            url, token = hub.url, hub.token
        yield AppSource(url, token, stack.enter_context(blocking_http(url)))
