"""Learning an app's default state from what its bundle saves when it loads with no seed.

The page loads in stepped time, at the start of the clock's hour and with a fixed random seed. So
two captures for one hour are the same, and a rollout that reads the default can be replayed.
"""

import asyncio
import json
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from hub.browser.chromium import open_chromium
from hub.browser.playwright.remote import BadReply, RemoteApp, State, hub_targets, open_client
from hub.errors import BadInput
from hub.settings import hour_start
from hub.state import codec

if TYPE_CHECKING:
    from playwright.async_api import Browser

_JOBS = 2
_SID = "default"
_SEED = 0
#: In case the capture is killed before it can delete its episode.
_EPISODE_SECONDS = 3600
_EPISODE_PATH = re.compile(rb"/_hub/e/[\w-]+")

Progress = Callable[[str, str | None], None]


class Broken(str):
    """The problem of an app that the catalog has as `blank_on_load`, and that did not render."""


def capture_missing(
    url: str,
    token: str | None,
    apps: Iterable[str] | None = None,
    *,
    clock: str | None = None,
    timezone: str | None = None,
    progress: Progress | None = None,
) -> dict[str, str | None]:
    """Give the hub at `url` a default for each bundle that has none, among `apps` if given.

    Returns each app that was tried, with None or the reason why it still has no default.
    The clock and the timezone are by default the hub's. Chromium starts only if one is missing.
    """
    names = None if apps is None else list(apps)
    if names == []:
        return {}
    # The caller's thread may have a running loop: Playwright's sync API keeps one.
    with ThreadPoolExecutor(1) as thread:
        capturing = _capture_all(url, token, names or [], clock, timezone, progress)
        return thread.submit(asyncio.run, capturing).result()


async def _capture_all(
    url: str,
    token: str | None,
    names: list[str],
    clock: str | None,
    timezone: str | None,
    progress: Progress | None,
) -> dict[str, str | None]:
    problems: dict[str, str | None] = {}
    slots = asyncio.Semaphore(_JOBS)
    now = datetime.now(UTC).isoformat()

    def zone(target: RemoteApp) -> str:
        return timezone or target.timezone or "UTC"

    async def is_missing(target: RemoteApp) -> bool:
        if fixed := clock or target.clock:
            return not await target.has_default_for(fixed, zone(target))
        return not target.has_default

    async def capture(browser: "Browser", target: RemoteApp) -> None:
        async with slots:
            problem = await _capture(browser, target, clock or target.clock or now, zone(target))
        problems[target.name] = problem
        if progress is not None:
            progress(target.name, problem)

    async with open_client(url, token) as http:
        targets = await hub_targets(http, url, names)
        if targets is None:
            raise BadInput(f"{url} is not a hub: it does not answer /_hub/apps")
        if missing := [t for t in targets if t.kind == "mounted" and await is_missing(t)]:
            async with open_chromium(url) as browser:
                await asyncio.gather(*(capture(browser, target) for target in missing))
    return dict(sorted(problems.items()))


async def _capture(browser: "Browser", target: RemoteApp, clock: str, timezone: str) -> str | None:
    from playwright.async_api import Error

    from hub.browser.playwright.tabs import Restless, first_line, fresh_profile

    stepping = {"now": 1000 * hour_start(clock, timezone), "seed": str(_SEED)}
    options = {"compat": "standard", "timezone": timezone, "seed": _SEED, "ttl": _EPISODE_SECONDS}
    try:
        async with target.in_episode(**options) as app, fresh_profile(browser, app) as profile:
            await profile.context.add_init_script(
                f"globalThis.cuaStepping = {json.dumps(stepping)}"
            )
            tab = await profile.open(app.page(_SID))
            state, breakage = await app.saved(_SID), await tab.breakage()
        if breakage and target.blank_on_load:
            return Broken(breakage)
        if not state:
            return breakage or "the page saves nothing when it loads: set its mirror_key"
        await target.put_default(_outside_episode(state), clock, timezone)
    except (Error, BadReply, Restless) as error:
        return first_line(error)
    return None


def _outside_episode(state: State) -> State:
    """Demo data may hold the page's own URL."""
    return dict(codec.loads(_EPISODE_PATH.sub(b"", codec.dumps(state))))
