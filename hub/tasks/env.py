"""A Gymnasium environment whose episodes are rollouts of tasks."""

import io
import math
import os
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from PIL import Image

from hub.errors import BadInput, HubError
from hub.tasks.engine.actions import action_space, read_action
from hub.tasks.engine.stepper import Stepper, View
from hub.tasks.formats.discover import Selection, open_tasks
from hub.tasks.model import Abort, Task
from hub.tasks.reports.trace import Trace, trace_folder
from hub.tasks.reports.views import write_trace
from hub.tasks.scripts.rig import RunOptions
from hub.tasks.spaces import Unicode

T = TypeVar("T")
Fields = dict[str, Any]

_LONGEST_TREE = 200_000
_MOST_DRAWS = 5


class TaskEnv(gymnasium.Env[Fields, Fields]):
    """`reset` draws a task, and the reward comes with the last step. See docs/tasks.md.

    Other keywords are the fields of `RunOptions`. Nothing is started until the first `reset`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        selection: Selection | None = None,
        apps: str | os.PathLike[str] | None = None,
        accessibility: bool = False,
        max_steps: int = 50,
        traces: str | os.PathLike[str] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise BadInput(f"the render mode is {render_mode!r}: use rgb_array")
        if apps is not None:
            options["hub_flags"] = (*options.get("hub_flags", ()), f"--apps={os.fspath(apps)}")
        options.setdefault("screenshots", traces is not None)
        self._options = RunOptions(**options)
        self._accessibility, self._max_steps, self._traces = accessibility, max_steps, traces
        self.render_mode = render_mode

        width, height = self._options.viewport
        self.action_space = action_space(width, height)
        parts: Fields = {"screenshot": spaces.Box(0, 255, (height, width, 3), np.uint8)}
        if accessibility:
            parts["accessibility"] = Unicode(_LONGEST_TREE)
        self.observation_space = spaces.Dict(parts)

        self._stack = ExitStack()
        found = self._stack.enter_context(open_tasks(Path(path), selection or Selection()))
        self._tasks = {task.id: task for task in found}
        #: The tasks that `reset` draws from.
        self.task_ids = tuple(task.id for task in found if not task.problem)
        if not self.task_ids:
            self._stack.close()
            raise BadInput(f"no task at {path} can run: `cua-hub tasks list` says why")
        # Playwright allows one sync instance a thread, and none beside a running event loop.
        self._thread = self._stack.enter_context(ThreadPoolExecutor(1))
        self._stepper: Stepper | None = None
        self._trace: Trace | None = None
        self._view: View | None = None
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        """`options={"task": id}` names the task. One that is drawn and fails is drawn again."""
        super().reset(seed=seed)
        self._trace, self._steps = None, 0
        if (name := (options or {}).get("task")) is not None:
            if name not in self._tasks:
                raise BadInput(f"there is no task {name!r}: task_ids lists them")
            return self._begin(self._tasks[name])
        failure = ""
        for place in self.np_random.permutation(len(self.task_ids))[:_MOST_DRAWS]:
            if failure:
                gymnasium.logger.warn("%s", f"drawing another task, after {failure}")
            task = self._tasks[self.task_ids[place]]
            try:
                return self._begin(task)
            except HubError as error:
                failure = f"{task.id}: {error}"
        raise Abort(f"no task that was drawn could start; the last was {failure}")

    def step(self, action: Fields) -> tuple[Fields, float, bool, bool, Fields]:
        stepper, trace = self._stepper, self._trace
        if stepper is None or trace is None:
            raise gymnasium.error.ResetNeeded("call reset() first, and again after the last step")
        chosen = read_action(action)
        view, error = self._call(lambda: stepper.act(chosen))
        self._view = view or self._view
        self._steps += 1
        observation, info = self._observe(trace)
        info["action_error"] = error or ""
        terminated = chosen.type == "done" or view is None
        if not terminated and self._steps < self._max_steps:
            return observation, 0.0, False, False, info

        outcome, self._trace = self._call(stepper.end), None
        info |= {"status": outcome.status, "reason": outcome.reason or ""}
        if self._traces is not None:
            write_trace(trace, Path(self._traces, trace_folder(trace.task, uuid.uuid4().hex[:12])))
        if outcome.reward is None:
            return observation, math.nan, False, True, info
        return observation, outcome.reward, terminated, not terminated, info

    def render(self) -> Any:
        return _pixels(self._view) if self._view and self.render_mode else None

    def close(self) -> None:
        stepper, self._stepper = self._stepper, None
        with self._stack:
            if stepper:
                self._call(stepper.close)

    def _begin(self, task: Task) -> tuple[Fields, Fields]:
        tasks, accessibility = list(self._tasks.values()), self._accessibility
        self._stepper = stepper = self._stepper or self._call(
            lambda: Stepper(self._options, tasks, accessibility=accessibility)
        )
        self._trace, self._view = self._call(lambda: stepper.begin(task))
        return self._observe(self._trace)

    def _observe(self, trace: Trace) -> tuple[Fields, Fields]:
        view = self._view
        assert view is not None
        observation: Fields = {"screenshot": _pixels(view)}
        if self._accessibility:
            observation["accessibility"] = view.tree[:_LONGEST_TREE]
        info = {"task": trace.task, "instruction": trace.instruction, "dialog": view.dialog}
        return observation, info | {"tabs": list(view.tabs), "tab": view.tab}

    def _call(self, work: Callable[[], T]) -> T:
        return self._thread.submit(work).result()


def _pixels(view: View) -> NDArray[np.uint8]:
    with Image.open(io.BytesIO(view.png)) as picture:
        return np.array(picture.convert("RGB"))


gymnasium.register("CuaHubTask-v0", entry_point="hub.tasks.env:TaskEnv")
