"""OSWorld's `DesktopEnv`, so that an agent that was written for it plays these tasks unchanged.

env = DesktopEnv(path="tasks/", apps="websites/")
observation = env.reset(task_config={"id": "task-id"})
observation, reward, done, info = env.step("pyautogui.click(120, 80)")
score = env.evaluate()
"""

import logging
from collections.abc import Mapping
from typing import Any, Self

from hub.errors import Abort, BadInput, HubError, describe
from hub.tasks.engine.blocking import BlockingEngine
from hub.tasks.engine.dialects.calls import write_call
from hub.tasks.engine.engine import Engine, Location
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.screen import Observation

log = logging.getLogger(__name__)

Json = dict[str, Any]

#: OSWorld's keywords that describe its virtual machine, which there is none of here.
_MACHINE_KEYWORDS = (
    "provider_name", "region", "path_to_vm", "snapshot_name", "cache_dir", "os_type",
    "enable_proxy", "client_password", "require_terminal",
)  # fmt: skip
_ACTION_SPACES = ("pyautogui", "claude_computer_use", "computer_13")
_SIGNALS = {"WAIT": {}, "DONE": {"done": True}, "FAIL": {"fail": True}}
#: The pyautogui function for each action of `computer_13`, and its name for a parameter.
_FUNCTIONS = {
    "MOVE_TO": "moveTo",
    "CLICK": "click",
    "RIGHT_CLICK": "rightClick",
    "DOUBLE_CLICK": "doubleClick",
    "MOUSE_DOWN": "mouseDown",
    "MOUSE_UP": "mouseUp",
    "DRAG_TO": "dragTo",
    "TYPING": "write",
    "PRESS": "press",
    "KEY_DOWN": "keyDown",
    "KEY_UP": "keyUp",
}
_PARAMETERS = {"num_clicks": "clicks", "text": "message"}


class DesktopEnv:
    """One rollout at a time. Keywords that are not OSWorld's are those of `Engine`."""

    vm_platform = "Linux"

    def __init__(
        self,
        path: Location,
        *,
        action_space: str = "pyautogui",
        screen_size: tuple[int, int] = (1920, 1080),
        require_a11y_tree: bool = False,
        **keywords: Any,
    ) -> None:
        if action_space not in _ACTION_SPACES:
            raise BadInput(f"action_space is {action_space!r}: use {' or '.join(_ACTION_SPACES)}")
        if require_a11y_tree:
            raise BadInput("there is no desktop accessibility tree: set require_a11y_tree=False")
        given = {name: value for name, value in keywords.items() if name not in _MACHINE_KEYWORDS}
        # OSWorld's own loop counts the steps, and one of its steps may be several calls of `step`.
        defaults: Json = {"viewport": tuple(screen_size), "max_steps": None}
        self._engine = Engine(path, **defaults | given)
        self._blocking = BlockingEngine(self._engine)
        self._rollout: Rollout | None = None
        self._seen = Observation()
        self.action_space, self.controller = action_space, _Controller(self)
        self.screen_width, self.screen_height = self._engine.options.viewport
        #: The tasks that can run.
        self.task_ids = self._engine.task_ids
        self.action_history: list[Any] = []

    @property
    def instruction(self) -> str:
        return self._current().instruction

    @property
    def vm_screen_size(self) -> dict[str, int]:
        return {"width": self.screen_width, "height": self.screen_height}

    def reset(
        self,
        task_config: Mapping[str, Any] | None = None,
        seed: int | None = None,
        options: Any = None,
    ) -> Json:
        """Only the config's `id` is read. Raises if the task cannot start."""
        if not isinstance(task_config, Mapping) or "id" not in task_config:
            raise BadInput('name a task, as in reset(task_config={"id": env.task_ids[0]})')
        self.action_history.clear()
        self._blocking.run(self._begin(task_config["id"], seed))
        return self._get_obs()

    def step(self, action: Any, pause: float = 2) -> tuple[Json, float, bool, Json]:
        """`pause` is not slept, since a step ends when its page is quiet."""
        rollout, code = self._current(), _code_of(action)
        self.action_history.append(action)
        stepping = rollout.step(f"```python\n{code}\n```", dialect="pyautogui", reply=code)
        self._seen = seen = self._blocking.run(stepping)
        info: Json = dict(_SIGNALS.get(code, {}))
        if seen.action_error:
            # OSWorld's agents do not read `info`.
            log.warning("An action in %s was refused: %s", rollout.task.id, seen.action_error)
            info["action_error"] = seen.action_error
        return self._observation(), 0, seen.done, info

    def evaluate(self) -> float:
        """Ends the rollout. Raises `Abort` if it is an `error`, which must not count as 0."""
        rollout = self._current()
        outcome = self._blocking.run(rollout.finish())
        if outcome.reward is None:
            raise Abort(f"a rollout of {rollout.task.id} has no reward: {outcome.reason}")
        return outcome.reward

    def render(self, mode: str = "rgb_array") -> bytes:
        return self.controller.get_screenshot()

    def close(self) -> None:
        self._blocking.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _get_obs(self) -> Json:
        """OSWorld's own runners call this."""
        self._seen = self._blocking.run(self._current().observe())
        return self._observation()

    def _observation(self) -> Json:
        return {
            "screenshot": self._seen.screenshot,
            "accessibility_tree": None,
            "terminal": None,
            "instruction": self.instruction,
        }

    def _current(self) -> Rollout:
        if self._rollout is None:
            raise BadInput("call reset() first")
        return self._rollout

    async def _begin(self, task: str, seed: int | None) -> None:
        if earlier := self._rollout:
            self._rollout = None
            await earlier.close()
        [rollout] = await self._engine.group(task, seed=seed)
        rollout.trace.agent = "osworld"
        try:
            # An agent is told the screen's size when it is made, and scales its clicks by that.
            if tuple(rollout.viewport) != (self.screen_width, self.screen_height):
                raise BadInput(f"{task} needs screen_size={rollout.viewport}")
            await rollout.open()
            if failure := rollout.failure:
                raise failure if isinstance(failure, HubError) else Abort(describe(failure))
        except BaseException:
            await rollout.close()
            raise
        self._rollout = rollout


class _Controller:
    """What OSWorld's runners use of `env.controller`."""

    def __init__(self, env: DesktopEnv) -> None:
        self._env = env

    def get_screenshot(self) -> bytes:
        screenshot: bytes = self._env._get_obs()["screenshot"]
        return screenshot

    def start_recording(self) -> None:
        """No video is made. `traces=` keeps each step's screenshot."""

    def end_recording(self, dest: str) -> None:
        """No file is written."""


def _code_of(action: Any) -> str:
    """An action of any of OSWorld's spaces, as pyautogui calls."""
    if not isinstance(action, Mapping):
        return str(action).strip()
    kind = str(action.get("action_type"))
    if kind in _SIGNALS:
        return kind
    if "command" in action:
        return str(action["command"]).strip()
    given = action.get("parameters") or {k: v for k, v in action.items() if k != "action_type"}
    if kind == "SCROLL":
        axes = {"dx": "hscroll", "dy": "scroll"}
        return "\n".join(write_call(axes[axis], given[axis]) for axis in axes if given.get(axis))
    if kind == "HOTKEY":
        return write_call("hotkey", given.get("keys"))
    names = _PARAMETERS | ({"key": "keys"} if kind == "PRESS" else {})
    return write_call(_FUNCTIONS.get(kind, kind), **{names.get(k, k): v for k, v in given.items()})
