"""Giving the hub the default states that a run's setups and pages may read."""

import threading
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

import httpx2

from hub.browser.playwright.capture import Broken, capture_missing
from hub.errors import Abort, Unavailable, describe
from hub.state.codec import loads


class CapturedDefaults:
    """Demo data is dated from the page's clock, so a group may need a capture of its own."""

    def __init__(self, http: httpx2.Client, url: str, token: str | None, timezone: str) -> None:
        self._http, self._url, self._token, self._timezone = http, url, token, timezone
        #: By app, None if its first capture worked, and else why it did not.
        self._first: dict[str, str | None] = {}
        self._capturing = threading.Lock()

    def provide(self, apps: Iterable[str], clock: str | None) -> None:
        if not (lacking := self._lacking(apps, clock)):
            return
        with self._capturing:
            lacking = self._lacking(lacking, clock)
            problems = capture_missing(
                self._url, self._token, lacking, clock=clock, timezone=self._timezone
            )
            self._first = problems | self._first
        for app, problem in problems.items():
            if problem and not self._first[app]:
                raise Abort(f"cannot capture the default state of {app}: {problem}")

    def state(self, app: str, clock: str) -> dict[str, Any]:
        """Call `provide` first."""
        if not (reply := self._ask("GET", app, clock)).is_success:
            raise Abort(f"{app} has no default state: {self._first.get(app) or reply.text[:200]}")
        return dict(loads(reply.content))

    def breakage(self, app: str) -> str | None:
        """What an app that the catalog suspects has shown in place of itself."""
        problem = self._first.get(app)
        return problem if isinstance(problem, Broken) else None

    def _lacking(self, apps: Iterable[str], clock: str | None) -> list[str]:
        return [app for app in apps if not self._first.get(app) and not self._has(app, clock)]

    def _has(self, app: str, clock: str | None) -> bool:
        return self._ask("HEAD", app, clock).is_success

    def _ask(self, method: str, app: str, clock: str | None) -> httpx2.Response:
        try:
            return self._http.request(
                method,
                f"{self._url}/_hub/apps/{quote(app, safe='')}/default",
                params={"clock": clock or "", "timezone": self._timezone},
                headers={"X-CUA-Admin-Token": self._token or ""},
            )
        except httpx2.TransportError as error:
            raise Unavailable(f"cannot reach {self._url}: {describe(error)}") from None
