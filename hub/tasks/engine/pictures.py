"""One screenshot for rollouts that have done the same: a group at its start, or sibling forks."""

from contextlib import suppress

from hub.browser.devtools import CommandError
from hub.browser.tab import Blocked, ImageFormat
from hub.browser.window import page_script
from hub.tasks.engine.browser_screen import BrowserScreen
from hub.tasks.engine.screen import Screen


class SharedPictures:
    """A page may show its own address, which differs in each, so its markup must agree too."""

    def __init__(self) -> None:
        self._taken: dict[tuple[object, ...], bytes] = {}

    async def take(self, screen: Screen, kind: ImageFormat, actions: str) -> bytes:
        if not isinstance(screen, BrowserScreen):
            return await screen.picture(kind)
        desktop = screen.desktop
        tab, likeness = desktop.window.tab, None
        if desktop.window.settings.stepped and not (desktop.pane.shown or desktop.devices.top):
            with suppress(Blocked, CommandError):
                likeness = await tab.evaluate(page_script("likeness.js"))
        if likeness is None:
            return await desktop.screenshot(kind)
        if (key := (kind, actions, desktop.pace.now, likeness)) not in self._taken:
            self._taken[key] = await desktop.screenshot(kind)
        tab.last_picture = self._taken[key]
        return tab.last_picture
