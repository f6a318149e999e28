"""What Chromium itself draws over a page on a desktop: dialogs, lists, pickers and menus.

Headless, those are missing from screenshots and out of the mouse's reach. So they are drawn in a
page of their own, over a picture of the app's. The app sees none of their input, as on a desktop.
"""

import base64
import json
from functools import cache
from pathlib import Path
from typing import Any

from hub.browser.tab import ImageFormat, Tab
from hub.browser.window import Window, WindowSettings

_SCRIPTS = ("frame.js", "lists.js", "dialogs.js", "pickers.js")


@cache
def _document() -> str:
    def read(name: str) -> str:
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    style, script = read("pane.css"), "".join(map(read, _SCRIPTS))
    return f"<!doctype html><style>{style}</style><body><script>{script}</script>"


class Pane:
    """Its page is opened when it is first needed, and kept until the rollout ends."""

    tab: Tab

    def __init__(self, over: Window) -> None:
        self._over = over
        self._window: Window | None = None
        self._backdrop = b""
        #: What is shown, with its `kind`. Empty if nothing is.
        self.shown: dict[str, Any] = {}

    async def show(self, what: dict[str, Any]) -> None:
        if self._window is None:
            settings = self._over.settings
            own = WindowSettings(viewport=settings.viewport, patience=settings.patience)
            self._window = Window(self._over.browser, own, over=self._over)
            await self._window.start()
            self.tab = await self._window.new_tab()
            await self.tab.send("Page.setDocumentContent", frameId=self.tab.id, html=_document())
        self.shown = what
        await self._call("show", what)
        await self.tab.draw()

    async def covers(self, x: int, y: int) -> bool:
        return bool(await self._call("covers", x, y))

    async def choices(self) -> list[dict[str, Any]]:
        """What was chosen since the last call: each has a `value`, `closes`, or both."""
        return list(await self._call("takeChoices"))

    async def takes_key(self, name: str) -> bool:
        return bool(await self._call("takesKey", name))

    async def screenshot(self, backdrop: bytes, kind: ImageFormat) -> bytes:
        if backdrop != self._backdrop:
            self._backdrop = backdrop
            await self._call("setBackdrop", f"data:image/{kind};base64,{_encoded(backdrop)}")
        return await self.tab.screenshot(kind)

    async def close(self) -> None:
        if self._window:
            await self._window.close()

    async def _call(self, name: str, *arguments: object) -> Any:
        return await self.tab.evaluate(f"pane.{name}(...{json.dumps(arguments)})")


def _encoded(picture: bytes) -> str:
    return base64.b64encode(picture).decode()
