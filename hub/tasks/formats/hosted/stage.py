"""The setup and stage of a task whose apps the hub hosts, and whose scripts call an episode."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from hub.client import Episode, Report
from hub.errors import HubError
from hub.sandbox import Door, Finished
from hub.sandbox.view import BUNDLE, HOME
from hub.tasks.formats.hosted.addresses import fill
from hub.tasks.formats.hosted.prepared import LEASE_SID, Prepared
from hub.tasks.formats.hosted.reward import AgentsFault, run_reward
from hub.tasks.formats.hosted.score import check_script
from hub.tasks.formats.hosted.scripts import Copy
from hub.tasks.formats.hosted.starts import Start
from hub.tasks.formats.soundness import broken_rule, check_loaded, check_sound, flagged
from hub.tasks.formats.stage import (
    Command,
    Ending,
    Evidence,
    Setup,
    Solver,
    Stage,
    StartPage,
)
from hub.tasks.model import Outcome
from hub.tasks.sources import SCRIPT_SUFFIXES

if TYPE_CHECKING:
    from hub.browser.window import Window


class HostedSetup(Setup):
    def __init__(self, prepared: Prepared) -> None:
        self.prepared = prepared

    async def fork(self) -> "HostedStage":
        return await self.prepared.rig.in_thread(HostedStage, self.prepared)

    async def close(self) -> None:
        await self.prepared.rig.in_thread(self.prepared.close)


class HostedStage(Stage):
    def __init__(self, prepared: Prepared) -> None:
        self._rig, self._task, self._starts = prepared.rig, prepared.task, prepared.starts
        self._prepared, self._fork = prepared, prepared.fork()
        self.episode, self.workspace = self._fork
        base = self.episode.page_url
        super().__init__(
            fill(self._task.instruction, self._task.addresses, base=base, sid=self._starts[0].sid),
            [page_of(self.episode, start, prepared.episode.harness_url) for start in self._starts],
            self.workspace.home,
        )
        self.patches_loaded_pages = self._task.PATCHES_LOADED_PAGES
        # A setup's own scripts hold the seed, and the harness URL.
        copies = (step.target for step in self._task.setup if isinstance(step, Copy))
        scripts = (path for path in copies if path.endswith(SCRIPT_SUFFIXES))
        self.unlisted = tuple(path.removeprefix(f"{HOME}/") for path in scripts)

    async def prepare_browser(self, window: "Window") -> None:
        for start in self._starts:
            self._rig.require_bundle(start.app)

    async def check_pages(self, window: "Window") -> None:
        report = await self._rig.in_thread(self._report)
        self.evidence.seed_kept = not flagged(report, "seed_destroyed")
        check_loaded(report)

    async def patch(self, script: Command) -> None:
        run = await self._rig.in_thread(self.workspace.run, script)
        self.evidence.scripts.append(run)
        check_script(run)

    async def solve(self, solver: Solver, window: Mapping[str, Any]) -> Finished:
        file = solver.path.relative_to(self._task.folder).as_posix()
        argv = ("python3", "-P", "-m", f"{__package__}.solver", BUNDLE, file)
        relay = urlsplit(window["url"])
        program = self.workspace.start(
            Command(solver.name, argv),
            {"CUA_WINDOW": json.dumps(window)},
            doors=[Door.to(relay.hostname, relay.port or 80)],
        )
        try:
            return await program.wait(None)
        finally:
            self.evidence.scripts.append(self.workspace.record(solver.name, await program.stop()))

    def anonymous(self, text: str) -> str:
        for url in (self.episode.harness_url, self.episode.page_url):
            text = text.replace(url, "").replace(_key(url), "")
        return text

    async def state(self) -> dict[str, Any]:
        return await self._rig.in_thread(current_states, self.episode, self._starts)

    async def score(self, ending: Ending) -> Outcome:
        return await self._rig.in_thread(self._score, ending)

    async def close(self) -> None:
        await self._rig.in_thread(self._prepared.discard, self._fork)

    def _score(self, ending: Ending) -> Outcome:
        self.episode.seal(accept_flags="all")
        sealed = self._report()
        try:
            if invalid := broken_rule(sealed):
                return invalid
            check_sound(sealed, ending)
            score = run_reward(self._prepared, self._fork, sealed, ending, self.evidence.scripts)
            return Outcome(
                "scored", score.value, checks=score.checks, explanation=score.explanation
            )
        except AgentsFault as fault:
            return Outcome("scored", 0.0, str(fault))
        finally:
            keep_changes(self.evidence, self.episode, sealed)
            with suppress(HubError):
                self._report()

    def _report(self) -> Report:
        report = self.episode.report(accept_flags="all")
        self.evidence.events = list(report.events)
        return report


def keep_changes(evidence: Evidence, episode: Episode, report: Report) -> None:
    for entry in (each for each in report.sessions if each.sid != LEASE_SID):
        with suppress(HubError):
            read = episode.session(entry.app, entry.sid).read(diff="items", accept_flags="all")
            evidence.keep(
                entry.app, entry.sid, read.initial_state, read.current_state, read.state_diff
            )


def current_states(episode: Episode, starts: list[Start]) -> dict[str, Any]:
    sessions = (episode.session(start.app, start.sid) for start in starts)
    return {s.app: s.read(diff="none", accept_flags="all").current_state for s in sessions}


def page_of(episode: Episode, start: Start, harness_url: str) -> StartPage:
    """`harness_url` is that of the episode in which the setup ran."""
    base = episode.page_url
    return StartPage(start.app, base + start.path.replace(_key(harness_url), _key(base)))


def _key(url: str) -> str:
    return url.rpartition("/")[2]
