"""Checking many apps with one browser."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx2

from hub.browser.chromium import open_chromium
from hub.browser.playwright.remote import RemoteApp, hub_targets, open_client
from hub.catalog import App, app_name, load_catalog
from hub.contract.results import CheckResult, ResultsByApp
from hub.errors import BadInput, NotFound


@dataclass(frozen=True)
class Progress:
    """Told the apps' names at the start, then each app's outcomes."""

    start: Callable[[list[str]], None] = lambda names: None
    finish: Callable[[str, dict[str, CheckResult]], None] = lambda name, outcomes: None


async def check_apps(
    url: str,
    names: Sequence[str] = (),
    *,
    token: str | None = None,
    catalog: dict[str, App] | None = None,
    kinds: Collection[str] | None = None,
    jobs: int = 2,
    screenshots: bool = False,
    progress: Progress | None = None,
) -> ResultsByApp:
    """Check the apps of the hub at `url`, or the one app whose own server is there.

    With no names, that is every app with a bundle, or those that the hub serves as `kinds`.
    """
    progress = progress or Progress()
    slots = asyncio.Semaphore(jobs)
    async with open_client(url, token) as http:
        targets = await find_targets(http, url, names, catalog)
        if not names and kinds is not None:
            targets = [target for target in targets if target.kind in kinds]
        if not targets:
            raise NotFound("there is no app to check: --apps DIR mounts the bundles DIR/*/dist")
        progress.start([target.name for target in targets])

        async with open_chromium(url) as browser:
            # Importing this needs Playwright, whose absence open_chromium has explained by now.
            from hub.contract.checks import AppCheck

            async def check(target: RemoteApp) -> tuple[str, dict[str, CheckResult]]:
                async with slots:
                    outcomes = await AppCheck(browser, target, screenshots=screenshots).run()
                progress.finish(target.name, outcomes)
                return target.name, outcomes

            return dict(await asyncio.gather(*map(check, targets)))


async def find_targets(
    http: httpx2.AsyncClient, url: str, names: Sequence[str], catalog: dict[str, App] | None = None
) -> list[RemoteApp]:
    """The apps of the hub at `url`, else the one app whose own server is there."""
    if (targets := await hub_targets(http, url, names)) is not None:
        return targets
    if len(names) > 1:
        raise BadInput(f"{url} is not a hub, so it serves one app: name one, or none")
    http.headers.pop("X-CUA-Admin-Token", None)
    catalog = catalog or load_catalog()
    name = app_name(names[0]) if names else urlsplit(url).netloc
    volatile = catalog[name].volatile if name in catalog else ()
    return [RemoteApp(name=name, url=url.rstrip("/"), http=http, volatile=volatile)]
