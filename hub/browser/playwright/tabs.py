"""The browser's side of a check: a fresh profile, and the tabs in it."""

import asyncio
import contextlib
import re
import time
from collections.abc import AsyncIterator, Awaitable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext, Dialog, Error, Page, Request

from hub.browser.playwright.remote import BadReply, RemoteApp, State
from hub.errors import HubError
from hub.state import codec

#: Seconds for a page to load or go quiet. Only a broken page takes that long.
TIMEOUT = 60
#: Seconds for a quiet page with no error to show something: a script may still be on its way.
_BLANK_PATIENCE = 10
_INPUT_PATIENCE = 10
TYPED_TEXT = "Typed by check"

_PROBE = Path(__file__).with_name("probe.js").read_text(encoding="utf-8")
RANKING = Path(__file__).with_name("controls.js").read_text(encoding="utf-8")
# How React Router and common error boundaries announce a crash.
_CRASH = re.compile(r"unexpected application error|something went wrong", re.IGNORECASE)


class Restless(HubError):
    """A page did not come to rest."""


@dataclass
class Traffic:
    """The requests that pages made to other origins than the app's."""

    origin: str
    _outside: dict[object, str] = field(default_factory=dict)

    @property
    def outside(self) -> list[str]:
        return sorted(set(self._outside.values()))

    def saw(self, request: object, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https", "ws", "wss") and parts.netloc != self.origin:
            self._outside[request] = url

    def failed(self, request: Request) -> None:
        # Chromium announces a request before the content security policy stops it.
        if "csp" in (request.failure or "").lower():
            self._outside.pop(request, None)


class Tab:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._errors: list[str] = []
        page.on("pageerror", lambda error: self._errors.append(error.message))
        page.on("dialog", _accept)

    async def load(self, url: str | None = None) -> None:
        """Go to `url`, or reload, and wait until the page is quiet."""
        self._errors.clear()
        reply = await (self.page.reload() if url is None else self.page.goto(url))
        if reply is not None and reply.status >= 400:
            text = " ".join((await self.text()).split())
            raise BadReply(f"the page was answered {reply.status}: {text[:200]}")
        await self.settle()
        deadline = time.monotonic() + _BLANK_PATIENCE
        while await self.breakage() and not self._errors and time.monotonic() < deadline:
            await asyncio.sleep(0.2)
            await self.settle()

    async def ask(self, method: str, argument: Any = None) -> Any:
        """Call the probe; again in the new document if the page navigates meanwhile."""
        try:
            async with asyncio.timeout(TIMEOUT):
                while True:
                    try:
                        return await self.page.evaluate(f"x => cuaCheck.{method}(x)", argument)
                    except Error as error:
                        if "context was destroyed" not in error.message:
                            raise
                        await self.page.wait_for_load_state()
        except TimeoutError:
            raise Restless(f"the page was still busy after {TIMEOUT} s") from None

    async def send(self, action: Awaitable[None]) -> None:
        """Mouse or keyboard input. Chromium may never answer one that meets a navigation."""
        try:
            await asyncio.wait_for(action, _INPUT_PATIENCE)
        except TimeoutError:
            # Fails if it is the page that is stuck.
            await self.ask("look")

    async def settle(self) -> None:
        await self.ask("settle")

    async def text(self) -> str:
        return str((await self.ask("look"))["text"])

    async def breakage(self) -> str | None:
        """Why the page shows no app, if it shows none."""
        view = await self.ask("look")
        text = " ".join(view["text"].split())
        if _CRASH.search(text[:200]):
            return f"the page shows an error: {text[:200]}"
        if len(text) >= 20 or view["drawn"]:
            return None
        problem = f"the page shows only {text!r}" if text else "the page is blank"
        return f"{problem}: {self._errors[0][:200]}" if self._errors else problem

    async def stored(self) -> dict[str, State]:
        """The JSON objects in the page's localStorage."""
        objects = {}
        for key, text in (await self.ask("stored")).items():
            with contextlib.suppress(ValueError, HubError):
                if isinstance(value := codec.loads(text.encode(errors="replace")), dict):
                    objects[key] = value
        return objects

    async def screenshot(self) -> bytes | None:
        try:
            return await self.page.screenshot(type="jpeg", quality=60, timeout=15_000)
        except Error:
            return None


@dataclass
class Profile:
    """One browser profile: its tabs share storage."""

    context: BrowserContext
    tabs: list[Tab] = field(default_factory=list)

    async def open(self, url: str) -> Tab:
        tab = Tab(await self.context.new_page())
        self.tabs.append(tab)
        await tab.load(url)
        return tab


@contextlib.asynccontextmanager
async def fresh_profile(
    browser: Browser, target: RemoteApp, traffic: Traffic | None = None
) -> AsyncIterator[Profile]:
    context = await browser.new_context(
        viewport={"width": 1440, "height": 900},
        locale="en-US",
        reduced_motion="reduce",
        accept_downloads=False,
    )
    try:
        context.set_default_timeout(TIMEOUT * 1000)
        watch = "" if target.hub else "cuaCheck.watchWork();"
        await context.add_init_script(_PROBE + RANKING + watch)
        if traffic is not None:
            context.on("request", lambda request: traffic.saw(request, request.url))
            context.on("requestfailed", lambda request: traffic.failed(request))
            context.on("page", lambda page: page.on("websocket", lambda s: traffic.saw(s, s.url)))
        yield Profile(context)
    finally:
        await context.close()


def first_line(error: Exception) -> str:
    """Playwright's messages go on with a call log."""
    return str(error).partition("\n")[0]


async def _accept(dialog: Dialog) -> None:
    with contextlib.suppress(Error):
        await dialog.accept(TYPED_TEXT)
