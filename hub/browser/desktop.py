"""A window as a person meets it: input goes to the page, to a pane over it, or to the browser."""

import asyncio
import json
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from hub.browser.commands import RESERVED_SHORTCUTS, SHORTCUTS, Commands
from hub.browser.devices import Devices
from hub.browser.devtools import CommandError, SessionEnded
from hub.browser.files import listed_files
from hub.browser.keys import MODIFIERS, Key, key_named
from hub.browser.pace import Pace
from hub.browser.pane import Pane
from hub.browser.strip import STRIP_HEIGHT, Spot, TabStrip
from hub.browser.tab import Blocked, ImageFormat, Tab
from hub.browser.window import Window

#: The page gets no input while one of these is shown. The others close at a click outside them.
_MODAL = ("dialog", "files", "print")
_NOT_FOR_A_CONTROL = (*_MODAL, "menu", "find")
_SHOWN_HOME = "/home/user"
_TRIES = 5
#: Real seconds for the bubble that says what a form lacks to fade in. Chromium draws that itself.
_BUBBLE_FADE = 0.5


class Desktop:
    def __init__(self, window: Window, pace: Pace, *, has_strip: bool = False) -> None:
        """The strip goes above the window's viewport, and makes the screen that much taller."""
        self.window, self.pace = window, pace
        self.devices = Devices()
        self.devices.top = STRIP_HEIGHT if has_strip else 0
        self._strip = TabStrip(window) if has_strip else None
        #: What in the strip each button went down on.
        self._pressed: dict[str, Spot | None] = {}
        self.commands = Commands(window, pace)
        #: Why a key did nothing, if the last action had such a key.
        self.refusal: str | None = None
        self.pane = Pane(window)
        #: Where each key and button that is down went, so that it comes up there too.
        self._receivers: dict[str, Tab | None] = {}
        self._known_tabs: list[Tab] = []
        self._opens_behind = False
        self._notified: Tab | None = None

    @property
    def dialog(self) -> str:
        """The message of the dialog that is open."""
        asked = self.window.dialog[1] if self.window.dialog else {}
        return "Leave site?" if asked.get("type") == "beforeunload" else asked.get("message", "")

    async def open(self, url: str) -> Tab:
        tab = await self.window.open(url)
        self._known_tabs.append(tab)
        return tab

    async def begin_action(self) -> None:
        self.refusal, self._opens_behind = None, False
        if tab := self._notified:
            self._notified = None
            await self._try(tab.evaluate("cuaDesk.notify()"))

    async def move(self, x: int, y: int) -> None:
        await self._give(self.devices.move(self._receiver(), x, y))
        if self.pace.reported.pop("dragging", None):
            noticed = self.window.noticed
            # The page may still call the drag off, and then Chromium says nothing.
            if await self.window.signal.until(lambda: "Input.dragIntercepted" in noticed, 5):
                data = noticed.pop("Input.dragIntercepted")["data"]
                await self._give(self.devices.start_drag(self.window.tab, data))

    async def press(self, button: str, count: int = 1) -> None:
        devices, kind = self.devices, self.pane.shown.get("kind")
        self._opens_behind = button == "middle" or devices.modifiers == MODIFIERS["Control"]
        if kind and not await self._is_over_pane():
            if kind not in _MODAL:
                self.pane.shown = {}
            # The click that closes a list or a menu does nothing else.
            if kind in (*_MODAL, "list", "menu"):
                self._receivers[button] = None
                return
            await self.move(devices.x, devices.y)
        if devices.y < devices.top:
            self._receivers[button] = None
            self._pressed[button] = spot = self._spot()
            if spot and button == "left" and not spot.is_cross:
                await self._command(self.commands.switch_to(spot.tab))
            return
        self._receivers[button] = tab = self._receiver()
        await self._give(devices.press(tab, button, count))

    async def release(self, button: str) -> None:
        spot = self._pressed.pop(button, None)
        closes = button == "middle" or (button == "left" and spot and spot.is_cross)
        if tab := self._receivers.pop(button, self._receiver()):
            await self._give(self.devices.release(tab, button))
        elif closes and spot and spot == self._spot():
            await self._command(self.commands.close_tab(spot.tab))

    async def scroll(self, dx: float, dy: float) -> None:
        devices, kind = self.devices, self.pane.shown.get("kind")
        if kind and kind not in _MODAL and not await self._is_over_pane():
            self.pane.shown = {}
        if devices.y >= devices.top:
            await self._give(devices.scroll(self._receiver(), dx, dy))

    async def key_down(self, key: Key) -> None:
        held = [name for name in MODIFIERS if name in self.devices.held]
        chord = "+".join([*held, key.name])
        if self.pane.shown.get("kind") not in (None, *_MODAL):
            is_shortcut = chord in RESERVED_SHORTCUTS or chord in SHORTCUTS
            if is_shortcut or not await self.pane.takes_key(key.name):
                self.pane.shown = {}
        to_page = not self.pane.shown
        if to_page and chord in RESERVED_SHORTCUTS:
            self._receivers[key.name] = None
            return await self._run(RESERVED_SHORTCUTS[chord])
        self._receivers[key.name] = tab = self._receiver()
        self.pace.reported.pop("keyIsFree", None)
        await self._give(self.devices.key_down(tab, key))
        is_free = self.pace.reported.pop("keyIsFree", None) or not self.window.settings.desktop
        if to_page and is_free and chord in SHORTCUTS:
            await self._run(SHORTCUTS[chord])

    async def key_up(self, key: Key) -> None:
        if self.window.tabs and (tab := self._receivers.pop(key.name, self._receiver())):
            await self._give(self.devices.key_up(tab, key))
        self.devices.held.discard(key.name)

    async def pause(self, milliseconds: float) -> None:
        await self.pace.pause(milliseconds)
        await self._react()

    async def run_until(self, time: float | None, *, hovers: bool = False) -> None:
        """End an action. With `hovers`, the pointer has rested long enough for a tooltip."""
        await self.pace.run_until(time)
        if await self._follow_new_tabs():
            await self.pace.run_until(time)
        await self._react()
        if self.pace.reported.pop("showsBubble", None):
            await asyncio.sleep(_BUBBLE_FADE)
        window = self.window
        landed, window.downloads.landed = window.downloads.landed, []
        window.limits.note_download(sum(file.stat().st_size for file in landed))
        if window.settings.desktop and window.tabs and not window.dialog and (landed or hovers):
            text = json.dumps("\n".join(f"Downloaded {file.name}" for file in landed))
            show = f"notify({text}, 'top: 8px; right: 24px')" if landed else "showTooltip()"
            self._notified = window.tab
            await self._try(window.tab.evaluate(f"globalThis.cuaDesk?.{show}"))

    async def finish_animations(self) -> None:
        """Not while a key or a button is held: what moves then is being steered."""
        if self.pace.is_animating and not (self.devices.held or self.devices.buttons):
            await self.pace.finish_animations()
            await self.run_until(None)

    async def screenshot(self, kind: ImageFormat) -> bytes:
        if self._strip:
            return await self._strip.above(await self._page_picture("png"), kind)
        return await self._page_picture(kind)

    async def close(self) -> None:
        if self._strip:
            await self._strip.close()
        await self.pane.close()
        await self.window.close()

    async def _page_picture(self, kind: ImageFormat) -> bytes:
        for tries_left in reversed(range(_TRIES)):
            tab = self.window.tab
            try:
                picture = tab.last_picture if self.window.dialog else await tab.screenshot(kind)
                break
            except Blocked:
                await self._react()
            except CommandError:
                if not tries_left:
                    raise
                await self.pace.run_until(None)
        if self.pane.shown:
            return await self.pane.screenshot(picture, kind)
        return picture

    def _spot(self) -> Spot | None:
        return self._strip.spot_at(self.devices.x, self.devices.y) if self._strip else None

    async def _is_over_pane(self) -> bool:
        return await self.pane.covers(self.devices.x, self.devices.y - self.devices.top)

    def _receiver(self) -> Tab:
        return self.pane.tab if self.pane.shown else self.window.tab

    async def _give(self, event: Awaitable[None]) -> None:
        await self._try(event)
        if self.pane.shown:
            for choice in await self.pane.choices():
                await self._try(self._carry_out(choice.get("value"), closes="closes" in choice))
        if self.window.tabs:
            await self.pace.pause()
            await self._react()

    async def _try(self, work: Awaitable[object]) -> None:
        """Input may well open a dialog, or replace or close the page that it went to."""
        try:
            with suppress(Blocked, CommandError):
                await work
        except SessionEnded:
            if self.window.crash or (self.pane.shown and self.pane.tab.session.ended):
                raise

    async def _react(self) -> None:
        """Show what the page has asked the browser for."""
        window, pane, reported = self.window, self.pane, self.pace.reported
        if not (window.settings.desktop and window.browser.headless and window.tabs):
            return
        if window.dialog:
            if pane.shown.get("dialog") is not window.dialog[1]:
                tab, dialog = window.dialog
                window.put_in_front(tab)
                await pane.show({"kind": "dialog", "dialog": dialog, **dialog})
        elif chooser := window.noticed.pop("Page.fileChooserOpened", None):
            entries = listed_files(window.settings.home, window.settings.unlisted)
            multiple = chooser["mode"] == "selectMultiple"
            await pane.show(
                {"kind": "files", "entries": entries, "multiple": multiple, "home": _SHOWN_HOME}
                | chooser
            )
        elif wanted := reported.pop("pane", None):
            if wanted.get("native"):
                await self._try(self._close_native_popup(wanted.get("frame")))
            if "frame" in wanted and "place" in wanted:
                await self._try(self._place_in_page(wanted["place"], wanted["frame"]))
            if place := wanted.get("place"):
                wanted["place"] = {side: at * window.tab.zoom for side, at in place.items()}
            await pane.show(wanted)
        elif pane.shown.get("kind") == "dialog" or not (
            pane.shown.get("kind") in _NOT_FOR_A_CONTROL or reported.get("hasControl")
        ):
            pane.shown = {}

    async def _place_in_page(self, place: dict[str, float], frame: str) -> None:
        left, top = await self.window.tab.corner_of(frame)
        for side, offset in (("left", left), ("top", top), ("bottom", top)):
            place[side] += offset

    async def _close_native_popup(self, frame: str | None) -> None:
        """Chromium has opened its own, unseen. It gets an Escape that the page does not."""
        tab, keyboard, escape = self.window.tab, Devices(), key_named("Escape")
        await tab.evaluate("cuaDesk.isMuted = true", frame)
        await keyboard.key_down(tab, escape)
        await keyboard.key_up(tab, escape)
        await tab.evaluate("cuaDesk.isMuted = false", frame)

    async def _carry_out(self, value: Any, *, closes: bool) -> None:
        shown, tab = self.pane.shown, self.window.tab
        if closes:
            self.pane.shown = {}
        match shown.get("kind"):
            case "dialog":
                self.window.dialog = None
                answer = {"accept": value is not None, "promptText": value or ""}
                await tab.send("Page.handleJavaScriptDialog", **answer)
            case _ if value is None:
                pass
            case "files":
                files = [f"{self.window.settings.home}/{name}" for name in value]
                await tab.choose_files(shown["backendNodeId"], files)
            case "print":
                await self.commands.save_as_pdf()
            case "find":
                await self.commands.find(**value)
            case "menu":
                await self._run(value, shown.get("link", ""))
            case _:
                await tab.evaluate(f"cuaDesk.choose({json.dumps(value)})", shown.get("frame"))

    async def _run(self, command: str, link: str = "") -> None:
        if command == "address":
            self.refusal = "this browser has no address bar: use the page's own links"
        elif command in ("find", "print"):
            if self.window.settings.desktop:
                await self.pane.show({"kind": command})
        elif command in ("newTab", "reopenTab") and self.window.is_full:
            self.refusal = f"a window holds {len(self.window.tabs)} tabs at most: close one first"
        else:
            await self._command(self.commands.run(command, link))

    async def _command(self, work: Awaitable[None]) -> None:
        await self._try(work)
        self._known_tabs = list(self.window.tabs)
        await self._react()

    async def _follow_new_tabs(self) -> bool:
        """A tab that the page opened comes to the front, and one that it closed gives way."""
        tabs, known = self.window.tabs, self._known_tabs
        if not tabs or tabs == known or self.window.dialog:
            return False
        self._known_tabs = list(tabs)
        is_new = tabs[-1] not in known and not self._opens_behind
        await self._try(self.commands.switch_to(tabs[-1] if is_new else self.window.tab))
        return True
