"""Finding Chromium, and starting it with little to do but show the apps."""

import importlib.util
import ipaddress
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from hub.errors import Unavailable

if TYPE_CHECKING:
    from playwright.async_api import Browser

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Chromium without its user interface takes a third of the CPU time to open a page.
_HEADLESS_PROGRAMS = ("chromium-headless-shell", "chrome-headless-shell", *_PROGRAMS)

# Playwright already turns off sync, updates, first-run work and background networking. It also
# passes --disable-features, which a second one here would replace.
_FLAGS = (
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-domain-reliability",
    "--no-pings",
    "--num-raster-threads=1",
)

_LOOPBACK_NAMES = ("127.0.0.1", "::1", "localhost", "*.localhost")


def launch_options(url: str | None = None, *, headless: bool = True) -> dict[str, Any]:
    """Keyword arguments for Playwright's `chromium.launch`, to visit the hub at `url`.

    When the hub is on this machine (or `url` is left out), no other host resolves. A remote hub
    may need a proxy or redirect elsewhere, so there names resolve as usual.
    """
    if importlib.util.find_spec("playwright") is None:
        raise Unavailable(
            "this needs Playwright: install cua-hub with its extra, pip install '.[playwright]'"
        )
    options: dict[str, Any] = {"args": list(_FLAGS)}
    if not headless:
        options["headless"] = False
    # With none on PATH, Playwright looks for the one that it downloads itself.
    programs = _HEADLESS_PROGRAMS if headless else _PROGRAMS
    if program := next(filter(None, map(shutil.which, programs)), None):
        options["executable_path"] = program
    host = urlsplit(url or "").hostname or "localhost"
    if _is_loopback(host):
        rules = (f"EXCLUDE {name}" for name in dict.fromkeys((*_LOOPBACK_NAMES, host)))
        options["args"].append(f"--host-resolver-rules=MAP * ~NOTFOUND, {', '.join(rules)}")
    return options


def launch_error(error: Exception) -> Unavailable:
    """What to raise when `chromium.launch` fails."""
    if "Executable doesn't exist" in str(error):
        return Unavailable(
            "Chromium was not found: put `chromium` on PATH, or run `playwright install chromium`"
        )
    cause = str(error).partition("\n")[0]
    return Unavailable(f"Chromium did not start: {cause}")


@asynccontextmanager
async def open_chromium(url: str | None = None) -> AsyncIterator["Browser"]:
    """A headless Chromium, to visit the hub at `url`."""
    options = launch_options(url)
    from playwright.async_api import Error, async_playwright

    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(**options)
        except Error as error:
            raise launch_error(error) from None
        try:
            yield browser
        finally:
            await browser.close()


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
