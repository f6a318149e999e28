"""A task whose setup starts programs on a desktop, and whose reward reads the files they saved."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from hub.desktop import programs
from hub.errors import Abort, Skip
from hub.settings import MIB
from hub.tasks.formats.desktop.needs import Needs
from hub.tasks.formats.desktop.plan import Plan
from hub.tasks.formats.stage import Conditions, ScriptRun, Setup
from hub.tasks.formats.task import Task
from hub.tasks.rig import Rig

#: About twice what each takes. VS Code is a Chromium too.
_DESKTOP_BYTES, _WITH_CHROMIUM_BYTES = 450 * MIB, 1200 * MIB


@dataclass(frozen=True, kw_only=True)
class DesktopTask(Task):
    HAS_ID_IN_FILES = True

    plan: Plan
    needs: Needs

    @property
    def rollout_bytes(self) -> int:
        has_chromium = self.needs.browser or programs.CODE in self.needs.programs
        return _WITH_CHROMIUM_BYTES if has_chromium else _DESKTOP_BYTES

    def lacking(self) -> list[str]:
        return self.needs.lacking()

    def conditions_from(self, wanted: Conditions) -> Conditions:
        """Its programs have the machine's clock. A seed makes a group's setups come out alike."""
        return Conditions(seed=secrets.randbelow(2**31) if wanted.seed is None else wanted.seed)

    async def set_up(self, rig: Rig, conditions: Conditions, scripts: list[ScriptRun]) -> Setup:
        rig.sandbox.require("a desktop")
        if not rig.sandbox.confines:
            raise Skip("needs a desktop, which runs only in bubblewrap: leave out --isolation")
        if self.plan.needs_judge and not rig.options.judge:
            raise Abort(
                f"{self.plan.reward.name} imports reward_judge: supply one with --judge FILE"
            )
        # It needs the extra, which listing a task does not.
        from hub.tasks.formats.desktop.stage import DesktopSetup

        return DesktopSetup(rig, self, self.plan, conditions)

    def parts(self, judge: Path | None) -> dict[str, str | Path]:
        judged = {"the judge": judge} if judge and self.plan.needs_judge else {}
        return {**super().parts(judge), **judged}
