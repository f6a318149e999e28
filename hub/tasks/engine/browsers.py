"""The Chromium that an engine's rollouts share. One that has ended is replaced."""

import asyncio
from contextlib import suppress

from hub.browser.browser import Browser
from hub.browser.devtools import SessionEnded
from hub.browser.window import Window, WindowSettings
from hub.errors import Abort
from hub.tasks.rig import Rig

#: Chromium keeps a little memory for each context that it has had, so it is replaced in time.
_WINDOWS_IN_A_LIFE = 200


class Browsers:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        #: The one that gets new windows, and how many it has had.
        self._current: Browser | None = None
        self._windows = 0
        self._retired: list[Browser] = []
        self._starting = asyncio.Lock()
        self._closed = False

    @property
    def running(self) -> list[Browser]:
        return [*self._retired, *filter(None, [self._current])]

    async def new_window(self, settings: WindowSettings) -> Window:
        async with self._starting:
            # Chromium may have ended a moment ago, with its pipe not yet seen to close.
            with suppress(SessionEnded):
                return await self._new_window(settings)
            return await self._new_window(settings)

    def close(self) -> None:
        self._closed = True
        for browser in self.running:
            browser.close()
        self._current, self._retired = None, []

    async def _new_window(self, settings: WindowSettings) -> Window:
        if self._closed:
            raise Abort("the run was stopped")
        browser = self._current
        if browser is None or browser.root.ended or self._windows >= _WINDOWS_IN_A_LIFE:
            self._retired, self._current, rig = self.running, None, self._rig
            browser = Browser(rig.client.url, rig.scratch, headless=rig.options.headless)
            await browser.start()
            self._current, self._windows = browser, 0
        self._windows += 1
        for idle in [each for each in self._retired if not each.contexts]:
            self._retired.remove(idle)
            idle.close()
        window = Window(browser, settings)
        try:
            await window.start()
        except TimeoutError:
            browser.close()
            raise SessionEnded("Chromium does not answer") from None
        return window
