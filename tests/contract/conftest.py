import subprocess
import sys

import pytest
from anyio.from_thread import start_blocking_portal

from hub.browser.chromium import open_chromium
from hub.browser.playwright.remote import open_client
from hub.contract.checks import AppCheck
from hub.contract.run import find_targets


@pytest.fixture(scope="package")
def check():
    """`check(url, app, token)` gives the app's outcomes."""
    # Playwright's sync API may have a loop running in this thread.
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(open_chromium()) as browser,
    ):

        async def run(url, app, token):
            async with open_client(url, token) as http:
                [target] = await find_targets(http, url, [app])
                return await AppCheck(browser, target).run()

        yield lambda url, app, token=None: portal.call(run, url, app, token)


@pytest.fixture(scope="package")
def cua_hub():
    """Runs the command as a user does."""

    def run(*arguments):
        command = [sys.executable, "-m", "hub", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run
