"""The setup and stage of a desktop task, and whose fault it is if its reward gives no score."""

from contextlib import closing
from dataclasses import replace
from typing import Any

from hub.desktop.workstation import LONG_LULL, Workstation
from hub.errors import Abort
from hub.tasks.formats.desktop.plan import Plan
from hub.tasks.formats.desktop.seat import LONGEST_SAVE, Seat
from hub.tasks.formats.hosted.reward import AgentsFault, variables_of, written_by_agent
from hub.tasks.formats.hosted.score import (
    NoScore,
    OutOfRange,
    Overran,
    Score,
    WorkAbsent,
    check_script,
    score_of,
)
from hub.tasks.formats.hosted.stage import current_states
from hub.tasks.formats.stage import Command, Conditions, Ending, ScriptRun, Setup, Stage
from hub.tasks.formats.task import Task
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig

_COULD_NOT_START = 127


class Hindered(NoScore):
    """It could not start, or press its keys. An agent's program can bring that about too."""


class DesktopSetup(Setup):
    """Running programs cannot be copied, so each rollout runs the setup for itself."""

    def __init__(self, rig: Rig, task: Task, plan: Plan, conditions: Conditions) -> None:
        self.rig, self.task, self.plan, self._seed = rig, task, plan, conditions.seed

    def new_seat(self) -> Seat:
        return Seat(self.rig, self.plan, self._seed)

    async def fork(self) -> "DesktopStage":
        return await self.rig.in_thread(DesktopStage, self)

    async def close(self) -> None:
        pass


class DesktopStage(Stage):
    has_desktop = True

    def __init__(self, setup: DesktopSetup) -> None:
        self._setup, self._rig, self._plan = setup, setup.rig, setup.plan
        self._seat, self._is_set_up = setup.new_seat(), False
        self._apps = apps = self._seat.apps
        instruction = apps.instruction() if apps else setup.task.instruction
        super().__init__(instruction, [], self._seat.home)

    async def open_desktop(self) -> Workstation:
        if not self._is_set_up:
            self._is_set_up = True
            await self._rig.in_thread(self._seat.set_up, self.evidence.scripts)
            self.evidence.seed_kept = True
        return self._seat.station

    async def patch(self, script: Command) -> None:
        await self.open_desktop()
        await self._rig.in_thread(self._seat.patch, script, self.evidence.scripts)

    async def restore(self, files: bytes) -> None:
        if self._apps:
            raise Abort("it uses mock apps beside the desktop")
        if self._plan.reads_windows:
            raise Abort("its reward looks at windows, which a trace does not keep")
        await self._rig.in_thread(self._seat.unpack, files)
        await self._rig.in_thread(self._seat.start)

    async def state(self) -> dict[str, Any]:
        if not (apps := self._apps):
            return {}
        return await self._rig.in_thread(current_states, apps.episode, apps.starts)

    async def score(self, ending: Ending) -> Outcome:
        if ending.failure and not (self._apps and self._apps.starts):
            raise ending.failure
        return await self._rig.in_thread(self._score, ending)

    async def close(self) -> None:
        await self._rig.in_thread(self._seat.close)

    def _score(self, ending: Ending) -> Outcome:
        seat = self._seat
        with seat.station.in_use():
            if self._apps and (invalid := self._apps.seal(seat.station, ending, self.evidence)):
                return invalid
            if not seat.station.display.passed_limit:
                seat.station.check_sound()
        if seat.station.ended:
            seat.start()
        try:
            score = self._reward_or_blame(ending)
            return Outcome("scored", score.value, checks=score.checks)
        except AgentsFault as fault:
            return Outcome("scored", 0.0, str(fault))
        finally:
            if self._rig.options.keep_traces not in ("none", 0):
                self.evidence.packed = seat.pack()

    def _reward_or_blame(self, ending: Ending) -> Score:
        seat, scripts = self._seat, self.evidence.scripts
        try:
            try:
                return self._reward(seat, ending, scripts)
            except (Overran, Hindered):
                # Once may be the machine's doing.
                if seat.station.ended:
                    seat.start()
                return self._reward(seat, ending, scripts)
        except WorkAbsent as failure:
            raise AgentsFault(f"{failure}, for want of the agent's file") from None
        except NoScore as failure:
            golden = self._setup.task.golden
            patch = golden if isinstance(golden, Command) else None
            # Only a solved state shows the reward's scale.
            if (isinstance(failure, OutOfRange) and not patch) or not self._works_after(patch):
                raise
            elsewhere = "the golden patch's state" if patch else "the untouched setup"
            raise AgentsFault(f"{failure}, though it works on {elsewhere}") from None

    def _works_after(self, patch: Command | None) -> bool:
        with closing(self._setup.new_seat()) as seat:
            seat.set_up([])
            if patch:
                seat.patch(patch, [])
            try:
                self._reward(seat, Ending(), [])
            except NoScore as failure:
                return isinstance(failure, WorkAbsent)
        return True

    def _reward(self, seat: Seat, ending: Ending, scripts: list[ScriptRun]) -> Score:
        def run(command: Command) -> ScriptRun:
            station.settle(LONG_LULL, LONGEST_SAVE / 3)
            scripts.append(ran := seat.run_apart(command, variables_of(ending)))
            # If the display has gone, this raises.
            station.display.sync()
            if failures := ran.details("input_failed"):
                raise Hindered(f"{ran.name} could not press its keys ({failures[0]})")
            if ran.finished.code == _COULD_NOT_START:
                raise Hindered(f"{ran.name} {ran.finished.failure}")
            return ran

        before = apps.report() if (apps := seat.apps) else None
        with (station := seat.station).in_use():
            try:
                station.devices.let_go()
                for command in self._plan.before_reward:
                    _check_step(run(command))
                ran = run(self._plan.reward)
            except Abort as failure:
                if limit := station.display.passed_limit:
                    raise Hindered(f"the display {limit}") from failure
                raise
        # The agent's work may all be in files, so a 0 needs no call to the hub.
        ran = replace(ran, events=[*ran.events, ("read_leavings", "")])
        if not (apps and before):
            return score_of(ran, [])
        apps.check_sid_files()
        events = [event for event in apps.report().events if event not in before.events]
        is_agents = written_by_agent(apps.episode, before, ending.answer or "")
        return score_of(ran, events, is_agents=is_agents)


def _check_step(run: ScriptRun) -> None:
    try:
        check_script(run)
    except Abort as failure:
        if "machine" in run.details("crashed"):
            raise
        raise Hindered(str(failure)) from None
