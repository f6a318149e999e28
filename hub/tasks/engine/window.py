"""The browser's side of a rollout: a fresh profile with a tab for each start page."""

import asyncio
import re
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Dialog, Error, Page, Playwright, sync_playwright

from hub.browser.chromium import launch_error, launch_options
from hub.tasks.model import Abort, describe
from hub.tasks.scripts.rig import Rig

_LOOK = Path(__file__).with_name("look.js").read_text(encoding="utf-8")
_SELECTS = Path(__file__).with_name("selects.js").read_text(encoding="utf-8")
# How React Router and common error boundaries announce a crash.
_CRASH = re.compile(r"\W*(unexpected application error|something went wrong)", re.IGNORECASE)
#: Seconds for an app that is quiet to show something after all.
_LATE_RENDER = 3


class Chromium:
    """A browser that starts when it is first needed. Playwright ties it to that thread."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._window: Window | None = None
        self._interrupted = False

    def new_window(self) -> "Window":
        if self._browser is None or not self._browser.is_connected():
            options = launch_options(self._rig.client.url, headless=self._rig.options.headless)
            self._playwright = self._playwright or sync_playwright().start()
            try:
                # Ctrl-C is for the runner, which must not take a closed browser for a result.
                self._browser = self._playwright.chromium.launch(**options, handle_sigint=False)
            except Error as error:
                raise launch_error(error) from None
        self._window = Window(self._browser, self._rig)
        if self._interrupted:
            raise Abort("the run was stopped")
        return self._window

    def interrupt(self) -> None:
        """From any thread: close the window that is open, and open no more."""
        self._interrupted = True
        if self._window:
            self._window.interrupt()

    def close(self) -> None:
        if self._browser:
            with suppress(Error):
                self._browser.close()
        if self._playwright:
            self._playwright.stop()


class Window:
    def __init__(self, browser: Browser, rig: Rig) -> None:
        self.browser, self._timeout = browser, rig.options.page_timeout
        width, height = rig.options.viewport
        self.context = browser.new_context(
            viewport={"width": width, "height": height},
            locale="en-US",
            timezone_id=rig.options.timezone,
            reduced_motion="reduce",
        )
        self.interrupted = False
        #: What a prompt is answered with, and the last dialog's message.
        self.answer: str | None = None
        self.dialog = ""
        #: The exceptions that the pages did not catch.
        self.errors: list[str] = []
        self.context.on("weberror", lambda error: self.errors.append(error.error.message))
        if rig.options.headless:
            self.context.on("dialog", self._accept)
            self.context.add_init_script(_SELECTS)
        else:
            # With no listener, Playwright would dismiss it before a person could answer.
            self.context.on("dialog", lambda _: None)

    def open(self, app: str, url: str) -> Page:
        """A new tab, once its app has loaded and saved. Raises if it shows no app."""
        earlier = len(self.errors)
        try:
            with self.limit(self._timeout):
                page = self.context.new_page()
                reply = page.goto(url, timeout=0)
                fault = self._fault(page, reply.status if reply else 200)
        except Error as error:
            fault = f"did not load: {describe(error)}"
        if self.interrupted:
            fault = f"did not settle in {self._timeout:g} s"
        if fault:
            cause = "".join(f" ({error[:200]})" for error in self.errors[earlier:][:1])
            raise Abort(f"the page of {app} {fault}{cause}")
        return page

    def settle(self) -> bool:
        """Wait for every tab to save. False if one hangs, in which case all are closed."""
        with self.limit(self._timeout):
            for page in self.context.pages:
                with suppress(Error):
                    _look(page)
        return not self.interrupted

    def has_browser(self) -> bool:
        """It has to be asked: pages are reported closed before the browser is reported gone."""
        with suppress(Error):
            self.browser.new_context().close()
            return True
        return False

    def screenshot(self, page: Page) -> bytes | None:
        with suppress(Error):
            return page.screenshot(type="jpeg", quality=60, timeout=self._timeout * 1000 / 4)
        return None

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        """Some calls, such as `evaluate`, wait for ever on a page that hangs."""
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self.interrupt)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def interrupt(self) -> None:
        """Close the window from any thread, which fails the call that its own thread is in."""
        self.interrupted = True
        self._later(0, lambda: self.context._impl_obj.close(None))

    def close(self) -> None:
        with suppress(Error):
            self.context.close()

    def _fault(self, page: Page, status: int) -> str | None:
        text, shows_app = _look(page)
        if status >= 400:
            return f"was answered {status}: {text[:200]}"
        deadline = time.monotonic() + _LATE_RENDER
        while not shows_app and time.monotonic() < deadline:
            page.wait_for_timeout(100)
            text, shows_app = _look(page)
        if _CRASH.match(text):
            return f"shows an error: {text[:200]}"
        if shows_app:
            return None
        return f"shows only {text!r}" if text else "is blank"

    def _accept(self, dialog: Dialog) -> None:
        self.dialog = dialog.message
        answer = self.answer or dialog.default_value
        # The agent's own listener, if it has one, is called after this one and must go first.
        self._later(0.05, lambda: dialog._impl_obj.accept(answer))

    def _later(self, seconds: float, call: Callable[[], Awaitable[None]]) -> None:
        """The sync API cannot put a call off, or take one from another thread. Its loop can."""

        async def run() -> None:
            await asyncio.sleep(seconds)
            with suppress(Error):
                await call()

        loop = self.context._loop
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(lambda: loop.create_task(run()))


def _look(page: Page) -> tuple[str, bool]:
    """Once the page is quiet, its text and whether it shows anything to work with."""
    while True:
        try:
            text, shows_app = page.evaluate(_LOOK)
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
            page.wait_for_load_state()
        else:
            return text, shows_app
