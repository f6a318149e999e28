"""One environment's place on an engine: its rollout, in Gymnasium's terms."""

import asyncio
import io
import math
from typing import Any, get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from PIL import Image

from hub.browser.keys import MODIFIERS
from hub.errors import Abort, BadInput, HubError, describe
from hub.tasks.engine import actions
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.screen import Observation
from hub.tasks.gym.spaces import Unicode
from hub.tasks.options import RunOptions

Fields = dict[str, Any]
Transition = tuple[Fields, float, bool, bool, Fields]

_FURTHEST_SCROLL = 5000
_LONGEST_TREE = 200_000


def action_space(width: int, height: int) -> spaces.Dict:
    def scroll() -> spaces.Space[Any]:
        return spaces.Discrete(2 * _FURTHEST_SCROLL + 1, start=-_FURTHEST_SCROLL)

    return spaces.Dict(
        type=spaces.Discrete(len(actions.TYPES)),
        x=spaces.Discrete(width),
        y=spaces.Discrete(height),
        to_x=spaces.Discrete(width),
        to_y=spaces.Discrete(height),
        dx=scroll(),
        dy=scroll(),
        button=spaces.Discrete(len(get_args(actions.Button))),
        clicks=spaces.Discrete(3, start=1),
        text=Unicode(actions.LONGEST_TEXT),
        modifiers=spaces.MultiBinary(len(MODIFIERS)),
        seconds=spaces.Discrete(11),
    )


def observation_space(options: RunOptions) -> spaces.Dict:
    width, height = options.viewport
    parts: Fields = {"screenshot": spaces.Box(0, 255, (height, width, 3), np.uint8)}
    if options.accessibility:
        parts["accessibility"] = Unicode(_LONGEST_TREE)
    return spaces.Dict(parts)


class Seat:
    def __init__(self) -> None:
        #: None between episodes.
        self.rollout: Rollout | None = None
        self.seen = Observation()

    async def begin(self, rollout: Rollout) -> tuple[Fields, Fields]:
        """Raises if the rollout cannot start."""
        await self.leave()
        rollout.trace.agent = "gymnasium"
        try:
            if rollout.viewport != tuple(rollout.options.viewport):
                raise BadInput(f"{rollout.task.id} needs viewport={rollout.viewport}")
            self.seen = await rollout.observe()
            if failure := rollout.failure:
                raise failure if isinstance(failure, HubError) else Abort(describe(failure))
        except BaseException:
            await rollout.close()
            raise
        self.rollout = rollout
        return await self._observe(rollout)

    async def step(self, action: Any) -> Transition:
        rollout = self.rollout
        assert rollout is not None
        self.seen = seen = await rollout.step(action)
        observation, info = await self._observe(rollout)
        info["action_error"] = seen.action_error or ""
        info |= {"output": seen.output or ""} if rollout.stage.tools else {}
        if not seen.done:
            return observation, 0.0, False, False, info
        outcome, self.rollout = await rollout.finish(), None
        info |= {"status": outcome.status, "reason": outcome.reason or ""}
        if outcome.reward is None:
            return observation, math.nan, False, True, info
        return observation, outcome.reward, not rollout.out_of_steps, rollout.out_of_steps, info

    async def leave(self) -> None:
        if rollout := self.rollout:
            self.rollout = None
            await rollout.close()

    def pixels(self, viewport: tuple[int, int]) -> NDArray[np.uint8]:
        if not self.seen.screenshot:
            return np.zeros((viewport[1], viewport[0], 3), np.uint8)
        with Image.open(io.BytesIO(self.seen.screenshot)) as picture:
            return np.array(picture.convert("RGB"))

    async def _observe(self, rollout: Rollout) -> tuple[Fields, Fields]:
        seen = self.seen
        observation: Fields = {"screenshot": await asyncio.to_thread(self.pixels, rollout.viewport)}
        if rollout.options.accessibility:
            observation["accessibility"] = (seen.accessibility or "")[:_LONGEST_TREE]
        info = {"task": rollout.task.id, "instruction": rollout.instruction, "dialog": seen.dialog}
        return observation, info | {"tabs": list(seen.tabs), "tab": seen.tab}
