"""Playwright's side of a rollout: connecting to its relay, and reporting each call there."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import Browser, Dialog, Error, Page, Playwright

from hub.browser.playwright.recorder import Listener, recording

DRIVER_ENDED = "Playwright's own process ended while the agent was at work"


def is_running(playwright: Playwright) -> bool:
    """Its calls fail alike when an agent has closed its page, and when its process has died."""
    try:
        playwright.request.new_context().dispose()
    except Exception:
        return False
    return True


class Driver:
    """`tabs` are the ids of the window's tabs, in order."""

    def __init__(
        self,
        playwright: Playwright,
        url: str,
        tabs: list[str],
        viewport: tuple[int, int],
        *,
        accepts_dialogs: bool = True,
        stepped: bool = False,
    ) -> None:
        self._stepped = stepped
        self.browser: Browser = playwright.chromium.connect_over_cdp(url, timeout=0)
        self.context = self.browser.contexts[0]
        self._line = self.browser.new_browser_cdp_session()
        self._ids: dict[Page, str] = {}
        # With no listener at all, Playwright would dismiss a dialog before a person could answer.
        self.context.on("dialog", self._accept if accepts_dialogs else lambda _: None)
        for page in self.context.pages:
            page.set_viewport_size({"width": viewport[0], "height": viewport[1]})
        self.page = min(self.context.pages, key=lambda page: self._id(page) != tabs[0])

    def note(
        self, call: str, page: Page | None, error: str | None = None, seconds: float | None = None
    ) -> None:
        """Returns once the engine has added it to the trace, and has moved a stepped clock on."""
        with suppress(Error):
            tab = self._id(page) if page and not page.is_closed() else None
            self._line.send(
                "Cua.note", {"call": call, "error": error, "tab": tab, "seconds": seconds}
            )

    def answer(self, returned: object) -> None:
        """For an agent in another process."""
        if returned is not None:
            with suppress(Error):
                self._line.send("Cua.answer", {"text": str(returned)})

    @contextmanager
    def recorded(self, listener: Listener | None = None) -> Iterator[None]:
        with recording(
            listener or self.note,
            on_wait=lambda call, page, seconds: self.note(call, page, None, seconds),
            stepped=self._stepped,
        ):
            yield

    def close(self) -> None:
        with suppress(Exception):
            self.browser.close()

    def _id(self, page: Page) -> str:
        if page not in self._ids:
            session = self.context.new_cdp_session(page)
            self._ids[page] = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
            session.detach()
        return self._ids[page]

    def _accept(self, dialog: Dialog) -> None:
        with suppress(Error):
            # The agent's own listener, if it has one, is called after this one and must go first.
            self._line.send("Cua.acceptDialogSoon")
