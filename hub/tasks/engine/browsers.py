"""The Chromium that an engine's rollouts share. One that has ended is replaced."""

import asyncio
from contextlib import suppress

from hub.browser.browser import Browser
from hub.browser.devtools import SessionEnded
from hub.browser.window import Window, WindowSettings
from hub.tasks.model import Abort
from hub.tasks.scripts.rig import Rig

#: Chromium keeps a little memory for each context that it has had, so it is replaced in time.
_WINDOWS_IN_A_LIFE = 200


class Browsers:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        #: By whether it draws on demand, the one that gets new windows, and how many it has had.
        self._current: dict[bool, tuple[Browser, int]] = {}
        self._retired: list[Browser] = []
        self._starting = asyncio.Lock()
        self._closed = False

    @property
    def running(self) -> list[Browser]:
        return [*self._retired, *(browser for browser, _ in self._current.values())]

    async def new_window(self, settings: WindowSettings, *, on_demand: bool) -> Window:
        async with self._starting:
            # Chromium may have ended a moment ago, with its pipe not yet seen to close.
            with suppress(SessionEnded):
                return await self._new_window(settings, on_demand)
            return await self._new_window(settings, on_demand)

    def close(self) -> None:
        self._closed = True
        for browser in self.running:
            browser.close()
        self._current, self._retired = {}, []

    async def _new_window(self, settings: WindowSettings, on_demand: bool) -> Window:
        if self._closed:
            raise Abort("the run was stopped")
        browser, windows = self._current.get(on_demand, (None, 0))
        if browser is None or browser.root.ended or windows >= _WINDOWS_IN_A_LIFE:
            self._retired += [self._current.pop(on_demand)[0]] if browser else []
            rig, windows = self._rig, 0
            headless = rig.options.headless
            browser = Browser(rig.client.url, rig.scratch, headless=headless, on_demand=on_demand)
            await browser.start()
        self._current[on_demand] = browser, windows + 1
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
