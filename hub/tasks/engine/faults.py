"""Whose fault it is when a rollout goes wrong. Where that is not known, it is the machinery's."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from hub.browser.devtools import CommandError, SessionEnded
from hub.browser.tab import PageError, Stalled
from hub.browser.window import RENDERER_CRASH, Window
from hub.errors import Abort
from hub.tasks.formats.stage import Stage

RESTLESS_PAGE = "the agent left a page that does not settle"


class Faults:
    def __init__(self, hub_url: str) -> None:
        self._hub_url = hub_url
        #: The rollout's, while it has them.
        self.window: Window | None = None
        self.stage: Stage | None = None
        #: What has failed in the machinery. It makes the rollout an `error`.
        self.machinery: Exception | None = None
        #: How the agent has broken its page. It is scored on what it had saved.
        self.agent: str | None = None

    def __bool__(self) -> bool:
        return bool(self.machinery or self.agent)

    @asynccontextmanager
    async def watched(self) -> AsyncIterator[None]:
        """What is raised inside is recorded, and goes no further."""
        try:
            yield
        except Stalled as stall:
            if self._is_agents_page() or self._was_busy(stall) or await stall.tab.is_in_a_loop():
                self.agent = self.agent or RESTLESS_PAGE
            else:
                waited = f"a page did not finish saving or loading in {stall.tab.patience:g} s"
                self.machinery = self.machinery or Abort(waited)
        except (PageError, CommandError, SessionEnded) as error:
            if self._ruinous_limit():
                pass
            elif self._is_agents_page():
                self.agent = self.agent or f"the agent's code broke the page: {error}"
            else:
                self.machinery = self.machinery or error
        except Exception as error:
            self.machinery = self.machinery or error
        if window := self.window:
            self._check(window)

    def _check(self, window: Window) -> None:
        if limit := self._ruinous_limit():
            self.agent = limit
        elif window.crash and self._is_agents_page():
            self.agent = self.agent or "the agent's code crashed the page"
        elif window.crash:
            self.machinery = Abort(f"{window.crash} while the agent was at work")
        elif lost := [url for url in window.unanswered if url.startswith(self._hub_url)]:
            unanswered = Abort(f"the hub did not answer {len(lost)} page loads")
            self.machinery = self.machinery or unanswered

    def _ruinous_limit(self) -> str | None:
        """The limit that was passed, if that has cost the pages their work."""
        window = self.window
        if window and window.limits.lost_work and window.crash in (None, RENDERER_CRASH):
            return window.limits.passed
        return None

    def _was_busy(self, stall: Stalled) -> bool:
        """In stepped time, a page that waits for the hub computes nothing."""
        window = self.window
        return bool(
            window and window.settings.stepped and window.limits.was_busy(stall.tab.patience)
        )

    def _is_agents_page(self) -> bool:
        if not (self.window and self.stage):
            return False
        return self.window.crash in (None, RENDERER_CRASH) and self.stage.runs_agents_code
