"""One tab: what is under way in it, and the calls that its page has to answer."""

import asyncio
import base64
import io
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Literal, TypeVar

from PIL import Image

from hub.browser.devtools import CommandError, Message, Session, SessionEnded
from hub.browser.frames import Frames
from hub.errors import HubError

T = TypeVar("T")
ImageFormat = Literal["png", "jpeg"]

#: Requests of other types are the page runtime's to wait for, or may never end.
_AWAITED_TYPES = {"Document", "Script", "Stylesheet", "Image", "Font"}
_JPEG_QUALITY = 80
_PROBE_SECONDS = 5


class PageError(HubError):
    """A script that was run in the page threw, or the page could not be opened."""


class Blocked(HubError):
    """A dialog is open, so the page runs nothing."""


class Stalled(HubError):
    """The page did not answer in time."""

    def __init__(self, tab: "Tab") -> None:
        super().__init__(f"the page did not answer in {tab.patience:g} s")
        self.tab = tab


class Signal:
    """Lets coroutines wait for a condition that events change."""

    def __init__(self) -> None:
        self._waiters: dict[asyncio.Future[None], Callable[[], object]] = {}

    def notify(self, *_: object) -> None:
        for waiter, condition in self._waiters.items():
            if condition():
                _wake(waiter)

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while not (is_met := bool(condition())) and loop.time() < deadline:
            self._waiters[waiter := loop.create_future()] = condition
            timer = loop.call_at(deadline, _wake, waiter)
            try:
                await waiter
            finally:
                timer.cancel()
                del self._waiters[waiter]
        return is_met


def _wake(waiter: asyncio.Future[None]) -> None:
    if not waiter.done():
        waiter.set_result(None)


class Tab:
    def __init__(
        self,
        session: Session,
        target: Message,
        *,
        signal: Signal,
        is_blocked: Callable[[], object],
        patience: float,
    ) -> None:
        self.session, self.target = session, target
        self.id: str = target["targetId"]
        self.url, self.title = "about:blank", ""
        #: The HTTP status of its page; 0 until there is an answer.
        self.status = 200
        #: Seconds for the page to answer. Only a broken one takes that long.
        self.patience = patience
        #: Resolves once it has been given its scripts and its size.
        self.ready: Awaitable[object] = asyncio.gather()
        self.is_hidden = False
        #: A tab that a page opened may never get one, and Chromium draws nothing in it until then.
        self.has_page = bool(target["url"])
        #: What a dialog is drawn over, since a page that has one open draws nothing.
        self.last_picture = b""
        self.zoom: float = 1
        #: For a page that fills only the top left of its viewport. `set_size` applies it.
        self.page_size: tuple[int, int] | None = None
        self.frames = Frames(self.id)
        self._viewport = 0, 0
        self._navigations = 0
        self._signal, self._is_blocked = signal, is_blocked
        self._loading = self._intercepts_drags = False
        self._requests: set[str] = set()

    @property
    def is_loading(self) -> bool:
        return self._loading or bool(self._requests)

    async def send(self, method: str, /, **params: Any) -> Message:
        self._check_unblocked()
        return await self.answer(self.session.send(method, **params))

    async def answer(self, reply: "asyncio.Future[T]") -> T:
        """Wait for a reply, but not behind a dialog, and not for ever."""
        reply.add_done_callback(self._signal.notify)
        await self._until(reply.done)
        return reply.result()

    async def evaluate(self, expression: str, frame: str | None = None) -> Any:
        """The value of a JavaScript expression, or of the promise that it gives, as JSON."""
        where = {"contextId": self.frames.context(frame)} if frame else {}
        reply = await self.send(
            "Runtime.evaluate",
            expression=expression,
            awaitPromise=True,
            returnByValue=True,
            **where,
        )
        if details := reply.get("exceptionDetails"):
            raise PageError(exception_text(details))
        return reply["result"].get("value")

    async def evaluate_in_frames(self, expression: str) -> dict[str, Any]:
        """Its value by frame, of those that stay until they have one."""
        values = {}
        for frame in self.frames:
            with suppress(CommandError):
                values[frame] = await self.evaluate(expression, frame)
        return values

    async def evaluate_in_view(self, expression: str) -> list[Any]:
        """Its value in the page, and in each frame that is not hidden."""
        values = await self.evaluate_in_frames(f"if (innerWidth && innerHeight) {{{expression}}}")
        return [each for each in (await self.evaluate(expression), *values.values()) if each]

    async def corner_of(self, frame: str) -> tuple[float, float]:
        """Where a frame's viewport starts in the page's."""
        owner = await self.send("DOM.getFrameOwner", frameId=frame)
        box = await self.send("DOM.getBoxModel", backendNodeId=owner["backendNodeId"])
        left, top, *_ = box["model"]["content"]
        return left, top

    async def goto(self, url: str) -> None:
        reply = await self.send("Page.navigate", url=url)
        if (error := reply.get("errorText")) and self.status < 400:
            raise PageError(error)
        await self.loaded()

    async def navigate(self, method: str, **params: Any) -> None:
        """For commands that are answered before their navigation has begun, such as a reload."""
        before = self._navigations
        await self.send(method, **params)
        await self._signal.until(
            lambda: self._navigations != before or self._is_blocked() or self.session.ended,
            _PROBE_SECONDS,
        )

    def set_size(self, viewport: tuple[int, int], zoom: float = 1) -> "asyncio.Future[Message]":
        """Zoomed in, the page has fewer CSS pixels, which are drawn larger."""
        self._viewport, self.zoom, (width, height) = viewport, zoom, self.page_size or viewport
        return self.session.send(
            "Emulation.setDeviceMetricsOverride",
            width=math.ceil(width / zoom),
            height=math.ceil(height / zoom),
            screenWidth=width,
            screenHeight=height,
            deviceScaleFactor=zoom,
            mobile=False,
        )

    def intercept_drags(self) -> None:
        if not self._intercepts_drags:
            self._intercepts_drags = True
            self.session.send("Input.setInterceptDrags", enabled=True)

    async def choose_files(self, field: int, files: list[str]) -> None:
        await self.send("DOM.setFileInputFiles", backendNodeId=field, files=files)

    async def loaded(self) -> None:
        if self.is_loading:
            await self._until(lambda: not self.is_loading or self.session.ended)
        if loading := self.frames.loading:
            # A frame may never finish, as when a script leaves its document open.
            await self._signal.until(lambda: not loading or self._is_blocked(), _PROBE_SECONDS)
            loading.clear()

    async def draw(self) -> None:
        """Wait for a frame, which brings the page its observers' and scroll events."""
        if self.has_page:
            await self.evaluate("globalThis.cuaDesk?.frame()")

    async def screenshot(self, kind: ImageFormat) -> bytes:
        if not self.has_page:
            self.last_picture = encoded(Image.new("RGB", self._viewport, "white"), kind)
            return self.last_picture
        how: Message = {"format": kind, "optimizeForSpeed": True}
        how |= {"quality": _JPEG_QUALITY} if kind == "jpeg" else {}
        reply = await self.send("Page.captureScreenshot", **how)
        self.last_picture = base64.b64decode(reply["data"])
        if self.zoom != 1 or self.page_size:
            # A whole number of CSS pixels may be a little wider than the screen.
            whole = Image.open(io.BytesIO(self.last_picture))
            self.last_picture = encoded(whole.crop((0, 0, *self._viewport)), kind)
        return self.last_picture

    async def is_in_a_loop(self) -> bool:
        """Whether the app's own script is what keeps the page from answering. That ends it."""

        async def answers() -> bool:
            probe = self.session.send("Runtime.evaluate", expression="0")
            probe.add_done_callback(self._signal.notify)
            await self._signal.until(probe.done, _PROBE_SECONDS)
            return probe.done() and not isinstance(probe.exception(), SessionEnded)

        if await answers():
            return False
        self.session.send("Runtime.terminateExecution")
        self.session.send("Emulation.setScriptExecutionDisabled", value=True)
        return await answers()

    def hear(self, method: str, params: Message) -> None:
        is_main = params.get("frameId") == self.id
        self.frames.hear(method, params)
        match method:
            case "Network.requestWillBeSent" if params.get("type") in _AWAITED_TYPES:
                # A worker's script has no loader, and its end is told only to the worker.
                if params["loaderId"] and params["request"]["url"].startswith("http"):
                    self._requests.add(params["requestId"])
                if is_main and params["type"] == "Document":
                    self.status = 0
            case "Network.loadingFinished" | "Network.loadingFailed":
                self._requests.discard(params["requestId"])
            case "Network.responseReceived" if is_main and params["type"] == "Document":
                self.status = params["response"]["status"]
            case "Page.frameStartedLoading" | "Page.frameStartedNavigating" if is_main:
                self._loading = True
                self._navigations += 1
            case "Page.frameStoppedLoading" if is_main:
                self._loading = False
                # Those of a page that has been left are never reported as ended.
                self._requests.clear()
            case "Page.documentOpened" if params["frame"]["id"] == self.id:
                self.has_page = True
            case "Page.frameNavigated" if params["frame"]["id"] == self.id:
                self.has_page = True
                self.url = params["frame"]["url"] + params["frame"].get("urlFragment", "")
                if self.is_hidden:
                    self.session.send("Runtime.evaluate", expression="cuaDesk.isHidden = true")
            case "Page.navigatedWithinDocument" if is_main:
                self.url = params["url"]
                self._navigations += 1

    async def _until(self, condition: Callable[[], object]) -> None:
        if not await self._signal.until(lambda: condition() or self._is_blocked(), self.patience):
            raise Stalled(self)
        if not condition():
            self._check_unblocked()

    def _check_unblocked(self) -> None:
        if self._is_blocked():
            raise Blocked("a dialog is open")


def encoded(picture: Image.Image, kind: ImageFormat) -> bytes:
    how = {"quality": _JPEG_QUALITY} if kind == "jpeg" else {"compress_level": 1}
    picture.save(file := io.BytesIO(), kind, **how)
    return file.getvalue()


def exception_text(details: Message) -> str:
    thrown = details.get("exception", {})
    return str(thrown.get("description") or thrown.get("value") or details["text"]).split("\n")[0]
