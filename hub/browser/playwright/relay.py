"""Letting Playwright drive one window, as if that were a whole browser.

Playwright's `connect_over_cdp` would otherwise attach to every rollout's tabs. Through this it
sees only its window's, and opens no file. Code that is not trusted cannot upload one either.
"""

import asyncio
import json
import secrets
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from hub.browser.devtools import CommandError, Message, Session, SessionEnded
from hub.browser.tab import Tab
from hub.browser.window import Window
from hub.errors import HubError

_FOR_THIS_CONTEXT = ("Storage.getCookies", "Storage.setCookies", "Storage.clearCookies",
                     "Browser.grantPermissions", "Browser.resetPermissions")  # fmt: skip
_HARMLESS = ("Browser.getVersion", "Target.getTargetInfo", "Target.closeTarget",
             "Target.setAutoAttach", "Target.detachFromTarget", *_FOR_THIS_CONTEXT)  # fmt: skip
#: An untrusted client may use these on a page. The rest reach the whole browser, or the disk.
_PAGE_DOMAINS = ("Accessibility", "CSS", "DOM", "Emulation", "Fetch", "Input", "Log", "Network",
                 "Page", "Runtime")  # fmt: skip
_REACHING_THE_DISK = ("Page.setDownloadBehavior", "Network.loadNetworkResource",
                      "Input.dispatchDragEvent", "DOM.setFileInputFiles")  # fmt: skip
_WEB_URLS = ("http://", "https://", "about:blank", "data:", "blob:")

#: Given a method and its parameters before Chromium is. A reply answers in Chromium's place.
Observer = Callable[[str, Message], Awaitable[Message | None]]


class Relay:
    def __init__(self, window: Window, observer: Observer, *, trusted: bool) -> None:
        self._window, self._observer, self._trusted = window, observer, trusted
        self._path = f"/{secrets.token_hex(16)}"
        self._server: Server | None = None
        self._outbox: asyncio.Queue[Message] = asyncio.Queue()
        #: The client's own, by id.
        self._sessions: dict[str, Session] = {}
        #: For each second line to a tab, the session that asked for it, and is told of its end.
        self._askers: dict[str, Message] = {}
        self._downloads: str | None = None
        self._tasks: set[asyncio.Future[Any]] = set()
        self._attaching: list[asyncio.Future[None]] = []
        self.url = ""

    async def start(self) -> None:
        self._server = await serve(
            self._talk,
            "127.0.0.1",
            0,
            max_size=None,
            compression=None,
            ping_interval=None,
            close_timeout=1,
        )
        self.url = f"ws://127.0.0.1:{next(iter(self._server.sockets)).getsockname()[1]}{self._path}"

    async def close(self) -> None:
        """The client's calls fail from here on, and the window stays as it is."""
        if server := self._server:
            self._server = None
            server.close()
            await server.wait_closed()

    async def _talk(self, client: ServerConnection) -> None:
        if client.request is None or not secrets.compare_digest(client.request.path, self._path):
            return
        self._spawn(self._deliver(client))
        try:
            with suppress(ConnectionClosed):
                async for text in client:
                    await self._handle(json.loads(text))
        finally:
            with suppress(ValueError):
                self._window.watchers.remove(self._watch)
            for task in self._tasks:
                task.cancel()
            for id in self._sessions:
                self._window.browser.root.send("Target.detachFromTarget", sessionId=id)

    async def _deliver(self, client: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            while (message := await self._outbox.get()) and not self._window.crash:
                await client.send(json.dumps(message))
            await client.close()

    async def _handle(self, command: Message) -> None:
        method, params = command["method"], command.get("params") or {}
        asker = {"sessionId": command["sessionId"]} if "sessionId" in command else {}
        head = asker | {"id": command["id"]}
        try:
            _check_url(params)
            own = self._sessions.get(command.get("sessionId", ""))
            if (reply := await self._observer(method, params)) is None:
                reply = await (
                    self._for_page(method, params)
                    if own
                    else self._for_browser(method, params, asker)
                )
            if reply is None:
                session = own or self._window.browser.root
                session.send(method, **params).add_done_callback(partial(self._answer, head))
            else:
                self._outbox.put_nowait(head | {"result": reply})
        except HubError as error:
            self._outbox.put_nowait(head | {"error": {"code": -32000, "message": str(error)}})

    def _answer(self, head: Message, reply: "asyncio.Future[Message]") -> None:
        try:
            self._outbox.put_nowait(head | {"result": reply.result()})
        except (CommandError, SessionEnded) as error:
            self._outbox.put_nowait(head | {"error": {"code": -32000, "message": str(error)}})

    def _announce(self, event: Message) -> None:
        """Replies pass through a future's callback, and an event must not overtake one.

        Playwright drops a page's contexts if it hears of them before their frame, and then hangs.
        """
        asyncio.get_running_loop().call_soon(self._outbox.put_nowait, event)

    async def _for_page(self, method: str, params: Message) -> Message | None:
        if method == "Browser.getWindowForTarget":
            return {"windowId": 0, "bounds": {}}
        if method == "Browser.setWindowBounds":
            return {}
        if self._trusted or (method == "Target.getTargetInfo" and not params):
            return None
        if method == "Target.setAutoAttach":
            return {}
        if method.partition(".")[0] not in _PAGE_DOMAINS or method in _REACHING_THE_DISK:
            raise CommandError(f"a task's own code may not use {method}")
        return None

    async def _for_browser(self, method: str, params: Message, asker: Message) -> Message | None:
        window = self._window
        match method:
            case "Target.setAutoAttach":
                window.watchers.append(self._watch)
                for tab in list(window.tabs):
                    await self._attach(tab)
                return {}
            case "Target.attachToBrowserTarget":
                return {"sessionId": secrets.token_hex(16)}
            case "Target.attachToTarget" if found := window.tab_with_id(params.get("targetId")):
                self._askers[id := await self._session_for(found)] = asker
                return {"sessionId": id}
            case "Browser.setDownloadBehavior":
                self._downloads = params.get("downloadPath") if self._trusted else None
                return {}
            case "Target.createTarget":
                tab = await window.new_tab()
                await asyncio.gather(*self._attaching)
                return {"targetId": tab.id}
            case "Target.detachFromTarget" if params.get("sessionId") not in self._sessions:
                return {}
            case "Target.closeTarget" if not window.tab_with_id(params.get("targetId")):
                return {"success": True}
            case "Target.createBrowserContext" | "Browser.close":
                raise CommandError("a rollout has one browser context: use page.context")
        if not self._trusted and method not in _HARMLESS:
            raise CommandError(f"a task's own code may not use {method}")
        if method in _FOR_THIS_CONTEXT:
            params["browserContextId"] = window.id
        return None

    def _watch(self, method: str, params: Any) -> None:
        if method == "tab":
            self._attaching.append(self._spawn(self._attach(params)))
        elif method == "Target.detachedFromTarget":
            if self._sessions.pop(params["sessionId"], None):
                asker = self._askers.pop(params["sessionId"], {})
                self._announce({"method": method, "params": params} | asker)
        else:
            if params.get("state") == "completed" and self._downloads:
                shutil.copy(self._window.downloads.arrivals / params["guid"], Path(self._downloads))
            self._announce({"method": method, "params": params})

    async def _attach(self, tab: Tab) -> None:
        with suppress(CommandError, SessionEnded):
            attached = {"sessionId": await self._session_for(tab), "waitingForDebugger": False}
            params = attached | {"targetInfo": tab.target | {"url": tab.url}}
            self._outbox.put_nowait({"method": "Target.attachedToTarget", "params": params})

    async def _session_for(self, tab: Tab) -> str:
        reply = await self._window.browser.root.send(
            "Target.attachToTarget", targetId=tab.id, flatten=True
        )
        self._take_over(reply["sessionId"])
        return str(reply["sessionId"])

    def _take_over(self, id: str) -> None:
        def forward(method: str, params: Message) -> None:
            if method == "Target.attachedToTarget":
                self._take_over(params["sessionId"])
            self._announce({"method": method, "params": params, "sessionId": id})

        session = self._window.browser.connection.session(id)
        session.listener = forward
        self._sessions[id] = session

    def _spawn(self, work: Awaitable[None]) -> "asyncio.Future[None]":
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _check_url(params: Message) -> None:
    """Even a trusted client goes where its policy says, and the task's reward is on this disk."""
    url = params.get("url")
    if url and not str(url).lower().startswith(_WEB_URLS):
        raise CommandError("an agent may open only web pages: give an http URL")
