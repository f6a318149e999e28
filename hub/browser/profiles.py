"""A Chromium's private profiles. One that a window has left is wiped, and kept for the next.

Much of the cost of opening a page is starting its renderer, with its fonts and its compiled code.
A blank tab keeps that process alive. Every other tab is closed, and takes with it all that a tab
remembers: its history, name, session storage, zoom, pointer and scripts.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from hub.browser.devtools import CommandError, Connection, Message, Session, SessionEnded

#: A page keeps its own size, and Chromium need not draw each frame again into a large window.
#: The machine's own pointer is in the screen's corner, and would move over a page that was there.
UNSEEN_WINDOW = {"left": 1, "top": 1, "width": 16, "height": 16}
_NO_WAY_OUT = "http://offline.invalid:1"
#: A renderer keeps a little of the memory of each page that it has shown.
_MOST_USES = 20
#: A trainer wants the memory back while it trains.
_IDLE_SECONDS = 60
_PATIENCE = 5


@dataclass(eq=False)
class Profile:
    id: str
    #: The app that it showed last.
    app: str = ""
    uses: int = 0
    #: The blank tab, and the line to it.
    keeper: tuple[str, Session] | None = None


class Profiles:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._root = connection, connection.browser
        #: Each with the timer that ends it. The latest is last.
        self.spares: dict[Profile, asyncio.TimerHandle] = {}

    async def new(self, *, offline: bool = False, proxy: str | None = None) -> Profile:
        way = {"proxyServer": proxy or _NO_WAY_OUT, "proxyBypassList": "<-loopback>"}
        made = await self._root.send("Target.createBrowserContext", **(way if offline else {}))
        return Profile(made["browserContextId"])

    async def warm(self, app: str) -> Profile:
        """The spare that showed this app, or else the oldest, or else a new one."""
        same = [each for each in self.spares if each.app == app]
        if spare := next(iter(same or self.spares), None):
            self.spares.pop(spare).cancel()
            # Any sooner, the renderer may not yet have let go of the closed page.
            if spare.keeper and same:
                spare.keeper[1].send("Runtime.evaluate", expression="cuaCollect()")
            elif spare.keeper:
                # Unlike `cuaCollect`, this also drops the other app's compiled code.
                spare.keeper[1].send("HeapProfiler.collectGarbage")
        profile = spare or await self.new()
        profile.app = app
        profile.uses += 1
        return profile

    async def keep(self, profile: Profile, tabs: dict[str, Session], origin: str) -> None:
        """Its pages were all from `origin`. If there is any doubt that it is clean, it is ended."""
        if profile.uses < _MOST_USES:
            with suppress(TimeoutError, CommandError, SessionEnded):
                async with asyncio.timeout(_PATIENCE):
                    if await self._wipe(profile, tabs, origin):
                        loop = asyncio.get_running_loop()
                        self.spares[profile] = loop.call_later(_IDLE_SECONDS, self._drop, profile)
                        return
        await self.end(profile)

    async def end(self, profile: Profile) -> None:
        await asyncio.wait([self._drop(profile)], timeout=_PATIENCE)

    def _drop(self, profile: Profile) -> asyncio.Future[Message]:
        self.spares.pop(profile, None)
        return self._root.send("Target.disposeBrowserContext", browserContextId=profile.id)

    async def _wipe(self, profile: Profile, tabs: dict[str, Session], origin: str) -> bool:
        root, own = self._root, {"browserContextId": profile.id}
        # A page that is closed could still write, to its storage or to the hub.
        for tab in tabs.values():
            await tab.send("Emulation.setScriptExecutionDisabled", value=True)
        if profile.keeper is None:
            made = await root.send("Target.createTarget", url="about:blank", **own, **UNSEEN_WINDOW)
            line = await root.send("Target.attachToTarget", **made, flatten=True)
            profile.keeper = made["targetId"], self._connection.session(line["sessionId"])
        keeper, session = profile.keeper
        for id, tab in tabs.items():
            await root.send("Target.closeTarget", targetId=id)
            await tab.until_ended()
        # A page's own workers end soon after it. A shared one, or a tab that was on its way, stays.
        while "worker" in (left := await self._targets_in(profile)).values():
            await asyncio.sleep(0.02)
        await session.send("Storage.clearDataForOrigin", origin=origin, storageTypes="all")
        await root.send("Storage.clearCookies", **own)
        return list(left) == [keeper]

    async def _targets_in(self, profile: Profile) -> dict[str, str]:
        """The type of each, by id."""
        targets = (await self._root.send("Target.getTargets"))["targetInfos"]
        own = (each for each in targets if each.get("browserContextId") == profile.id)
        return {each["targetId"]: each["type"] for each in own}
