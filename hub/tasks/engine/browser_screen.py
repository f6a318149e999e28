"""The screen of a rollout that has a browser: opening its pages, acting and looking."""

import asyncio
import re
from contextlib import AbstractContextManager, suppress

from hub.browser.desktop import Desktop
from hub.browser.devtools import CommandError
from hub.browser.fonts import font_fault
from hub.browser.outline import page_outline
from hub.browser.tab import Blocked, ImageFormat, PageError, Stalled, Tab
from hub.browser.targets import Hit, control_at, visible_controls
from hub.browser.window import Window
from hub.errors import Abort, BadInput
from hub.tasks.engine.actions import Action
from hub.tasks.engine.gestures import perform
from hub.tasks.engine.screen import EPISODE_URL, Observation, Screen
from hub.tasks.formats.stage import StartPage

# How React Router and common error boundaries announce a crash.
_CRASH = re.compile(r"\W*(unexpected application error|something went wrong)", re.IGNORECASE)
#: For how many tenths of a second an app that is quiet may still show nothing.
_LATE_RENDER = 30
#: Milliseconds for which a chain of short timers is followed, as in real time.
_LONGEST_CHAIN = 1500
#: A long wait is taken in parts of this many milliseconds, each with the page's full time limit.
_LONGEST_LEAP = 5000


class BrowserScreen(Screen):
    window: Window

    def __init__(self, desktop: Desktop, tick: float) -> None:
        self.desktop, self.window, self._pace = desktop, desktop.window, desktop.pace
        self._tick, self._start = tick * 1000, desktop.pace.now
        self._is_closed = False

    @property
    def elapsed(self) -> float:
        return ((self._pace.now or 0) - (self._start or 0)) / 1000

    @property
    def pointer(self) -> tuple[int, int]:
        return self.desktop.devices.x, self.desktop.devices.y

    @property
    def is_visible(self) -> bool:
        return bool(self.window.tabs) and not self.window.crash

    @property
    def stopped_by(self) -> str | None:
        return self.window.limits.passed

    @property
    def has_ended(self) -> bool:
        return not self.window.tabs or super().has_ended

    def step(self) -> AbstractContextManager[None]:
        return self.window.limits.step()

    async def open(self, page: StartPage, *, may_be_blank: bool) -> Tab:
        """A new tab, once its app has loaded and saved. Raises if it cannot show the app."""
        window = self.window
        earlier = len(window.errors)
        try:
            tab = await self.desktop.open(page.url)
            await self.finish_saving()
            await self.desktop.finish_animations()
            if not (fault := await self._fault(tab, may_be_blank) or await font_fault(tab)):
                return tab
        except Blocked:
            # An app may greet its user with a dialog.
            await self.desktop.run_until(None)
            return window.tab
        except Stalled:
            fault = f"did not settle in {window.settings.patience:g} s"
        except (PageError, CommandError) as error:
            fault = f"did not load: {error}"
        cause = "".join(f" ({error[:200]})" for error in window.errors[earlier:][:1])
        raise Abort(f"the page of {page.app} {fault}{cause}")

    async def act(self, action: Action) -> None:
        desktop, start = self.desktop, self._pace.now
        length = self._tick if action.seconds is None else action.seconds * 1000
        await desktop.begin_action()
        await perform(action, desktop, within=length / 2)
        if start is None and action.type == "wait":
            await asyncio.sleep(length / 1000)
        if not action.runs_on:
            await self.pass_time(start, length, hovers=action.type == "move")
        elif start is not None:
            await self._run_for(start, length)
        if desktop.refusal and not self.has_ended:
            raise BadInput(desktop.refusal)

    async def rest(self, seconds: float | None = None) -> None:
        if seconds is None:
            await self.finish_saving()
        else:
            await self.pass_time(self._pace.now, seconds * 1000)

    async def picture(self, kind: ImageFormat) -> bytes:
        return await self.desktop.screenshot(kind)

    async def pass_time(self, start: float | None, length: float, *, hovers: bool = False) -> None:
        """In real time, only until the pages are quiet."""
        await self._run_for(start, length, hovers=hovers)
        await self.desktop.finish_animations()

    async def _run_for(self, start: float | None, length: float, *, hovers: bool = False) -> None:
        while start is not None and length > _LONGEST_LEAP:
            start, length = start + _LONGEST_LEAP, length - _LONGEST_LEAP
            await self._pace.run_until(start)
        await self.desktop.run_until(None if start is None else start + length, hovers=hovers)

    async def finish_saving(self) -> None:
        """In stepped time, as much time passes as the pages' short timers still need."""
        pace = self._pace
        limit = (pace.now or 0) + _LONGEST_CHAIN
        await self.desktop.run_until(None)
        while pace.now is not None and (due := pace.next_short_timer()) and pace.now < due <= limit:
            await self.desktop.run_until(due)

    async def observe(
        self, screenshot: bytes, *, tree: bool, controls: bool = False
    ) -> Observation:
        window = self.window
        return Observation(
            screenshot=screenshot,
            url=window.tab.url,
            tabs=tuple(tab.title for tab in window.tabs),
            tab=window.tabs.index(window.tab),
            dialog=self.desktop.dialog,
            accessibility=await self.accessibility() if tree else None,
            controls=tuple(await visible_controls(self.desktop)) if controls else None,
        )

    async def hit_by(self, action: Action) -> Hit | None:
        if action.type != "click" or action.x is None or action.y is None:
            return None
        return await control_at(self.desktop, action.x, action.y)

    async def accessibility(self) -> str:
        with suppress(Blocked, CommandError):
            return EPISODE_URL.sub("", await page_outline(self.window.tab))
        return ""

    async def text(self) -> str:
        with suppress(Blocked, CommandError):
            return " ".join(await self.window.tab.evaluate_in_view("globalThis.cuaDesk?.text()"))
        return self.desktop.dialog

    async def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            await self.desktop.close()

    async def _fault(self, tab: Tab, may_be_blank: bool) -> str | None:
        text, shows_app = await tab.evaluate("cuaDesk.look()")
        if tab.status >= 400:
            return f"was answered {tab.status}: {text[:200]}"
        if may_be_blank:
            return None
        for _ in range(_LATE_RENDER):
            if shows_app:
                break
            await self.act(Action(type="wait", seconds=0.1))
            text, shows_app = await tab.evaluate("cuaDesk.look()")
        if _CRASH.match(text):
            return f"shows an error: {text[:200]}"
        if shows_app:
            return None
        return f"shows only {text!r}" if text else "is blank"
