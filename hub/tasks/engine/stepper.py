"""Rollouts that advance an action at a time. One thread must make all the calls."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from playwright.sync_api import Error, Page

from hub.errors import HubError
from hub.tasks.engine.actions import Action
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.window import Chromium, Window
from hub.tasks.formats.prepared import Prepared
from hub.tasks.model import Abort, Outcome, Task, describe
from hub.tasks.reports.trace import Trace
from hub.tasks.scripts.rig import RunOptions, open_rig

_SETUPS_KEPT = 16
# It is in every link, and differs in every rollout.
_EPISODE_URL = re.compile(r"(?:(?:https?:)?//\S+?)?/_hub/e/p-[0-9a-f-]+")
# A screenshot has no tab strip or Back button, and a page's keyboard does not reach them.
_TAB_KEYS = {"Control+Tab": 1, "Control+Shift+Tab": -1}
_HISTORY_KEYS = {"Alt+ArrowLeft": "go_back", "Alt+ArrowRight": "go_forward", "F5": "reload"}


@dataclass(frozen=True)
class View:
    png: bytes
    tree: str
    tabs: tuple[str, ...]
    tab: int
    dialog: str


class Stepper:
    _rollout: Rollout
    _window: Window
    _page: Page

    def __init__(self, options: RunOptions, tasks: Sequence[Task], *, accessibility: bool) -> None:
        self._accessibility = accessibility
        self._setups: dict[str, Prepared] = {}
        self._current = ExitStack()
        self._stack = ExitStack()
        self._rig = self._stack.enter_context(open_rig(options, tasks))
        self._chromium = Chromium(self._rig)
        self._stack.callback(self._chromium.close)

    def begin(self, task: Task) -> tuple[Trace, View]:
        self._current.close()
        prepared = self._setups.pop(task.id, None) or Prepared(self._rig, task, [])
        self._setups[task.id] = prepared
        if len(self._setups) > _SETUPS_KEPT:
            self._setups.pop(next(iter(self._setups))).close()
        trace = Trace(task=task.id, agent="gymnasium", instruction="", scripts=[*prepared.scripts])
        self._rollout = self._current.enter_context(Rollout(prepared, trace))
        self._window, self._page = self._rollout.open(self._chromium)
        if (view := self._view()) is None:
            raise Abort("the page broke before the first action")
        return trace, view

    def act(self, action: Action) -> tuple[View | None, str | None]:
        """What the page shows afterwards, or None if it is broken; and the action's error."""
        window, error = self._window, None
        window.answer, window.dialog = action.text, ""
        before = set(window.context.pages)
        try:
            with window.limit(self._rig.options.page_timeout):
                self._perform(action)
        except Error as failure:
            error = describe(failure)
        window.settle()
        pages = window.context.pages
        if pages and (pages[-1] not in before or self._page.is_closed()):
            self._page = pages[-1]
        self._rollout.note(str(action), self._page, error)
        return self._view(), error

    def end(self) -> Outcome:
        try:
            outcome = self._rollout.finish()
        except (HubError, Error, OSError) as error:
            outcome = Outcome.of_failure(error)
        self._rollout.trace.outcome = outcome
        self._current.close()
        return outcome

    def close(self) -> None:
        with self._stack:
            self._current.close()
            for prepared in self._setups.values():
                prepared.close()

    def _perform(self, action: Action) -> None:
        chord = action.text if action.type == "key" else ""
        if chord in _TAB_KEYS:
            pages = self._window.context.pages
            self._page = pages[(pages.index(self._page) + _TAB_KEYS[chord]) % len(pages)]
            self._page.bring_to_front()
        elif chord in _HISTORY_KEYS:
            getattr(self._page, _HISTORY_KEYS[chord])()
            # Every tab begins at about:blank, which is no part of the task.
            if self._page.url == "about:blank":
                self._page.go_forward()
        else:
            action.perform(self._page)

    def _view(self) -> View | None:
        window, page = self._window, self._page
        with suppress(Error), window.limit(self._rig.options.page_timeout):
            png = page.screenshot(animations="disabled", timeout=0)
            tree = page.locator(":root").aria_snapshot(timeout=0) if self._accessibility else ""
            tree = _EPISODE_URL.sub("", tree)
            pages = window.context.pages
            titles = tuple(tab.title() for tab in pages)
            return View(png, tree, titles, pages.index(page), window.dialog)
        return None
