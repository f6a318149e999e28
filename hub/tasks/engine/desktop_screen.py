"""The screen of a rollout that has a desktop. It runs in real time."""

import asyncio
import math
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from hub.browser.keys import key_named, key_typing, read_chord
from hub.browser.tab import ImageFormat
from hub.errors import Abort
from hub.tasks.engine.actions import Action
from hub.tasks.engine.dialects.base import NOTCH
from hub.tasks.engine.screen import Observation, Screen
from hub.tasks.rig import Rig

if TYPE_CHECKING:
    from hub.desktop.workstation import Workstation

T = TypeVar("T")

#: Seconds and pixels within which programs take two clicks for a double click.
_DOUBLE_CLICK_TIME, _DOUBLE_CLICK_DISTANCE = 0.55, 8
#: Seconds with no work before the next key, after one that may move the focus.
_AFTER_ENTER = 0.03
#: How many characters are typed at once.
_BURST = 16
_DRAG_MOVES = 10
_HOLD = 0.2
_MOST_NOTCHES = 1000


class DesktopScreen(Screen):
    def __init__(self, station: "Workstation", rig: Rig) -> None:
        self._station, self._devices, self._rig = station, station.devices, rig
        #: When and where a button last came up.
        self._clicked = -math.inf, self.pointer

    @property
    def pointer(self) -> tuple[int, int]:
        return self._devices.pointer

    @property
    def is_visible(self) -> bool:
        return not self.stopped_by

    @property
    def stopped_by(self) -> str | None:
        return self._station.ended

    async def act(self, action: Action) -> None:
        if action.type == "wait":
            await asyncio.sleep(
                self._rig.options.tick if action.seconds is None else action.seconds
            )
        await self._call(partial(self._perform, action))

    async def rest(self, seconds: float | None = None) -> None:
        """Its stage waits for a save before it scores."""
        await asyncio.sleep(seconds or 0)

    async def picture(self, kind: ImageFormat) -> bytes:
        return await self._call(partial(self._station.display.picture, kind)) or b""

    async def observe(
        self, screenshot: bytes, *, tree: bool, controls: bool = False
    ) -> Observation:
        return Observation(screenshot=screenshot, accessibility=await self.text() if tree else None)

    async def text(self) -> str:
        """Only its windows' titles."""
        titles = await self._call(partial(self._station.display.windows, "_NET_WM_NAME"))
        return "\n".join(titles or ())

    async def _call(self, work: Callable[[], T]) -> T | None:
        """None if the agent has brought the desktop to an end."""

        def alone() -> Any:
            try:
                with self._station.in_use():
                    return work()
            except Abort:
                if not self._station.display.passed_limit:
                    raise

        result: T | None = await self._rig.in_thread(alone)
        return result

    def _perform(self, action: Action) -> None:
        devices, station = self._devices, self._station
        held = [key_named(name) for name in action.modifiers if name not in devices.held]
        for key in held:
            devices.key_down(key)
        if action.x is not None and action.y is not None:
            self._move(action.x, action.y)
        self._gesture(action)
        for key in reversed(held):
            devices.key_up(key)
        if action.runs_on:
            station.display.sync()
            return
        if action.type in ("key", "key_up", "type"):
            station.await_button()
        station.settle()

    def _gesture(self, action: Action) -> None:
        devices, station = self._devices, self._station
        if action.type in ("click", "mouse_down", "drag") and not action.earlier_clicks:
            self._keep_apart()
        match action.type:
            case "click":
                for _ in range(action.clicks):
                    devices.press(action.button)
                    self._release(action.button)
            case "mouse_down":
                devices.press(action.button)
            case "mouse_up":
                self._release(action.button)
            case "drag":
                devices.press("left")
                station.catch_up(_HOLD)
                self._move(action.to_x, action.to_y)
                self._release("left")
            case "scroll":
                self._scroll(action.dy, "up", "down")
                self._scroll(action.dx, "back", "forward")
            case "type":
                self._type(action.text.replace("\r\n", "\n"))
            case "key" | "key_down" | "key_up":
                keys = read_chord(action.text)
                if action.type == "key":
                    # One that an earlier `key_down` holds stays down.
                    keys = [key for key in keys[:-1] if key.name not in devices.held] + keys[-1:]
                for key in keys if action.type != "key_up" else ():
                    devices.key_down(key)
                for key in reversed(keys) if action.type != "key_down" else ():
                    devices.key_up(key)

    def _move(self, x: int, y: int) -> None:
        (left, top), moves = self.pointer, _DRAG_MOVES if self._devices.buttons else 1
        for move in range(1, moves + 1) if (x, y) != (left, top) else ():
            self._devices.move(left + (x - left) * move // moves, top + (y - top) * move // moves)
            self._station.catch_up()

    def _release(self, button: str) -> None:
        self._devices.release(button)
        self._clicked = time.monotonic(), self.pointer

    def _keep_apart(self) -> None:
        """Two steps can follow each other faster than the clicks of a double click."""
        when, where = self._clicked
        if math.dist(where, self.pointer) <= _DOUBLE_CLICK_DISTANCE:
            time.sleep(max(0, when + _DOUBLE_CLICK_TIME - time.monotonic()))

    def _scroll(self, pixels: int, backwards: str, forwards: str) -> None:
        notches = min(_MOST_NOTCHES, max(round(abs(pixels) / NOTCH), bool(pixels)))
        for _ in range(notches):
            self._devices.turn_wheel(forwards if pixels > 0 else backwards)

    def _type(self, text: str) -> None:
        since_enter = 0
        for count, character in enumerate(text, 1):
            if is_enter := character in "\n\r\t":
                self._station.catch_up()
            self._devices.key_down(key := key_typing(character))
            self._devices.key_up(key)
            if count == len(text):
                # The action's own waits follow.
                return
            if character in "\n\r":
                self._station.await_button()
            # The first character may open an editor, as in a cell.
            if is_enter or since_enter % _BURST == 0:
                self._station.catch_up(_AFTER_ENTER if is_enter else 0)
            since_enter = 0 if is_enter else since_enter + 1
