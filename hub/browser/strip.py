"""The row of tabs above a page, which lets a policy see that there are others, and click them."""

import asyncio
import io
from dataclasses import replace
from typing import NamedTuple

from PIL import Image

from hub.browser.tab import ImageFormat, Tab, encoded
from hub.browser.window import Window
from hub.pages import render

STRIP_HEIGHT = 36
_MARGIN = 8
_WIDEST_TAB = 240
#: Of the cross that closes a tab, with the room around it.
_CROSS_WIDTH = 28
#: A narrower tab has a cross only while it is in front.
_ROOMY_TAB = 100
_LONGEST_TITLE = 100


class Spot(NamedTuple):
    tab: Tab
    is_cross: bool


class _Label(NamedTuple):
    title: str
    is_in_front: bool
    has_cross: bool


class TabStrip:
    """Chromium draws it, in a page of its own, so a title has the fonts that its page has."""

    def __init__(self, over: Window) -> None:
        self._over = over
        self._width = over.settings.viewport[0]
        settings = replace(over.settings, viewport=(self._width, STRIP_HEIGHT), home=None)
        self._window = Window(over.browser, settings)
        self._drawn: list[_Label] = []

    def spot_at(self, x: int, y: int) -> Spot | None:
        place, across = divmod(x - _MARGIN, self._tab_width)
        if not (y < STRIP_HEIGHT and 0 <= place < len(self._over.tabs)):
            return None
        tab = self._over.tabs[place]
        return Spot(tab, self._label(tab).has_cross and across >= self._tab_width - _CROSS_WIDTH)

    async def above(self, page: bytes, kind: ImageFormat) -> bytes:
        """The picture of a page, with the strip on top."""
        if not self._window.id:
            await self._window.start()
            await self._window.new_tab()
        tab, labels = self._window.tab, list(map(self._label, self._over.tabs))
        if labels != self._drawn:
            sizes = {"margin": _MARGIN, "width": self._tab_width, "cross": _CROSS_WIDTH}
            html = render("strip.html", labels=labels, height=STRIP_HEIGHT, **sizes)
            await tab.send("Page.setDocumentContent", frameId=tab.id, html=html)
            await tab.screenshot("png")
            self._drawn = labels
        return await asyncio.to_thread(_stacked, tab.last_picture, page, kind)

    async def close(self) -> None:
        await self._window.close()

    @property
    def _tab_width(self) -> int:
        room = (self._width - 2 * _MARGIN) // max(1, len(self._over.tabs))
        return max(1, min(_WIDEST_TAB, room))

    def _label(self, tab: Tab) -> _Label:
        is_in_front = self._over.is_in_front(tab)
        has_cross = is_in_front or self._tab_width >= _ROOMY_TAB
        return _Label(tab.title[:_LONGEST_TITLE] or "Untitled", is_in_front, has_cross)


def _stacked(strip: bytes, page: bytes, kind: ImageFormat) -> bytes:
    top, bottom = Image.open(io.BytesIO(strip)), Image.open(io.BytesIO(page))
    whole = Image.new("RGB", (top.width, top.height + bottom.height))
    whole.paste(top)
    whole.paste(bottom, (0, top.height))
    return encoded(whole, kind)
