"""A task that is scored by a script, on the states that the hub keeps."""

from dataclasses import dataclass

from hub.tasks.formats.hosted.prepared import Prepared
from hub.tasks.formats.hosted.scripts import ScriptedTask
from hub.tasks.formats.hosted.stage import HostedSetup
from hub.tasks.formats.stage import Conditions, ScriptRun
from hub.tasks.rig import Rig


@dataclass(frozen=True, kw_only=True)
class HostedTask(ScriptedTask):
    async def set_up(
        self, rig: Rig, conditions: Conditions, scripts: list[ScriptRun]
    ) -> HostedSetup:
        self.require_sandbox(rig)
        return HostedSetup(await rig.in_thread(Prepared, rig, self, scripts, conditions))
