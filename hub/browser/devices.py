"""A mouse and a keyboard: what is held down, and the events that each movement sends to a tab."""

import sys
from typing import Any

from hub.browser.devtools import Message
from hub.browser.editing import editing_commands
from hub.browser.keys import MODIFIERS, Key
from hub.browser.tab import Tab

_BUTTONS = {"left": 1, "right": 2, "middle": 4}


class Devices:
    def __init__(self) -> None:
        self.x = self.y = 0
        #: How far down the screen the page starts.
        self.top = 0
        #: Those that are down, the latest last, each with its place in a row of clicks.
        self.buttons: dict[str, int] = {}
        #: Whether a move with a button held is one event, and not a glide of several.
        self.jumps = False
        self.held: set[str] = set()
        #: Whether a key has to name its editing commands.
        self.names_commands = sys.platform == "darwin"
        #: What the page has started to drag with the browser's own drag and drop.
        self._dragged: Message | None = None

    @property
    def modifiers(self) -> int:
        return sum(bit for name, bit in MODIFIERS.items() if name in self.held)

    async def move(self, tab: Tab, x: int, y: int) -> None:
        self.x, self.y = x, y
        if self._dragged:
            await self._drag(tab, "dragOver")
        else:
            button = next(reversed(self.buttons), "none")
            await self._mouse(tab, "mouseMoved", button=button)

    async def press(self, tab: Tab, button: str, count: int) -> None:
        self.buttons.pop(button, None)
        self.buttons[button] = count
        tab.intercept_drags()
        await self._mouse(tab, "mousePressed", button=button, clickCount=count)

    async def release(self, tab: Tab, button: str) -> None:
        count = self.buttons.pop(button, 1)
        if self._dragged:
            await self._drag(tab, "dragOver")
            await self._drag(tab, "drop")
        else:
            await self._mouse(tab, "mouseReleased", button=button, clickCount=count)

    async def start_drag(self, tab: Tab, data: Message) -> None:
        self._dragged = data
        await self._drag(tab, "dragEnter")

    async def scroll(self, tab: Tab, dx: float, dy: float) -> None:
        if "Shift" in self.held and not dx:
            dx, dy = dy, 0
        await self._mouse(tab, "mouseWheel", deltaX=dx, deltaY=dy)

    async def key_down(self, tab: Tab, key: Key) -> None:
        repeats = key.name in self.held
        self.held.add(key.name)
        if self._dragged and key.name == "Escape":
            return await self._drag(tab, "dragCancel")
        event = self._key_event(key)
        if self.names_commands:
            event["commands"] = editing_commands(key, self.held)
        # With any modifier but Shift, a key is a shortcut and types nothing.
        is_shortcut = self.modifiers & ~MODIFIERS["Shift"]
        text = "" if is_shortcut else event["key"] if key.shifted else key.text
        if text and not key.code and len(text.encode("utf-16-le")) > 2:
            await tab.send("Input.insertText", text=text)
        else:
            kind = "keyDown" if text else "rawKeyDown"
            await tab.send(
                "Input.dispatchKeyEvent", type=kind, text=text, autoRepeat=repeats, **event
            )

    async def key_up(self, tab: Tab, key: Key) -> None:
        self.held.discard(key.name)
        await tab.send("Input.dispatchKeyEvent", type="keyUp", **self._key_event(key))

    def _key_event(self, key: Key) -> Message:
        modifiers = self.modifiers | (MODIFIERS["Shift"] if key.needs_shift else 0)
        return {
            "key": key.shifted if key.shifted and "Shift" in self.held else key.name,
            "code": key.code,
            "windowsVirtualKeyCode": key.number,
            "location": int(key.name in MODIFIERS),
            "modifiers": modifiers,
        }

    async def _mouse(self, tab: Tab, kind: str, **more: Any) -> None:
        if not tab.has_page:
            return
        buttons = sum(_BUTTONS[button] for button in self.buttons)
        place = self._place(tab) | {"buttons": buttons}
        force = 0.5 if buttons else 0
        event = {"type": kind, "force": force, **place, **more}
        await tab.answer(tab.session.send("Input.dispatchMouseEvent", **event))

    async def _drag(self, tab: Tab, kind: str) -> None:
        data = self._dragged
        if kind in ("drop", "dragCancel"):
            self._dragged = None
        await tab.send("Input.dispatchDragEvent", type=kind, data=data, **self._place(tab))

    def _place(self, tab: Tab) -> Message:
        x, y = self.x / tab.zoom, (self.y - self.top) / tab.zoom
        return {"x": x, "y": y, "modifiers": self.modifiers}
