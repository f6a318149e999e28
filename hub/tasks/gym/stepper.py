"""Rollouts as `CuaHubTask-v0` has them: dialogs are accepted, and setups are kept for a while."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hub.browser.devtools import Message
from hub.tasks.engine.blocking import BlockingEngine
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.group import Group
from hub.tasks.engine.rollout import Rollout
from hub.tasks.gym.first_actions import FirstAction
from hub.tasks.gym.seat import Seat
from hub.tasks.model import Outcome, Task
from hub.tasks.reports.trace import Trace
from hub.tasks.scripts.options import RunOptions

_SETUPS_KEPT = 16


class KeptSetups:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._groups: dict[str, Group] = {}

    async def rollout(self, task: Task) -> Rollout:
        if (group := self._groups.pop(task.id, None)) is None:
            (group := self._engine.new_group(task)).hold()
        try:
            await group.setup()
        except Exception:
            await group.release()
            raise
        self._groups[task.id] = group
        if len(self._groups) > _SETUPS_KEPT:
            await self._groups.pop(next(iter(self._groups))).release()
        rollout = self._engine.add_rollout(group)
        rollout.desktop = False
        return rollout


def answer_dialogs(rollout: Rollout, text: str) -> list[str]:
    """A prompt gets this text, or else its default. The list gets the dialogs' messages."""
    messages: list[str] = []

    def answer(dialog: Message) -> str:
        messages.append(dialog["message"])
        return text or str(dialog.get("defaultPrompt", ""))

    if rollout.window:
        rollout.window.answer_dialog = answer
    return messages


@dataclass(frozen=True)
class View:
    png: bytes
    tree: str
    tabs: tuple[str, ...]
    tab: int
    dialog: str


class Stepper:
    """Such rollouts, an action at a time, for a caller that wants no Gymnasium environment."""

    _rollout: Rollout

    def __init__(self, options: RunOptions, tasks: Sequence[Task], *, accessibility: bool) -> None:
        engine = Engine(None, options=replace(options, accessibility=accessibility))
        engine.tasks = {task.id: task for task in tasks}
        self._engine, self._setups, self._seat = BlockingEngine(engine), KeptSetups(engine), Seat()

    def begin(self, task: Task) -> tuple[Trace, View]:
        self._rollout = self._engine.run(self._setups.rollout(task))
        self._engine.run(self._seat.begin(self._rollout))
        return self._rollout.trace, self._view("")

    def act(self, action: FirstAction) -> tuple[View | None, str | None]:
        """What the page shows afterwards, or None if it is broken; and the action's error."""
        dialogs = answer_dialogs(self._rollout, action.text)
        self._seat.seen = seen = self._engine.run(self._rollout.step(action.as_dict()))
        is_broken = seen.done and action.type != "done"
        return None if is_broken else self._view("".join(dialogs[-1:])), seen.action_error

    def end(self) -> Outcome:
        return self._engine.run(self._rollout.finish())

    def close(self) -> None:
        self._engine.close()

    def _view(self, dialog: str) -> View:
        seen = self._seat.seen
        return View(seen.screenshot, seen.accessibility or "", seen.tabs, seen.tab, dialog)
