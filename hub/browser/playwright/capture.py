"""Learning an app's default state from what its bundle saves when it loads with no seed."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from hub.browser.chromium import open_chromium
from hub.browser.playwright.remote import BadReply, RemoteApp, hub_targets, new_sid, open_client
from hub.errors import BadInput

if TYPE_CHECKING:
    from playwright.async_api import Browser

_JOBS = 2

Progress = Callable[[str, str | None], None]


def capture_missing(
    url: str,
    token: str | None,
    apps: Iterable[str] | None = None,
    *,
    progress: Progress | None = None,
) -> dict[str, str | None]:
    """Give the hub at `url` a default for each bundle that has none, among `apps` if given.

    Returns each app that was tried, with None or the reason why it still has no default.
    Chromium starts only if something is missing.
    """
    names = None if apps is None else list(apps)
    if names == []:
        return {}
    # The caller's thread may have a running loop: Playwright's sync API keeps one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _capture_all(url, token, names or [], progress)).result()


async def _capture_all(
    url: str, token: str | None, names: list[str], progress: Progress | None
) -> dict[str, str | None]:
    problems: dict[str, str | None] = {}
    slots = asyncio.Semaphore(_JOBS)

    async def capture(browser: "Browser", target: RemoteApp) -> None:
        async with slots:
            problems[target.name] = await _capture(browser, target)
        if progress is not None:
            progress(target.name, problems[target.name])

    async with open_client(url, token) as http:
        targets = await hub_targets(http, url, names)
        if targets is None:
            raise BadInput(f"{url} is not a hub: it does not answer /_hub/apps")
        missing = [each for each in targets if each.kind != "missing" and not each.has_default]
        if missing:
            async with open_chromium(url) as browser:
                await asyncio.gather(*(capture(browser, target) for target in missing))
    return dict(sorted(problems.items()))


async def _capture(browser: "Browser", target: RemoteApp) -> str | None:
    from playwright.async_api import Error

    from hub.browser.playwright.tabs import Restless, first_line, fresh_profile

    sid = new_sid()
    try:
        async with fresh_profile(browser, target) as profile:
            tab = await profile.open(target.page(sid))
            state = (await target.go(sid)).current
            breakage = await tab.breakage()
        await target.post(sid, "delete")
        if not state:
            return breakage or "the page saves nothing when it loads: set its mirror_key"
        await target.put_default(state)
    except (Error, BadReply, Restless) as error:
        return first_line(error)
    return None
