"""A rollout for a player that blocks, and that may want a page of Playwright's sync API."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar

from playwright.sync_api import Browser, BrowserContext, Error, Page, Playwright, sync_playwright

from hub.browser.driving import Driver, is_running
from hub.errors import HubError
from hub.tasks.agents.driven import Driven
from hub.tasks.engine.blocking import BlockingEngine
from hub.tasks.engine.rollout import Rollout
from hub.tasks.model import Abort, Command, Outcome, describe
from hub.tasks.scripts.rig import Rig

T = TypeVar("T")


class PlaywrightThread:
    """Playwright, started when it is first needed. It is tied to the thread that needs it."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._playwright: Playwright | None = None
        #: The last window that it was given.
        self.lent: PlaywrightWindow | None = None

    @property
    def playwright(self) -> Playwright:
        self._playwright = self._playwright or sync_playwright().start()
        return self._playwright

    def has_died(self) -> bool:
        """If it has, the next rollout gets another."""
        if self._playwright is None or is_running(self._playwright):
            return False
        self.close()
        return True

    def close(self) -> None:
        if playwright := self._playwright:
            self._playwright = None
            playwright.stop()


class PlaywrightPages(ABC):
    """A browser profile, as Playwright has it."""

    def __init__(self, browser: Browser, context: BrowserContext, patience: float) -> None:
        self.browser, self.context, self._timeout = browser, context, patience
        self.interrupted = False
        #: The exceptions that the pages did not catch.
        self.errors: list[str] = []
        context.on("weberror", lambda error: self.errors.append(error.error.message))

    def open(self, app: str, url: str) -> Page:
        """One more tab, once its app has loaded and saved."""
        try:
            page = self.context.new_page()
            reply = page.goto(url, timeout=self._timeout * 1000)
        except Error as error:
            raise Abort(f"the page of {app} did not load: {describe(error)}") from None
        if reply and not reply.ok:
            raise Abort(f"the page of {app} was answered {reply.status}")
        if not self.settle():
            raise Abort(f"the page of {app} did not settle in {self._timeout:g} s")
        return page

    def settle(self) -> bool:
        """Wait for every tab to save. False if one hangs."""
        with self.limit(self._timeout):
            for page in self.context.pages:
                with suppress(Error):
                    page.evaluate("globalThis.cuaHub?.quiet()")
        return not self.interrupted

    def has_browser(self) -> bool:
        return self.browser.is_connected()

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

    @abstractmethod
    def interrupt(self) -> None:
        """From any thread: fail the call that the agent is in, and all its later ones."""


class PlaywrightWindow(PlaywrightPages):
    """A rollout's window, reached through its relay."""

    def __init__(self, rollout: "BlockingRollout", driven: Driven, driver: Driver) -> None:
        super().__init__(driver.browser, driver.context, rollout.options.page_timeout)
        self._rollout, self.driven, self.driver = rollout, driven, driver

    def interrupt(self) -> None:
        self.interrupted = True
        with suppress(Exception):
            self._rollout.run(self.driven.close())

    def close(self) -> None:
        self._rollout.run(self.driven.close())
        with suppress(Error):
            self.browser.close()


class BlockingRollout:
    def __init__(self, rollout: Rollout, engine: BlockingEngine) -> None:
        self.inner, self._engine = rollout, engine
        self.task, self.trace, self.options = rollout.task, rollout.trace, rollout.options
        self.window: PlaywrightWindow | None = None

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return self._engine.run(work)

    def start(self) -> None:
        """Fork the setup. Raises if that fails, or if the setup did."""
        self.run(self.inner.start())
        if self.inner.failure:
            raise self.inner.failure

    def show(self, *, desktop: bool = True) -> None:
        """Open the start pages. Raises if that fails, which is not the agent's doing."""
        self.inner.desktop = desktop
        self.run(self.inner.open())
        if self.inner.failure:
            raise self.inner.failure

    def lend(self, *, trusted: bool) -> tuple[Driven, dict[str, Any]]:
        """Open the pages for Playwright, and give the keywords of a `Driver` for them."""
        self.show(desktop=False)
        if (window := self.inner.window) is None:
            raise Abort("this task has no page for Playwright to drive")
        driven = Driven(self.inner, trusted=trusted)
        self.run(driven.start())
        return driven, {
            "url": driven.relay.url,
            "tabs": [tab.id for tab in window.tabs],
            "viewport": self.inner.viewport,
            "accepts_dialogs": self.options.headless,
        }

    def open(self, chromium: PlaywrightThread) -> tuple[PlaywrightWindow, Page]:
        """Open the start pages, and return the first."""
        driven, keywords = self.lend(trusted=True)
        try:
            self.window = PlaywrightWindow(self, driven, Driver(chromium.playwright, **keywords))
        except BaseException:
            self.run(driven.close())
            raise
        chromium.lent = self.window
        return self.window, self.window.driver.page

    def note(self, action: str, page: Page | None, error: str | None = None) -> None:
        """Add a step to the trace, with a screenshot of the page."""
        if self.window and page and self.window.browser.is_connected():
            self.window.driver.note(action, page, error)
        else:
            self.trace.add(action, None, error)

    def patch(self, script: Command) -> None:
        """Run a script that does the agent's work through the state API."""
        self._let_go()
        self.run(self.inner.patch(script))

    def finish(self, failure: Abort | None = None) -> Outcome:
        """Score it. `failure` stands unless the agent broke a rule first."""
        self._let_go()
        if self.inner.window and not self.inner.desktop and len(self.trace.steps) > 1:
            self.run(self.inner.rest())
            self.run(self.inner.note("end"))
        return self.run(self.inner.finish(failure=failure))

    def close(self) -> None:
        with suppress(HubError):
            self._let_go()
            self.run(self.inner.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _let_go(self) -> None:
        if window := self.window:
            self.window = None
            window.close()
