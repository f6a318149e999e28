"""What the browser does itself, from a shortcut or its context menu: tabs, history and printing."""

import base64
import json
from contextlib import suppress

from hub.browser.devtools import CommandError, SessionEnded
from hub.browser.pace import Pace
from hub.browser.tab import PageError, Tab
from hub.browser.window import Window

#: By chord, the command. A page never sees these keys.
RESERVED_SHORTCUTS = {
    "Control+Tab": "nextTab",
    "Control+PageDown": "nextTab",
    "Control+Shift+Tab": "previousTab",
    "Control+PageUp": "previousTab",
    "Control+w": "closeTab",
    "Control+F4": "closeTab",
    "Control+Shift+t": "reopenTab",
    **dict.fromkeys(("Control+t", "Control+n"), "address"),
}
#: These are the browser's only if the page does not take them.
SHORTCUTS = {
    **dict.fromkeys(("Alt+ArrowLeft", "BrowserBack"), "back"),
    **dict.fromkeys(("Alt+ArrowRight", "BrowserForward"), "forward"),
    **dict.fromkeys(("F5", "Control+F5", "Shift+F5", "BrowserRefresh"), "reload"),
    **dict.fromkeys(("Control+r", "Control+Shift+r"), "reload"),
    **dict.fromkeys(("Control+f", "F3"), "find"),
    **dict.fromkeys(("Control+l", "Alt+d", "F6"), "address"),
    **dict.fromkeys(("Control+=", "Control++", "Control+Shift+="), "zoomIn"),
    "Control+-": "zoomOut",
    "Control+0": "zoomReset",
    "Control+p": "print",
    **{f"Control+{n}": f"tab{n}" for n in range(1, 10)},
}
_ZOOMS = (0.25, 0.33, 0.5, 0.67, 0.75, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3)


class Commands:
    def __init__(self, window: Window, pace: Pace) -> None:
        self._window, self._pace = window, pace
        self._closed: list[str] = []

    async def run(self, command: str, link: str = "") -> None:
        window, tab = self._window, self._window.tab
        tabs, place = window.tabs, window.tabs.index(tab)
        match command:
            case "nextTab" | "previousTab":
                await self.switch_to(
                    tabs[(place + (1 if command == "nextTab" else -1)) % len(tabs)]
                )
            case "closeTab":
                await self.close_tab(tab)
            case "reopenTab" if self._closed:
                await self.open_tab(self._closed.pop(), in_front=True)
            case "newTab":
                await self.open_tab(link, in_front=False)
            case "back" | "forward":
                await self._go(tab, -1 if command == "back" else 1)
            case "reload":
                await tab.navigate("Page.reload")
            case "zoomIn" | "zoomOut" | "zoomReset":
                step = _ZOOMS.index(tab.zoom) + (1 if command == "zoomIn" else -1)
                zoom = 1 if command == "zoomReset" else _ZOOMS[max(0, min(step, len(_ZOOMS) - 1))]
                await tab.answer(tab.set_size(window.settings.viewport, zoom))
            case "copyLink":
                window.clipboard.hold({"text/plain": link})
            case "paste":
                await tab.evaluate("cuaDesk.paste()")
            case "undo" | "redo" | "cut" | "copy" | "selectAll":
                edit = f"document.execCommand({json.dumps(command)})"
                await tab.send("Runtime.evaluate", expression=edit, userGesture=True)
            case _ if command.startswith("tab"):
                number = len(tabs) if command == "tab9" else int(command[3:])
                await self.switch_to(tabs[number - 1] if number <= len(tabs) else tab)

    async def switch_to(self, tab: Tab) -> None:
        """The tab that is left saves first, so that the next one can find that it is behind."""
        window = self._window
        for other in window.tabs:
            if other is not tab:
                await self._set_hidden(other, hidden=True)
        window.put_in_front(tab)
        await self._set_hidden(tab, hidden=False)

    async def open_tab(self, url: str, *, in_front: bool) -> None:
        # Only an app's pages: a link must not open the files of this machine.
        if url.startswith(("http://", "https://")):
            before = self._window.tab
            with suppress(PageError, SessionEnded):
                await self._window.open(url)
            await self.switch_to(self._window.tab if in_front else before)

    async def find(self, text: str, *, backwards: bool, again: bool) -> None:
        start = "" if again else "getSelection().removeAllRanges();"
        await self._window.tab.evaluate(
            f"{start} find(...{json.dumps([text, False, backwards, True])})"
        )

    async def save_as_pdf(self) -> None:
        tab, downloads = self._window.tab, self._window.downloads
        printed = downloads.arrivals / "printed"
        printed.write_bytes(base64.b64decode((await tab.send("Page.printToPDF"))["data"]))
        downloads.keep(f"{tab.title or 'page'}.pdf", printed)

    async def close_tab(self, tab: Tab) -> None:
        await self._set_hidden(tab, hidden=True)
        self._closed.append(tab.url)
        self._window.browser.root.send("Target.closeTarget", targetId=tab.id)
        await self._window.signal.until(lambda: tab.session.ended, tab.patience)
        if self._window.tabs:
            await self.switch_to(self._window.tab)

    async def _go(self, tab: Tab, step: int) -> None:
        history = await tab.send("Page.getNavigationHistory")
        place, entries = history["currentIndex"] + step, history["entries"]
        if 0 <= place < len(entries) and entries[place]["url"] != "about:blank":
            await tab.navigate("Page.navigateToHistoryEntry", entryId=entries[place]["id"])

    async def _set_hidden(self, tab: Tab, *, hidden: bool) -> None:
        if tab.is_hidden != hidden:
            tab.is_hidden = hidden
            with suppress(CommandError, SessionEnded):
                await tab.evaluate(f"globalThis.cuaDesk?.setHidden({json.dumps(hidden)})")
            await self._pace.quiet(tab)
