"""What a task allows an agent, besides its steps, and how much of that a rollout has used."""

import re
from typing import Annotated

import msgspec

from hub.errors import BadInput

_Count = Annotated[int, msgspec.Meta(ge=0)]
_Positive = Annotated[int, msgspec.Meta(gt=0)]
_TEST_RUN = re.compile(
    r"(?:^|[;&|(])\s*(?:(?:npm|pnpm|yarn) +(?:run +)?test|node +--test"
    r"|(?:npx +|python3? +-m +)?(?:pytest|jest|vitest|playwright +test))\b"
)


class Budgets(msgspec.Struct, frozen=True):
    wall_time_sec: _Positive = 1800
    max_steps: _Positive | None = None
    max_gui_actions: _Count | None = None
    max_test_runs: _Count | None = None


class Spending:
    """An action beyond its budget is refused, and the agent may go on with others."""

    def __init__(self, budgets: Budgets) -> None:
        self._budgets = budgets
        self._gui_actions = self._test_runs = 0

    def gui_action(self) -> None:
        if self._gui_actions == (most := self._budgets.max_gui_actions):
            raise BadInput(f"this task allows {most} actions in the browser, and they are used up")
        self._gui_actions += 1

    def command(self, command: str) -> None:
        if not _TEST_RUN.search(command.partition("\n")[0]):
            return
        if self._test_runs == (most := self._budgets.max_test_runs):
            raise BadInput(f"this task allows {most} test runs, and they are used up")
        self._test_runs += 1
