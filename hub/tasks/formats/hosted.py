"""The setup and stage of a task whose apps the hub hosts, and whose scripts call an episode."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from hub.client import Report
from hub.errors import HubError
from hub.tasks.formats.base import Conditions, Ending, Setup, Stage, StartPage
from hub.tasks.formats.prepared import LEASE_SID, Prepared
from hub.tasks.formats.reward import AgentsFault, run_reward
from hub.tasks.formats.soundness import broken_rule, check_sound, flagged
from hub.tasks.model import Abort, Command, Outcome, Task
from hub.tasks.scripts.addresses import fill
from hub.tasks.scripts.rig import Rig
from hub.tasks.scripts.score import check_script
from hub.tasks.scripts.workspace import ScriptRun

if TYPE_CHECKING:
    from hub.browser.window import Window


async def set_up(rig: Rig, task: Task, conditions: Conditions, scripts: list[ScriptRun]) -> Setup:
    return HostedSetup(await rig.in_thread(Prepared, rig, task, scripts, conditions))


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
        #: Whether the score is a 0 because the reward could not read what the agent left.
        self.reward_failed = False
        base, secret = self.episode.page_url, _key(prepared.episode.harness_url)
        super().__init__(
            fill(self._task.instruction, self._task.addresses, base=base, sid=self._starts[0].sid),
            [StartPage(s.app, base + s.path.replace(secret, _key(base))) for s in self._starts],
            self.workspace.home,
        )

    async def prepare_browser(self, window: "Window") -> None:
        for start in self._starts:
            self._rig.require_bundle(start.app)

    async def check_pages(self, window: "Window") -> None:
        report = await self._rig.in_thread(self._report)
        destroyed = flagged(report, "seed_destroyed")
        self.evidence.seed_kept = not destroyed
        if destroyed:
            raise Abort(f"the seed was destroyed: {destroyed[0]} tried to replace it as it loaded")
        if lost := flagged(report, "lost_write"):
            raise Abort(f"the page of {lost[0]} could not save as it loaded")
        if report.offences:
            raise Abort(f"before any action, the hub {report.offences[0].detail}")

    async def patch(self, script: Command) -> None:
        run = await self._rig.in_thread(self.workspace.run, script)
        self.evidence.scripts.append(run)
        check_script(run)

    def anonymous(self, text: str) -> str:
        for url in (self.episode.harness_url, self.episode.page_url):
            text = text.replace(url, "").replace(_key(url), "")
        return text

    async def state(self) -> dict[str, Any]:
        return await self._rig.in_thread(self._state)

    async def score(self, ending: Ending) -> Outcome:
        return await self._rig.in_thread(self._score, ending)

    async def close(self) -> None:
        await self._rig.in_thread(self._prepared.discard, self._fork)

    def _state(self) -> dict[str, Any]:
        sessions = (self.episode.session(start.app, start.sid) for start in self._starts)
        return {s.app: s.read(diff="none", accept_flags="all").current_state for s in sessions}

    def _score(self, ending: Ending) -> Outcome:
        self.episode.seal(accept_flags="all")
        sealed = self._report()
        try:
            if invalid := broken_rule(sealed):
                return invalid
            check_sound(sealed, ending)
            score = run_reward(self._prepared, self._fork, sealed, ending, self.evidence.scripts)
            return Outcome("scored", score.value, checks=score.checks)
        except AgentsFault as fault:
            self.reward_failed = True
            return Outcome("scored", 0.0, str(fault))
        finally:
            self._keep_changes(sealed)
            with suppress(HubError):
                self._report()

    def _report(self) -> Report:
        report = self.episode.report(accept_flags="all")
        self.evidence.events = list(report.events)
        return report

    def _keep_changes(self, report: Report) -> None:
        for entry in (each for each in report.sessions if each.sid != LEASE_SID):
            with suppress(HubError):
                session = self.episode.session(entry.app, entry.sid)
                read = session.read(diff="items", accept_flags="all")
                which = {"app": entry.app, "sid": entry.sid}
                self.evidence.changes.append(which | {"diff": read.state_diff})
                states = {"initial": read.initial_state, "current": read.current_state}
                self.evidence.states.append(which | states)


def _key(url: str) -> str:
    return url.rpartition("/")[2]
