"""The browser and rollout classes of release 0.1, for programs that built those themselves."""

import os
import signal
from contextlib import suppress

from playwright.sync_api import Browser, Error

from hub.browser.chromium import launch_options
from hub.browser.window import page_script
from hub.tasks.agents.blocking import BlockingRollout, PlaywrightPages, PlaywrightThread
from hub.tasks.engine.blocking import BlockingEngine
from hub.tasks.engine.engine import Engine
from hub.tasks.formats.hosted import HostedSetup
from hub.tasks.formats.prepared import Prepared
from hub.tasks.reports.trace import Trace
from hub.tasks.scripts.rig import Rig


class OwnRollout(BlockingRollout):
    """A rollout of a setup that the caller has made, on an engine of its own."""

    def __init__(self, prepared: Prepared, trace: Trace) -> None:
        self._own = own = BlockingEngine(Engine.on(prepared.rig, capacity=1))
        group = own.call(own.engine.new_group, prepared.task, ready=HostedSetup(prepared))
        inner = own.call(own.engine.add_rollout, group)
        trace.setup, inner.trace = inner.trace.setup, trace
        super().__init__(inner, own)
        try:
            self.start()
        except BaseException:
            own.close()
            raise

    def close(self) -> None:
        with self._own:
            super().close()


class OwnChromium(PlaywrightThread):
    """It can also give windows that belong to no rollout, in a browser of its own."""

    _browser: Browser | None = None
    _window: "OwnWindow | None" = None

    def new_window(self) -> "OwnWindow":
        if self._browser is None or not self._browser.is_connected():
            options = launch_options(self._rig.client.url, headless=self._rig.options.headless)
            self._browser = self.playwright.chromium.launch(**options, handle_sigint=False)
        self._window = OwnWindow(self._browser, self._rig)
        return self._window

    def interrupt(self) -> None:
        if window := self._window or self.lent:
            window.interrupt()


class OwnWindow(PlaywrightPages):
    """A fresh profile in a browser that Playwright has launched."""

    def __init__(self, browser: Browser, rig: Rig) -> None:
        width, height = rig.options.viewport
        context = browser.new_context(
            viewport={"width": width, "height": height},
            locale="en-US",
            timezone_id=rig.options.timezone,
            reduced_motion="reduce",
        )
        context.on("dialog", lambda dialog: dialog.accept(dialog.default_value))
        context.add_init_script(page_script("selects.js"))
        super().__init__(browser, context, rig.options.page_timeout)
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        self._pid = next(p["id"] for p in processes["processInfo"] if p["type"] == "browser")

    def interrupt(self) -> None:
        """From any thread: end the browser, which fails the call that its own thread is in."""
        self.interrupted = True
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)

    def close(self) -> None:
        with suppress(Error):
            self.context.close()
