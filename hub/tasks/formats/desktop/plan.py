"""What a desktop task runs."""

from dataclasses import dataclass

from hub.tasks.formats.hosted.scripts import Copy, ScriptedTask
from hub.tasks.formats.stage import Command


@dataclass(frozen=True, kw_only=True)
class Plan:
    #: Its files, and the mock apps that they call, if any.
    source: ScriptedTask
    setup: tuple[Copy | Command, ...]
    #: The evaluator's `postconfig`, which mostly presses ctrl+s.
    before_reward: tuple[Command, ...]
    reward: Command
    needs_judge: bool
    #: Whether the reward asks the display about its windows, which a trace does not keep.
    reads_windows: bool
