"""Waiting until a window's pages are quiet and, in stepped time, moving their clock."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from hub.browser.devtools import CommandError, SessionEnded
from hub.browser.tab import Blocked, Stalled, Tab
from hub.browser.window import Window

#: Frames within one step, after timers that changed the page, so that its observers keep up.
_FRAMES_BETWEEN_TIMERS = 3
#: A page that changes with every frame is shown as it is after this many.
_MOST_FRAMES = 4
_MOST_LOADS = 20
#: The end of one animation may start another. This many in a row are shown whole.
_MOST_ANIMATIONS = 3


class Pace:
    """`now` is the stepped clock, in milliseconds as `Date.now()` gives them. None is real time."""

    def __init__(self, window: Window, now: float | None = None, seed: int | None = None) -> None:
        self._window, self.now, self._seed = window, now, str(seed)
        #: What the front tab's page has reported since this was last emptied.
        self.reported: dict[str, Any] = {}
        self._short_timers: dict[Tab, float | None] = {}
        self._animating: dict[Tab, bool] = {}
        self._announce()

    async def pause(self, milliseconds: float = 0) -> None:
        """Between two events of one action. In real time, it does not wait for saves."""
        if milliseconds and self.now is not None:
            self.now += milliseconds
            self._announce()
        if self._window.tabs:
            with suppress(Blocked):
                await self._rest(self._window.tab, waits=False)

    def after_clock(self, script: str) -> str:
        """For `Window.add_script`, a script that waits until the page has the stepped clock.

        Chromium runs scripts in the order they were added, and the clock's is added with each step.
        """
        if self.now is None:
            return script
        return f"""{{
const start = () => {{\n{script}\n}};
if (globalThis.cuaStepping) start();
else Object.defineProperty(globalThis, "cuaStepping", {{ configurable: true, set(value) {{
  Object.defineProperty(globalThis, "cuaStepping", {{ value, writable: true }});
  start();
}} }});
}}"""

    def next_short_timer(self) -> float | None:
        """When the next timer that may be a save's delay is due, in any tab."""
        return min(filter(None, map(self._short_timers.get, self._window.tabs)), default=None)

    async def quiet(self, tab: Tab) -> None:
        """Wait for one tab, with no time passing."""
        await self._rest(tab)

    async def run_until(self, time: float | None) -> None:
        """Let every page work until it is quiet, with the stepped clock at `time`."""
        window = self._window
        # While a dialog is open no page is waited for: it may share its thread with any other.
        is_stirring = True
        with suppress(Blocked):
            await window.arrivals()
            if self.now is not None:
                is_stirring = await self._draw_front()
            elif window.tabs:
                await self._draw(window.tab)
        if self.now is not None and time is not None and time > self.now:
            self.now = time
            self._announce()
        with suppress(Blocked):
            rested: list[Tab] = []
            while waiting := [tab for tab in window.tabs if tab not in rested]:
                rested.append(waiting[0])
                is_stirring |= await self._run_tab(waiting[0])
                await window.arrivals()
            # Frames are much of a step's cost, and a lone page that has not stirred needs no more.
            for _ in range(_MOST_FRAMES if is_stirring or len(rested) > 1 else 0):
                if not await self._draw_front():
                    break

    @property
    def is_animating(self) -> bool:
        return bool(self._window.tabs and self._animating.get(self._window.tab))

    async def finish_animations(self) -> None:
        """Move the stepped clock on, for the animations that the front tab's scripts draw alone."""
        window = self._window
        with suppress(Blocked):
            for _ in range(_MOST_ANIMATIONS):
                if self.now is None or not self.is_animating:
                    return
                report = await self._rest(window.tab, animates=True)
                self.now = max(self.now, report.get("now") or 0)
                self._announce()
                await self.run_until(None)

    async def _draw(self, tab: Tab) -> None:
        try:
            await tab.loaded()
            await tab.draw()
        except (CommandError, SessionEnded):
            self._check_alive()

    async def _draw_front(self) -> bool:
        """Draw the front tab, and let it answer that. Returns whether it changed again."""
        if not self._window.tabs:
            return False
        return bool((await self._rest(self._window.tab, draws=True)).get("changed", True))

    async def _run_tab(self, tab: Tab) -> bool:
        """Returns whether its page did anything."""
        pauses = _FRAMES_BETWEEN_TIMERS if self._window.is_in_front(tab) else 0
        for frames in range(pauses + 1):
            report = await self._rest(tab, pauses=frames < pauses, draws=frames > 0)
            if report.get("arrived", True):
                break
        return bool(frames or report.get("changed", True) or report.get("ranTimer"))

    async def _rest(
        self,
        tab: Tab,
        *,
        waits: bool = True,
        pauses: bool = False,
        draws: bool = False,
        animates: bool = False,
    ) -> dict[str, Any]:
        deadline = asyncio.get_running_loop().time() + tab.patience
        loads = 0
        while True:
            try:
                await tab.loaded()
                how = {"waits": waits, "animates": animates}
                call = self._call(**how, pauses=pauses, draws=draws and tab.has_page)
                report: dict[str, Any] = await tab.evaluate(call) or {}
                if tab.frames and report.get("arrived"):
                    report = await self._rest_frames(tab, report, **how)
            except SessionEnded:
                self._check_alive()
                return {}
            except CommandError:
                # The page was replaced during the call.
                if asyncio.get_running_loop().time() > deadline:
                    raise Stalled(tab) from None
                await asyncio.sleep(0.005)
                continue
            self._short_timers[tab] = report.get("shortTimer")
            self._animating[tab] = bool(report.get("isAnimating"))
            tab.title = report.get("title", "")
            if self._window.is_in_front(tab):
                self.reported |= {name: value for name, value in report.items() if value}
                self.reported["hasControl"] = report.get("hasControl")
            if not tab.is_loading or (loads := loads + 1) > _MOST_LOADS:
                return report | ({"changed": True} if loads else {})

    async def _rest_frames(
        self, tab: Tab, report: dict[str, Any], *, waits: bool, animates: bool
    ) -> dict[str, Any]:
        """One report for the page and its frames. The page is last too, to answer what they did."""
        await tab.loaded()
        inner = await tab.evaluate_in_frames(self._call(waits=waits, animates=animates))
        last = await tab.evaluate(self._call(waits=waits)) or {}
        for frame, each in inner.items():
            if each and each.get("pane"):
                each["pane"]["frame"] = frame
        reports = [report, *filter(None, inner.values()), last]
        merged = {name: value for each in reports for name, value in each.items() if value}
        timers = filter(None, (each.get("shortTimer") for each in reports))
        return merged | {
            "title": last.get("title", ""),
            "shortTimer": min(timers, default=None),
            "now": max(each.get("now") or 0 for each in reports),
        }

    def _call(self, **how: bool) -> str:
        return f"globalThis.cuaDesk?.rest({json.dumps(self.now)}, {json.dumps(how)})"

    def _check_alive(self) -> None:
        """A tab may close itself, which is no failure."""
        if self._window.crash:
            raise SessionEnded(self._window.crash)

    def _announce(self) -> None:
        if self.now is not None:
            stepping = {"now": self.now, "seed": self._seed}
            self._window.set_variable("globalThis.cuaStepping", stepping)
