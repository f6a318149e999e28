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


class Pace:
    """`now` is the stepped clock, in milliseconds as `Date.now()` gives them. None is real time."""

    def __init__(self, window: Window, now: float | None = None, seed: int | None = None) -> None:
        self._window, self.now, self._seed = window, now, str(seed)
        #: What the front tab's page has reported since this was last emptied.
        self.reported: dict[str, Any] = {}
        self._short_timers: dict[Tab, float | None] = {}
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
        with suppress(Blocked):
            await window.arrivals()
            await self._quiet_front(waits=self.now is not None)
        if self.now is not None and time is not None and time > self.now:
            self.now = time
            self._announce()
        with suppress(Blocked):
            rested: list[Tab] = []
            while waiting := [tab for tab in window.tabs if tab not in rested]:
                rested.append(waiting[0])
                await self._run_tab(waiting[0])
                await window.arrivals()
            for _ in range(_MOST_FRAMES):
                if not await self._quiet_front(waits=True):
                    break

    async def _quiet_front(self, *, waits: bool) -> bool:
        """Draw the front tab, and let it answer that. Returns whether it changed again."""
        if not self._window.tabs:
            return False
        tab = self._window.tab
        try:
            await tab.loaded()
            await tab.draw()
        except (CommandError, SessionEnded):
            self._check_alive()
        if not waits:
            return True
        return bool((await self._rest(tab)).get("changed", True))

    async def _run_tab(self, tab: Tab) -> None:
        is_front = self._window.is_in_front(tab)
        for _ in range(_FRAMES_BETWEEN_TIMERS if is_front else 0):
            if (await self._rest(tab, pauses=True)).get("arrived", True):
                return
            with suppress(CommandError, SessionEnded):
                await tab.draw()
        await self._rest(tab)

    async def _rest(self, tab: Tab, *, waits: bool = True, pauses: bool = False) -> dict[str, Any]:
        how = json.dumps({"waits": waits, "pauses": pauses})
        expression = f"globalThis.cuaDesk?.rest({json.dumps(self.now)}, {how})"
        deadline = asyncio.get_running_loop().time() + tab.patience
        loads = 0
        while True:
            try:
                await tab.loaded()
                report: dict[str, Any] = await tab.evaluate(expression) or {}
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
            tab.title = report.get("title", "")
            if self._window.is_in_front(tab):
                self.reported |= {name: value for name, value in report.items() if value}
                self.reported["hasControl"] = report.get("hasControl")
            if not tab.is_loading or (loads := loads + 1) > _MOST_LOADS:
                return report | ({"changed": True} if loads else {})

    def _check_alive(self) -> None:
        """A tab may close itself, which is no failure."""
        if self._window.crash:
            raise SessionEnded(self._window.crash)

    def _announce(self) -> None:
        if self.now is not None:
            stepping = {"now": self.now, "seed": self._seed}
            self._window.set_variable("globalThis.cuaStepping", stepping)
