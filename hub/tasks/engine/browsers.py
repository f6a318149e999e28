"""The Chromiums that an engine's rollouts are spread over. One that fails is replaced."""

import asyncio
from contextlib import suppress

from hub.browser.browser import Browser
from hub.browser.devtools import SessionEnded
from hub.browser.window import Window, WindowSettings
from hub.errors import Abort
from hub.tasks.rig import Rig

#: Chromium keeps a little memory for each context that it has had, so it is replaced in time.
_WINDOWS_IN_A_LIFE = 200
#: Seconds after which a Chromium that has not answered is passed over for another.
_SLOW = 2


class _Place:
    """For one Chromium, which starts when the first window comes here."""

    def __init__(self, rig: Rig) -> None:
        headless, timezone = rig.options.headless, rig.options.timezone
        self.browser = Browser(rig.client.url, rig.scratch, headless=headless, timezone=timezone)
        self.started = asyncio.create_task(self.browser.start())
        #: The windows that it has had, and those that are on their way.
        self.windows = self.coming = 0

    @property
    def load(self) -> int:
        return len(self.browser.contexts) + self.coming

    @property
    def has_failed(self) -> bool:
        return bool(self.browser.root.ended or (self.started.done() and self.started.exception()))

    def close(self) -> None:
        self.started.cancel()
        self.browser.close()


class Browsers:
    def __init__(self, rig: Rig, most: int) -> None:
        self._rig, self._most = rig, most
        self._places: list[_Place] = []
        self._closed = False

    @property
    def running(self) -> list[Browser]:
        return [place.browser for place in self._places]

    async def new_window(self, settings: WindowSettings, app: str) -> Window:
        # Chromium may have ended a moment ago, with its pipe not yet seen to close.
        with suppress(SessionEnded):
            return await self._new_window(settings, app)
        return await self._new_window(settings, app)

    def close(self) -> None:
        self._closed = True
        while self._places:
            self._places.pop().close()

    async def _new_window(self, settings: WindowSettings, app: str) -> Window:
        while True:
            place = self._choose()
            place.coming += 1
            try:
                await asyncio.wait([place.started])
                if self._closed:
                    continue
                place.started.result()
                if await place.browser.answers_in(_SLOW):
                    place.windows += 1
                    window = Window(place.browser, settings)
                    await window.start(app if self._rig.options.warm else None)
                    return window
            except TimeoutError:
                place.close()
                raise SessionEnded("Chromium does not answer") from None
            finally:
                place.coming -= 1

    def _choose(self) -> _Place:
        """The least busy of those that answer, or a new one if that is not idle."""
        if self._closed:
            raise Abort("the run was stopped")
        for place in [each for each in self._places if self._is_spent(each)]:
            self._places.remove(place)
            place.close()
        young = [each for each in self._places if each.windows < _WINDOWS_IN_A_LIFE]
        best = min(young, key=lambda each: (each.browser.silence >= _SLOW, each.load), default=None)
        if best is None or (len(young) < self._most and (best.load or best.browser.silence)):
            self._places.append(best := _Place(self._rig))
        return best

    def _is_spent(self, place: _Place) -> bool:
        is_stuck = place.browser.silence > self._rig.options.page_timeout
        is_old = place.windows >= _WINDOWS_IN_A_LIFE
        return place.has_failed or is_stuck or (is_old and not place.load)
