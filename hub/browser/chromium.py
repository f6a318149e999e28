"""Starting Chromium with little to do but show the apps."""

import importlib.util
import ipaddress
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from hub.browser.programs import find_chromium
from hub.errors import Unavailable

if TYPE_CHECKING:
    from playwright.async_api import Browser

# Playwright already turns off sync, updates, first-run work and background networking. It also
# passes --disable-features, which a second one here would replace.
_FLAGS = (
    # Pages are drawn without a GPU. Only WebGL goes through SwiftShader, which stands in for one.
    "--use-gl=angle",
    "--use-angle=swiftshader-webgl",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-domain-reliability",
    "--no-pings",
    "--num-raster-threads=1",
)

# What Playwright would add, for a Chromium that is started without it.
_DIRECT_FLAGS = (
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--log-level=3",
    "--force-color-profile=srgb",
    "--lang=en-US",
    # Containers rarely allow Chromium's own sandbox, and Playwright turns it off too.
    "--no-sandbox",
    # Every rollout's tab is in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--allow-pre-commit-input",
    # A curve that is drawn again in part gets other edge pixels, so timing would show in pictures.
    "--disable-partial-raster",
    # A mouse that can hover, GIFs that stand still, and form hints that do not time out.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,"
    "availablePointerTypes=4,imageAnimationPolicy=2,validationMessageTimerMagnification=0",
    # Fewer processes, and no renderer that waits for a page or keeps an old one.
    "--in-process-gpu",
    "--no-unsandboxed-zygote",
    # One for each profile, since no two profiles ever share one.
    "--renderer-process-limit=1",
    # Few pages live long enough to repay V8's optimizing compilers. See profiles.py too.
    "--js-flags=--expose-gc-as=cuaCollect --no-flush-bytecode --optimize-for-size --no-maglev "
    "--invocation-count-for-turbofan=100000 "
    # Freed memory goes back at once. These are last, since an older V8 stops at an unknown flag.
    "--no-large-page-pool --no-memory-pool",
    # A page's frames stay in its process, where the engine reaches them.
    "--disable-site-isolation-trials",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=SpareRendererForSitePerProcess,BackForwardCache,PaintHolding,"
    "RenderDocument,IsolateSandboxedIframes,Translate,HttpsUpgrades,MediaRouter,OptimizationHints,"
    # A warm renderer has an app's script compiled already, and need not parse it as it arrives.
    "ScriptStreaming,"
    # Each renderer would hold some megabytes of free memory ready.
    "PartitionAllocLargeThreadCacheSize,PartitionAllocLargeEmptySlotSpanRing,"
    "PartitionAllocAdjustSizeWhenInForeground",
)

#: Full Chromium makes a socket 45 bytes below its TMPDIR, and dies if that path is over 103 bytes.
_LONGEST_TMPDIR = 50
_LOOPBACK_NAMES = ("127.0.0.1", "::1", "localhost", "*.localhost")


def require_playwright() -> None:
    if importlib.util.find_spec("playwright") is None:
        raise Unavailable(
            "this needs Playwright: install cua-hub with its extra, pip install '.[playwright]'"
        )


def launch_options(url: str | None = None, *, headless: bool = True) -> dict[str, Any]:
    """Keyword arguments for Playwright's `chromium.launch`, to visit the hub at `url`.

    When the hub is on this machine (or `url` is left out), no other host resolves. A remote hub
    may need a proxy or redirect elsewhere, so there names resolve as usual.
    """
    require_playwright()
    program = find_chromium(headless=headless)
    options: dict[str, Any] = {"args": list(_FLAGS), "executable_path": str(program)}
    if not headless:
        options["headless"] = False
    if len(os.fsencode(tempfile.gettempdir())) > _LONGEST_TMPDIR:
        options["env"] = os.environ | {"TMPDIR": "/tmp"}
    host = urlsplit(url or "").hostname or "localhost"
    if _is_loopback(host):
        rules = (f"EXCLUDE {name}" for name in dict.fromkeys((*_LOOPBACK_NAMES, host)))
        options["args"].append(f"--host-resolver-rules=MAP * ~NOTFOUND, {', '.join(rules)}")
    return options


def direct_command(url: str, profile: Path, *, headless: bool) -> list[str]:
    """The command that starts Chromium for the DevTools protocol on a pipe."""
    flags = [
        *launch_options(url, headless=headless)["args"],
        *_DIRECT_FLAGS,
        f"--user-data-dir={profile}",
    ]
    flags += ["--headless"] if headless else []
    return [str(find_chromium(headless=headless)), *flags]


def has_headless_shell() -> bool:
    return "headless" in find_chromium().name


def launch_error(error: Exception) -> Unavailable:
    """What to raise when `chromium.launch` fails."""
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
