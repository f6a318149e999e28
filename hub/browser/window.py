"""A private browser profile and its tabs: all of the browser that one rollout has."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from hub.browser.browser import Browser
from hub.browser.clipboard import Clipboard
from hub.browser.devtools import CommandError, Message, Session, SessionEnded
from hub.browser.downloads import Downloads
from hub.browser.limits import NAME_THE_PROCESS, Limits
from hub.browser.profiles import UNSEEN_WINDOW, Profile
from hub.browser.requests import Handler, answer_request
from hub.browser.tab import Blocked, Signal, Stalled, Tab, exception_text

#: Seconds for a tab or a download that a page asked for to appear. Chromium may refuse either.
_ANNOUNCEMENT = 5
RENDERER_CRASH = "a page's renderer crashed"
_MOST_TABS = 20
_MOST_ERRORS = 20
#: A server may hang up on a longer one, which is then no fault of the server's.
_LONGEST_ADDRESS = 65_535


@dataclass(frozen=True, kw_only=True)
class WindowSettings:
    viewport: tuple[int, int]
    timezone: str = "UTC"
    #: Seconds for a page to answer, to load or to save.
    patience: float = 60
    #: Downloads land in its `Downloads`.
    home: Path | None = None
    #: Paths in it that a file chooser does not list.
    unlisted: tuple[str, ...] = ()
    #: Whether pickers, dialogs and scrollbars are as on a desktop. If not, lists are drawn in the
    #: page, where Playwright's mouse can reach them.
    desktop: bool = True
    #: CSS animations stand still, and move only at the end of an action.
    stepped: bool = False
    #: Nothing is reached but what `Window.serve` answers, not even by a WebSocket or a worker.
    offline: bool = False
    #: But for what this proxy passes on.
    proxy: str | None = None


@cache
def page_script(name: str) -> str:
    return (Path(__file__).with_name("page") / name).read_text(encoding="utf-8")


class Window:
    def __init__(
        self, browser: Browser, settings: WindowSettings, *, over: "Window | None" = None
    ) -> None:
        """One that is drawn `over` another shares its limits and its clipboard."""
        self.browser, self.settings = browser, settings
        self.id = ""
        self.tabs: list[Tab] = []
        #: The dialog that is open, as Chromium describes it, and its tab.
        self.dialog: tuple[Tab, Message] | None = None
        #: With this, a dialog is accepted at once. It is given the dialog, and gives the answer.
        self.answer_dialog: Callable[[Message], str] | None = None
        #: The last of some events, by method, for whoever gives input to act on.
        self.noticed: dict[str, Message] = {}
        #: The exceptions that the pages did not catch.
        self.errors: list[str] = []
        #: Why the window is of no more use: a renderer or Chromium has ended.
        self.crash: str | None = None
        #: The pages that could not be loaded because their server did not answer.
        self.unanswered: list[str] = []
        self.downloads = Downloads(browser.folder, settings.home)
        self.limits: Limits = over.limits if over else Limits(browser)
        self.clipboard: Clipboard = over.clipboard if over else Clipboard(self.limits)
        self.signal = Signal()
        #: Told of each new tab, and of each event of the browser that concerns this window.
        self.watchers: list[Callable[[str, Any], None]] = []
        self._profile: Profile | None = None
        #: Those of all the pages and frames that it has shown.
        self._origins: set[str] = set()
        self._front: Tab | None = None
        self._expected_tabs = 0
        #: The id of the last tab that there was no room for.
        self._refused_tab = ""
        names = ["desk.js", "animations.js", "clipboard.js"]
        if browser.headless:
            names.append("controls.js" if settings.desktop else "selects.js")
        self._scripts = ["".join(map(page_script, names)) + NAME_THE_PROCESS]
        #: By name, a script that is replaced from time to time, and its id in each tab.
        self._variables: dict[str, tuple[str, dict[Tab, asyncio.Future[Message]]]] = {}
        self._handler: Handler | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self.clipboard.share_with(self)

    @property
    def tab(self) -> Tab:
        """The one in front."""
        if not self.tabs:
            raise SessionEnded(self.crash or "every tab is closed")
        return self._front if self._front in self.tabs else self.tabs[-1]

    @property
    def is_full(self) -> bool:
        return len(self.tabs) >= _MOST_TABS

    async def start(self, app: str | None = None) -> None:
        """With the `app` that it is for, it may get a warm profile, and leaves one."""
        root, profiles, settings = self.browser.root, self.browser.profiles, self.settings
        # A Playwright agent can change a profile in more ways than a page can, and so can a
        # whole Chromium, which remembers visits and what was typed into forms.
        is_plain = self.browser.is_shell and settings.desktop and not settings.offline
        async with asyncio.timeout(settings.patience):
            if app and is_plain:
                self._profile = await profiles.warm(app)
            else:
                self._profile = await profiles.new(offline=settings.offline, proxy=settings.proxy)
        self.id = self._profile.id
        self.browser.contexts[self.id] = self
        root.send(
            "Browser.setDownloadBehavior",
            behavior="allowAndName",
            browserContextId=self.id,
            downloadPath=str(self.downloads.arrivals),
            eventsEnabled=True,
        )

    async def new_tab(self) -> Tab:
        how = UNSEEN_WINDOW if self.browser.is_shell else {}
        async with asyncio.timeout(self.settings.patience):
            made = await self.browser.root.send(
                "Target.createTarget", url="about:blank", browserContextId=self.id, **how
            )
            find = partial(self.tab_with_id, made["targetId"])
            await self.signal.until(
                lambda: find() or self.crash or self._refused_tab == made["targetId"],
                self.settings.patience,
            )
            if (tab := find()) is None:
                raise SessionEnded(self.crash or "the tab was closed")
            await tab.ready
        return tab

    async def open(self, url: str) -> Tab:
        """A new tab, in front, once its page has loaded."""
        self._front = tab = await self.new_tab()
        await tab.goto(url)
        # Every tab begins at about:blank, which Back should not lead to.
        tab.session.send("Page.resetNavigationHistory")
        return tab

    def tab_with_id(self, id: str | None) -> Tab | None:
        return next((tab for tab in self.tabs if tab.id == id), None)

    def is_in_front(self, tab: Tab) -> bool:
        return bool(self.tabs) and tab is self.tab

    def put_in_front(self, tab: Tab) -> None:
        self._front = tab
        if not self.browser.is_shell:
            tab.session.send("Page.bringToFront")

    def accept_dialogs(self) -> None:
        """From now on, and the one that is open. A prompt gets its default."""
        self.answer_dialog = lambda dialog: dialog.get("defaultPrompt", "")
        if self.dialog:
            self._hear_tab(self.dialog[0], "Page.javascriptDialogOpening", self.dialog[1])
            self.dialog = None

    async def add_script(self, source: str) -> None:
        """Run it in every page from now on, before the page's own scripts."""
        self._scripts.append(source)
        for tab in self.tabs:
            await tab.send("Page.addScriptToEvaluateOnNewDocument", source=source)

    def set_variable(self, name: str, value: object, *, now: bool = False) -> None:
        """Give a global variable this value in pages that load from here on, or `now` too."""
        source = f"{name} = {json.dumps(value)}"
        known = self._variables.get(name, ("", {}))[1]
        self._variables[name] = source, {}
        for tab in self.tabs:
            self._give_variable(tab, name, now=now)
            if earlier := known.get(tab):
                earlier.add_done_callback(partial(_remove_script, tab))

    async def serve(self, handler: Handler) -> None:
        """Have `handler` answer every request of this window, in place of the network."""
        self._handler = handler
        for tab in self.tabs:
            await tab.send("Fetch.enable")

    async def arrivals(self) -> None:
        """Wait for the tabs and downloads that pages have asked for."""
        downloads = self.downloads
        await self.signal.until(
            lambda: self.crash or not (self._expected_tabs > 0 or downloads.expected), _ANNOUNCEMENT
        )
        self._expected_tabs = downloads.expected = 0
        if not await self.signal.until(
            lambda: self.crash or not downloads.under_way, self.settings.patience
        ):
            raise Stalled(self.tab)

    async def close(self) -> None:
        self.limits.end()
        for task in self._tasks:
            task.cancel()
        if self.browser.contexts.pop(self.id, None) and (profile := self._profile):
            if profile.app and self._can_be_wiped():
                tabs = {tab.id: tab.session for tab in self.tabs}
                await self.browser.profiles.keep(profile, tabs, *self._origins)
            else:
                await self.browser.profiles.end(profile)
        for tab in self.tabs:
            tab.session.end("the window was closed")
        self.tabs, self.dialog, self._front, self._variables = [], None, None, {}
        self.downloads.remove()

    def adopt(self, session: Session, target: Message) -> None:
        if self.tab_with_id(target["targetId"]):
            return
        self._expected_tabs = max(0, self._expected_tabs - 1)
        if self.is_full:
            self._refused_tab = target["targetId"]
            self.signal.notify()
            session.send("Runtime.runIfWaitingForDebugger")
            self.browser.root.send("Target.closeTarget", targetId=target["targetId"])
            return
        tab = Tab(
            session,
            target,
            signal=self.signal,
            is_blocked=lambda: self.dialog,
            patience=self.settings.patience,
        )
        self.tabs.append(tab)
        session.listener = partial(self._hear_tab, tab)
        self._prepare(tab)
        for watcher in self.watchers:
            watcher("tab", tab)
        tab.ready = session.send("Runtime.runIfWaitingForDebugger")
        self.signal.notify()

    def hear(self, method: str, params: Message) -> None:
        match method:
            case "Browser.ended":
                self.crash = self.crash or "Chromium ended"
            case "Target.detachedFromTarget":
                self.tabs = [tab for tab in self.tabs if not tab.session.ended]
                if self.dialog and self.dialog[0].session.ended:
                    self.dialog = None
            case "Browser.downloadWillBegin" if self.tab_with_id(params["frameId"]) or (
                params["frameId"] in self.noticed
            ):
                if self.downloads.begin(params) and self.settings.desktop:
                    self._close_if_unused(self.tab_with_id(params["frameId"]))
            case "Browser.downloadProgress" if params["guid"] in self.downloads.under_way:
                try:
                    self.downloads.progress(params)
                except OSError as error:
                    self.crash = f"a download could not be kept: {error.strerror}"
            case _:
                return
        for watcher in self.watchers:
            watcher(method, params)
        self.signal.notify()

    def _can_be_wiped(self) -> bool:
        is_in_trouble = self.crash or self.dialog or self.limits.passed
        is_unfinished = self.downloads.under_way or any(tab.is_loading for tab in self.tabs)
        return len(self._origins) == 1 and not (is_in_trouble or is_unfinished or self._handler)

    def _close_if_unused(self, tab: Tab | None) -> None:
        """As on a desktop, a tab that was opened only for a download does not stay."""
        if tab and tab.url == "about:blank" and len(self.tabs) > 1:
            self.browser.root.send("Target.closeTarget", targetId=tab.id)
            tab.session.end("the tab was closed")
            self.tabs.remove(tab)

    def _prepare(self, tab: Tab) -> None:
        """The tab waits for these, so its page meets them all from its first line."""
        send = tab.session.send
        send("Page.enable")
        send("Runtime.enable")
        send("Network.enable", maxTotalBufferSize=0, maxResourceBufferSize=0, maxPostDataSize=1)
        send("Runtime.addBinding", name="cuaTell")
        send("Emulation.setTimezoneOverride", timezoneId=self.settings.timezone)
        send("Emulation.setLocaleOverride", locale="en-US")
        send("Emulation.setFocusEmulationEnabled", enabled=True)
        reduced = [{"name": "prefers-reduced-motion", "value": "reduce"}]
        send("Emulation.setEmulatedMedia", features=reduced)
        tab.set_size(self.settings.viewport)
        if self.settings.stepped:
            send("Animation.enable")
            send("Animation.setPlaybackRate", playbackRate=0)
        if self.settings.desktop:
            send("Page.setInterceptFileChooserDialog", enabled=True)
        elif self.browser.headless:
            send("Emulation.setScrollbarsHidden", hidden=True)
        if self._handler:
            send("Fetch.enable")
        # The engine's own script is the first. Variables come next, for the others to read.
        send("Page.addScriptToEvaluateOnNewDocument", source=self._scripts[0], runImmediately=True)
        for name in self._variables:
            self._give_variable(tab, name, now=name.startswith("cuaDesk."))
        for source in self._scripts[1:]:
            send("Page.addScriptToEvaluateOnNewDocument", source=source)

    def _give_variable(self, tab: Tab, name: str, *, now: bool) -> None:
        source, ids = self._variables[name]
        ids[tab] = tab.session.send(
            "Page.addScriptToEvaluateOnNewDocument", source=source, runImmediately=now
        )

    def _hear_tab(self, tab: Tab, method: str, params: Message) -> None:
        if method.startswith("Animation.") or method.endswith(("ExtraInfo", "dataReceived")):
            # These are half of all events, and cannot be turned off alone.
            return
        tab.hear(method, params)
        self.downloads.hear(method, params)
        self.limits.hear(method, params)
        match method:
            case "Inspector.targetCrashed":
                self.crash = RENDERER_CRASH
                tab.session.end(self.crash)
                for watcher in self.watchers:
                    watcher(method, params)
            case "Runtime.exceptionThrown" if len(self.errors) < _MOST_ERRORS:
                if (text := exception_text(params["exceptionDetails"])) not in self.errors:
                    self.errors.append(text)
            case "Runtime.bindingCalled" if params["name"] == "cuaTell":
                self._hear_page(**json.loads(params["payload"]))
            case "Page.javascriptDialogOpening" if self.answer_dialog:
                answer = self.answer_dialog(params)
                tab.session.send("Page.handleJavaScriptDialog", accept=True, promptText=answer)
            case "Page.javascriptDialogOpening":
                self.dialog = tab, params
            case "Page.javascriptDialogClosed" if self.dialog and self.dialog[0] is tab:
                self.dialog = None
            case "Page.windowOpen":
                self._expected_tabs += 1
            case "Page.frameRequestedNavigation" if params["disposition"].startswith("new"):
                self._expected_tabs = max(1, self._expected_tabs)
            case "Page.frameNavigated" if url := params["frame"].get("unreachableUrl"):
                if tab.status == 0 and len(url) <= _LONGEST_ADDRESS:
                    self.unanswered.append(url)
            case "Page.frameNavigated" if "://" in params["frame"]["securityOrigin"][1:]:
                self._origins.add(params["frame"]["securityOrigin"])
            case "Page.frameAttached":
                self.noticed[params["frameId"]] = params
            case "Page.fileChooserOpened" | "Input.dragIntercepted":
                self.noticed[method] = params
            case "Fetch.requestPaused" if self._handler:
                self._spawn(answer_request(tab.session, params, self._handler))
        self.signal.notify()

    def _hear_page(self, kind: str, value: Any) -> None:
        if kind == "clipboard":
            self.clipboard.hold(value)
        elif kind == "paste":
            self.clipboard.note_paste(value)
        elif kind == "download":
            self.downloads.expected += 1

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            try:
                await work
            except Exception as error:
                self.crash = self.crash or f"a request could not be answered: {error}"

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


def _remove_script(tab: Tab, added: "asyncio.Future[Message]") -> None:
    with suppress(CommandError, SessionEnded, Blocked):
        name = added.result()["identifier"]
        tab.session.send("Page.removeScriptToEvaluateOnNewDocument", identifier=name)
