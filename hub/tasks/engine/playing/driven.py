"""The engine's side of a rollout that Playwright drives, from this process or from a sandbox."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from hub.browser.devtools import CommandError, Message, SessionEnded
from hub.browser.playwright.hand import Hand
from hub.browser.playwright.relay import Relay
from hub.browser.tab import Blocked, Tab
from hub.errors import Abort
from hub.tasks.engine.playing.answers import take_answer
from hub.tasks.engine.rollout import Rollout

#: Seconds for an agent's own listener to answer a dialog, before it is accepted.
_OWN_ANSWER = 0.5
#: Playwright's `fill` takes the focus with no click, so the field is asked where it is.
_FOCUSED = """(({x, y, width, height}) => [x + width / 2, y + height / 2].map(Math.floor))(
    document.activeElement.getBoundingClientRect())"""
#: The page runtime then takes a save only from the app's own code: see its caller.js.
_IS_SCRIPTED = 'void Object.defineProperty(globalThis, "cuaScripted", { value: true })'


class Driven:
    """Playwright connects to `relay.url`, and reports each of its calls as `Cua.note`."""

    def __init__(self, rollout: Rollout, *, trusted: bool) -> None:
        assert rollout.window
        self._rollout, self._window = rollout, rollout.window
        self._tabs = [tab.id for tab in rollout.window.tabs]
        self._hand = Hand(rollout.viewport[1] - self._window.settings.viewport[1])
        self._field: list[int] | None = None
        self.relay = Relay(self._window, self._observe, trusted=trusted)

    @classmethod
    @asynccontextmanager
    async def of(cls, rollout: Rollout, *, trusted: bool) -> AsyncIterator[Self]:
        """Opens the rollout's pages for Playwright. What fails in that is not the agent's doing."""
        rollout.desktop = False
        await rollout.open()
        if rollout.failure or rollout.window is None:
            raise Abort("this task has no page for Playwright to drive")
        driven = cls(rollout, trusted=trusted)
        # Playwright's side answers dialogs from here on, since the agent may have a listener.
        rollout.window.answer_dialog = None
        try:
            await driven._mark_pages()
            await driven.relay.start()
            yield driven
        finally:
            await driven.close()
        if rollout.trace.split_opening()[1]:
            await rollout.rest()
            await rollout.note("end")

    @property
    def keywords(self) -> dict[str, Any]:
        """For a `Driver`."""
        return {
            "url": self.relay.url,
            "tabs": self._tabs,
            "viewport": self._window.settings.viewport,
            "accepts_dialogs": self._rollout.options.headless,
            "stepped": self._rollout.group.conditions.stepped,
        }

    async def close(self) -> None:
        await self.relay.close()
        self._window.accept_dialogs()

    async def note(
        self, call: str, error: str | None, tab: str | None, seconds: float | None
    ) -> None:
        rollout, actions = self._rollout, self._hand.take()
        if self._field and actions and ".fill(" in call:
            click = {"type": "click", "x": self._field[0], "y": self._field[1] + self._hand.top}
            actions = [click, {"type": "key", "text": "Control+a"}, *actions]
        if seconds is not None:
            actions = [{"type": "wait", "seconds": seconds}]
        if front := self._window.tab_with_id(tab):
            self._window.put_in_front(front)
            if call.endswith(".bring_to_front()") and (place := self._window.tabs.index(front)) < 8:
                actions = [{"type": "key", "text": f"Control+{place + 1}"}]
        if rollout.group.conditions.stepped:
            ticks = max(1, len(actions)) * rollout.options.tick
            await rollout.rest(ticks if seconds is None else seconds)
        await rollout.note(call, error, actions=actions)

    async def _mark_pages(self) -> None:
        await self._window.add_script(_IS_SCRIPTED)
        for tab in self._window.tabs:
            # A dialog that is open holds this up, so it is not waited for.
            tab.session.send("Runtime.evaluate", expression=_IS_SCRIPTED)

    def _accept(self, dialog: tuple[Tab, Message] | None) -> None:
        if dialog and dialog is self._window.dialog:
            tab, default = dialog[0], dialog[1].get("defaultPrompt", "")
            tab.session.send("Page.handleJavaScriptDialog", accept=True, promptText=default)

    async def _observe(self, method: str, params: Message) -> Message | None:
        if method == "Cua.note":
            await self.note(
                params["call"], params.get("error"), params.get("tab"), params.get("seconds")
            )
            return {}
        if method == "Cua.answer":
            take_answer(self._rollout, params["text"])
            return {}
        if method == "Browser.cancelDownload":
            self._window.downloads.unwanted.add(params["guid"])
        if method == "Cua.acceptDialogSoon":
            asyncio.get_running_loop().call_later(_OWN_ANSWER, self._accept, self._window.dialog)
            return {}
        if method == "Input.insertText" or params.get("key") == "Delete":
            with suppress(Blocked, CommandError, SessionEnded):
                self._field = await self._window.tab.evaluate(_FOCUSED)
        self._hand.hear(method, params)
        return None
