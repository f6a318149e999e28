"""One rollout, from its fork of the setup to its outcome."""

from contextlib import suppress
from typing import Self

from playwright.sync_api import Page

from hub.client import Report
from hub.errors import HubError
from hub.tasks.engine.window import Chromium, Window
from hub.tasks.formats.prepared import Prepared
from hub.tasks.model import Abort, Command, Outcome
from hub.tasks.reports.trace import Trace
from hub.tasks.scripts.addresses import fill
from hub.tasks.scripts.score import check_script, read_score

_MOST_PAGE_ERRORS = 20


class Rollout:
    def __init__(self, prepared: Prepared, trace: Trace) -> None:
        self.task, self.trace, self.options = prepared.task, trace, prepared.rig.options
        self._prepared = prepared
        self.window: Window | None = None
        self._tabs: list[Page] = []
        (self._episode,) = prepared.episode.fork()
        try:
            self._workspace = prepared.workspace.fork(self._episode.harness_url)
        except BaseException:
            self._episode.delete()
            raise
        trace.instruction = fill(
            self.task.instruction,
            self.task.addresses,
            base=self._episode.page_url,
            sid=prepared.starts[0].sid,
        )

    def open(self, chromium: Chromium) -> tuple[Window, Page]:
        """Open the start pages and return the first. What fails here is not the agent's doing."""
        starts, trace = self._prepared.starts, self.trace
        trace.rendered = False
        for start in starts:
            self._prepared.rig.require_bundle(start.app)
        self.window = window = chromium.new_window()
        secret = self._prepared.episode.harness_url.rpartition("/")[2]
        for start in starts:
            path = start.path.replace(secret, self._episode.page_url.rpartition("/")[2])
            try:
                self._tabs.append(window.open(start.app, self._episode.page_url + path))
            finally:
                if window.context.pages:
                    self.note(f"open {path}", window.context.pages[-1])
        trace.rendered = True
        report = self._report()
        trace.seed_kept = not _flagged(report, "seed_destroyed")
        if not trace.seed_kept:
            app = _flagged(report, "seed_destroyed")[0]
            raise Abort(f"the seed was destroyed: {app} tried to replace it as it loaded")
        if lost := _flagged(report, "lost_write"):
            raise Abort(f"the page of {lost[0]} could not save as it loaded")
        if report.offences:
            raise Abort(f"before any action, the hub {report.offences[0].detail}")
        self._tabs[0].bring_to_front()
        return window, self._tabs[0]

    def note(self, action: str, page: Page | None, error: str | None = None) -> None:
        """Add a step to the trace, with a screenshot of the page."""
        screenshot = None
        if self.options.screenshots and self.window and page:
            screenshot = self.window.screenshot(page)
        self.trace.add(action, screenshot, error)

    def patch(self, script: Command) -> None:
        """Run a script that does the agent's work through the state API."""
        run = self._workspace.run(script)
        self.trace.scripts.append(run)
        self.note(f"run {script.name}", None)
        check_script(run)

    def finish(self, failure: Abort | None = None) -> Outcome:
        """Seal the episode and score it. `failure` stands unless the agent broke a rule first."""
        intact = self._leave_pages()
        self._episode.seal(accept_flags="all")
        sealed = self._report()
        try:
            if sealed.offences:
                offence = sealed.offences[0]
                return Outcome("invalid", 0.0, f"{offence.kind}: the hub {offence.detail}")
            if failure:
                raise failure
            if not intact and self._lost_browser():
                raise Abort("Chromium ended while the agent was at work")
            if intact and (lost := _flagged(sealed, "lost_write")):
                raise Abort(f"a save of {lost[0]} was lost, so the state is not the agent's work")
            run = self._workspace.run(self.task.reward)
            self.trace.scripts.append(run)
            earlier = set(sealed.events)
            events = [event for event in self._report().events if event not in earlier]
            reward = read_score(run, events, labelled=self.task.labels_score)
            return Outcome("scored", reward, self.trace.trouble)
        finally:
            self._keep_changes(sealed)

    def close(self) -> None:
        if self.window:
            self.trace.page_errors = list(dict.fromkeys(self.window.errors))[:_MOST_PAGE_ERRORS]
            self.window.close()
        self._workspace.remove()
        with suppress(HubError):
            self._episode.delete()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _leave_pages(self) -> bool:
        """Let the pages save. False if the agent broke or closed one: then what is saved counts."""
        if self.window is None:
            return True
        if not self.window.interrupted and not self.window.settle():
            self.trace.trouble = self.trace.trouble or "the agent left a page that does not settle"
        acted = len(self.trace.steps) > len(self._tabs)
        for page in self.window.context.pages if acted and not self.window.interrupted else ():
            self.note("end", page)
        return not self.window.interrupted and not any(tab.is_closed() for tab in self._tabs)

    def _lost_browser(self) -> bool:
        by_agent = any(step.action.startswith("browser.close(") for step in self.trace.steps)
        return not (by_agent or self.window is None or self.window.has_browser())

    def _report(self) -> Report:
        report = self._episode.report(accept_flags="all")
        self.trace.events = list(report.events)
        return report

    def _keep_changes(self, report: Report) -> None:
        for entry in report.sessions:
            with suppress(HubError):
                session = self._episode.session(entry.app, entry.sid)
                diff = session.read(diff="items", accept_flags="all").state_diff
                self.trace.changes.append({"app": entry.app, "sid": entry.sid, "diff": diff})


def _flagged(report: Report, flag: str) -> list[str]:
    return [session.app for session in report.sessions if flag in session.flags]
