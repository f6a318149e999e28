"""Gymnasium environments whose episodes are rollouts of tasks; docs/engine.md describes them."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv, utils

from hub.errors import BadInput
from hub.tasks.engine.blocking import BlockingEngine
from hub.tasks.engine.engine import Engine, Location
from hub.tasks.engine.rollout import Rollout
from hub.tasks.formats.task import Task
from hub.tasks.gym.drawing import begin_drawn
from hub.tasks.gym.seat import (
    Fields,
    Seat,
    Transition,
    action_space,
    observation_space,
)

_RESET_NEEDED = "call reset() first, and again after the last step"


class _OnEngine:
    """What the environments share. Nothing is started until the first `reset`."""

    def _load(self, path: Location, render_mode: str | None, keywords: Fields) -> None:
        if render_mode not in (None, "rgb_array"):
            raise BadInput(f"the render mode is {render_mode!r}: use rgb_array")
        self.render_mode = render_mode
        self._engine = engine = Engine(path, **keywords)
        self._blocking = BlockingEngine(engine)
        # A space has one size: that of the keyword, or else the one that all the tasks want.
        sizes = {engine.tasks[id].viewport or engine.options.viewport for id in engine.task_ids}
        is_open = len(sizes) == 1 and not engine.options.viewport_is_given
        size = sizes.pop() if is_open else engine.options.viewport
        engine.options = replace(engine.options, viewport=size, viewport_is_given=True)
        #: The tasks that `reset` draws from.
        self.task_ids = engine.task_ids
        if not self.task_ids:
            self._blocking.close()
            raise BadInput(f"no task at {path} can run: `cua-hub tasks list` says why")
        # With this and the random seed of `reset`, the same actions give the same episode.
        self._now = datetime.now(UTC).isoformat(timespec="seconds")

    async def _group(self, task: Task, count: int, chance: np.random.Generator) -> list[Rollout]:
        options = self._engine.options
        if options.time == "real":
            return await self._engine.group(task, count)
        seed = int(chance.integers(2**31)) if options.seed is None else options.seed
        return await self._engine.group(
            task, count, clock=options.clock or task.clock or self._now, seed=seed
        )


class TaskEnv(gymnasium.Env[Fields, Any], _OnEngine):
    """`CuaHubTask-v1`. `reset` draws a task, and the reward comes with the last step.

    The keywords are those of `Engine`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, path: Location, *, render_mode: str | None = None, **keywords: Any) -> None:
        self._load(path, render_mode, keywords)
        self.action_space = action_space(*self._engine.options.viewport)
        self.observation_space = observation_space(self._engine.options)
        self._seat = Seat()

    def reset(
        self, *, seed: int | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        """`options={"task": id}` names the task. One that is drawn and fails is drawn again."""
        super().reset(seed=seed)
        name = (options or {}).get("task")
        return self._blocking.run(begin_drawn(self._engine, self.np_random, name, self._begin))

    def step(self, action: Any) -> Transition:
        if self._seat.rollout is None:
            raise gymnasium.error.ResetNeeded(_RESET_NEEDED)
        return self._blocking.run(self._seat.step(action))

    def render(self) -> Any:
        shows = self.render_mode and self._seat.seen.screenshot
        return self._seat.pixels(self._engine.options.viewport) if shows else None

    def close(self) -> None:
        self._blocking.close()

    async def _begin(self, task: Task) -> tuple[Fields, Fields]:
        await self._seat.leave()
        return await self._seat.begin((await self._group(task, 1, self.np_random))[0])


class TaskVectorEnv(VectorEnv[Fields, Any, Any], _OnEngine):
    """The vector form of `CuaHubTask-v1`. Its environments share one engine, and step at once."""

    metadata = TaskEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, path: Location, *, num_envs: int = 1, render_mode: str | None = None, **keywords: Any
    ) -> None:
        self._load(path, render_mode, keywords | {"capacity": num_envs})
        self.num_envs = num_envs
        self.single_action_space = action_space(*self._engine.options.viewport)
        self.single_observation_space = observation_space(self._engine.options)
        self.action_space = utils.batch_space(self.single_action_space, num_envs)
        self.observation_space = utils.batch_space(self.single_observation_space, num_envs)
        self._seats: list[Seat] = []

    def reset(
        self, *, seed: int | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        """With `options={"task": id}` all are one group of that task, until each of them ends."""
        super().reset(seed=seed)
        return self._batched(
            *zip(*self._blocking.run(self._reset((options or {}).get("task"))), strict=True)
        )

    def step(self, actions: Any) -> tuple[Fields, Any, Any, Any, Fields]:
        """A batch from the action space, or a list with what `Rollout.step` takes for each."""
        if not self._seats:
            raise gymnasium.error.ResetNeeded("call reset() first")
        listed = (
            actions
            if isinstance(actions, list | tuple)
            else list(utils.iterate(self.action_space, actions))
        )
        if len(listed) != self.num_envs:
            raise BadInput(f"there are {self.num_envs} environments, and {len(listed)} actions")
        observations, *figures, infos = zip(*self._blocking.run(self._step(listed)), strict=True)
        observation, info = self._batched(observations, infos)
        rewards, terminated, truncated = map(np.array, figures)
        return observation, rewards, terminated, truncated, info

    def render(self) -> Any:
        viewport = self._engine.options.viewport
        return tuple(seat.pixels(viewport) for seat in self._seats) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self._blocking.close()

    async def _reset(self, name: str | None) -> list[tuple[Fields, Fields]]:
        await asyncio.gather(*(seat.leave() for seat in self._seats))
        self._seats = [Seat() for _ in range(self.num_envs)]
        if name is None:
            return await asyncio.gather(*map(self._begin, self._seats, self._chances()))
        group = await self._group(self._engine.task(name), self.num_envs, self.np_random)
        return await asyncio.gather(*map(Seat.begin, self._seats, group))

    async def _step(self, actions: Any) -> list[Transition]:
        async def step(seat: Seat, action: Any, chance: np.random.Generator) -> Transition:
            if seat.rollout:
                return await seat.step(action)
            observation, info = await self._begin(seat, chance)
            return observation, 0.0, False, False, info

        return await asyncio.gather(*map(step, self._seats, actions, self._chances()))

    def _chances(self) -> list[np.random.Generator]:
        """One for each, so that what is drawn does not depend on which of them is quicker."""
        return self.np_random.spawn(self.num_envs)

    async def _begin(self, seat: Seat, chance: np.random.Generator) -> tuple[Fields, Fields]:
        async def begin(task: Task) -> tuple[Fields, Fields]:
            return await seat.begin((await self._group(task, 1, chance))[0])

        return await begin_drawn(self._engine, chance, None, begin)

    def _batched(self, observations: Any, infos: Any) -> tuple[Fields, Fields]:
        space, merged = self.single_observation_space, dict[str, Any]()
        for place, info in enumerate(infos):
            merged = self._add_info(merged, info, place)
        empty: Any = utils.create_empty_array(space, self.num_envs)
        return utils.concatenate(space, observations, empty), merged  # type: ignore[return-value]


gymnasium.register(
    "CuaHubTask-v1",
    entry_point="hub.tasks.env:TaskEnv",
    vector_entry_point="hub.tasks.env:TaskVectorEnv",
)
