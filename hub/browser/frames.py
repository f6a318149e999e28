"""The frames inside a page. Each has its own clock, controls and accessibility tree."""

from collections.abc import Iterator

from hub.browser.devtools import CommandError, Message


class Frames:
    def __init__(self, main: str) -> None:
        self._main = main
        #: By frame id, where its scripts run. They are in the order that the page added them.
        self._contexts: dict[str, int | None] = {}
        self.loading: set[str] = set()

    def __iter__(self) -> Iterator[str]:
        return iter([frame for frame, context in self._contexts.items() if context])

    def __bool__(self) -> bool:
        return bool(self._contexts)

    def context(self, frame: str) -> int:
        if context := self._contexts.get(frame):
            return context
        raise CommandError("the frame is gone")

    def hear(self, method: str, params: Message) -> None:
        frame = params.get("frameId", self._main)
        match method:
            case "Page.frameAttached":
                self._contexts[frame] = None
            case "Page.frameDetached":
                self._contexts.pop(frame, None)
                self.loading.discard(frame)
            case "Runtime.executionContextCreated":
                about = params["context"].get("auxData", {})
                if about.get("isDefault") and about["frameId"] != self._main:
                    self._contexts[about["frameId"]] = params["context"]["id"]
            case "Page.frameNavigated" if params["frame"]["id"] == self._main:
                self._contexts.clear()
                self.loading.clear()
            case "Page.frameStartedLoading" if frame != self._main:
                self.loading.add(frame)
            case "Page.frameRequestedNavigation" if frame != self._main:
                if params["disposition"] == "currentTab":
                    self.loading.add(frame)
            case "Page.frameStoppedLoading" | "Page.navigatedWithinDocument":
                self.loading.discard(frame)
            case "Page.documentOpened":
                self.loading.discard(params["frame"]["id"])
