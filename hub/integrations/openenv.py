"""The engine as an OpenEnv server. An episode lives on one WebSocket, at /ws."""

import asyncio
import base64
from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

from fastapi import FastAPI
from openenv.core import env_server
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from hub.errors import BadInput
from hub.settings import clock_start
from hub.status import Status
from hub.tasks.engine.dialects import find_dialect
from hub.tasks.engine.engine import Engine
from hub.tasks.engine.rollout import Rollout
from hub.tasks.engine.screen import Observation
from hub.tasks.model import Outcome

#: The split that has every task.
_ALL = "all"


class EpisodeRequest(BaseModel):
    """What `reset` takes."""

    model_config = ConfigDict(extra="forbid")

    #: Its id, or else its place in a split.
    task: str | None = None
    split: str = _ALL
    index: int | None = None
    seed: int | None = None
    clock: str | None = None
    dialect: str | None = None
    group: str = ""
    group_size: int = Field(1, ge=1, le=1024)
    episode_id: str | None = None


class HubAction(env_server.Action):  # type: ignore[misc]
    """One action's own fields, or a list as `actions`, or a model's `reply`."""

    model_config = ConfigDict(extra="allow")

    actions: Any = None
    reply: Any = None
    dialect: Any = None


class HubObservation(env_server.Observation):  # type: ignore[misc]
    instruction: str = ""
    #: In base64.
    screenshot: str = ""
    url: str = ""
    tabs: tuple[str, ...] = ()
    tab: int = 0
    dialog: str = ""
    output: str | None = None
    action_error: str | None = None
    #: Only after `reset`: the dialect's system prompt, and the task's own actions.
    prompt: str | None = None
    tools: dict[str, Any] = Field(default_factory=dict)
    #: Whether the limit on steps ended it.
    truncated: bool = False
    status: Status | None = None
    reason: str | None = None
    #: Why the episode ended with no reward. Some trainers read a null reward as 0.
    error: str | None = None


class TaskListing:
    """OpenEnv's Task API, by which a trainer learns which tasks there are."""

    _engine: Engine

    def list_splits(self) -> list[str]:
        return sorted({_ALL, *(task.split or _ALL for task in self._engine.tasks.values())})

    def list_tasks(self, split: str) -> list[dict[str, Any]]:
        return self.get_task_range(split)

    def num_tasks(self, split: str) -> int:
        return len(self._ids(split))

    def get_task(self, split: str, index: int) -> dict[str, Any]:
        return self._described(self._ids(split)[index])

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[dict[str, Any]]:
        return [self._described(id) for id in self._ids(split)[start:stop]]

    def _ids(self, split: str) -> list[str]:
        tasks = self._engine.tasks
        return [id for id in self._engine.task_ids if split in (_ALL, tasks[id].split)]

    def _described(self, id: str) -> dict[str, Any]:
        shown = ("id", "instruction", "apps", "difficulty", "split", "tags")
        return {name: getattr(self._engine.tasks[id], name) for name in shown}


class HubEnvironment(TaskListing, env_server.Environment):  # type: ignore[misc]
    """One socket's episodes. OpenEnv makes and closes it in a thread, and steps it in the loop."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, engine: Engine, in_loop: Callable[..., Any]) -> None:
        super().__init__()
        self._engine, self._in_loop = engine, in_loop
        self._rollout: Rollout | None = None
        self._dialect: str | None = None
        self._state = env_server.State()

    async def reset_async(self, **given: Any) -> HubObservation:
        asked = EpisodeRequest(**given)
        # What is wrong with the request raises, and what is wrong with the task is an `error`.
        task = self._task_named(asked)
        clock_start(asked.clock, self._engine.options.timezone)
        if bool(asked.group) != ("group_size" in given):
            raise BadInput("give both group and group_size, or neither")
        dialect = find_dialect(asked.dialect) if asked.dialect else None
        await self._release()
        self._dialect = asked.dialect
        self._state = env_server.State(episode_id=asked.episode_id or uuid4().hex, task=task)
        self._rollout = rollout = await self._engine.member(
            asked.group, task, asked.group_size, seed=asked.seed, clock=asked.clock
        )
        observation = await self._report(rollout, await rollout.observe())
        if not observation.done:
            observation.tools = tools = dict(rollout.stage.tools)
            observation.prompt = dialect.prompt(rollout.viewport, tools) if dialect else None
        return observation

    async def step_async(self, action: HubAction, **_: Any) -> HubObservation:
        if (rollout := self._rollout) is None:
            raise BadInput("no episode is under way: send `reset` on /ws first")
        if action.reply is None:
            seen = await rollout.step(action.actions or action.model_extra)
        elif dialect := action.dialect or self._dialect:
            seen = await rollout.step(action.reply, dialect=dialect)
        else:
            raise BadInput("a reply needs its dialect, here or in `reset`")
        self._state.step_count += 1
        return await self._report(rollout, seen)

    def reset(self, **given: Any) -> HubObservation:
        observation: HubObservation = self._in_loop(self.reset_async(**given)).result()
        return observation

    def step(self, action: HubAction, **_: Any) -> HubObservation:
        observation: HubObservation = self._in_loop(self.step_async(action)).result()
        return observation

    def close(self) -> None:
        if self._rollout:
            self._in_loop(self._release())

    @property
    def state(self) -> Any:
        """The apps' state is left out: a policy that could read it could cheat."""
        return self._state

    def _task_named(self, asked: EpisodeRequest) -> str:
        if asked.task is not None and asked.index is None:
            return self._engine.task(asked.task).id
        if asked.task is not None or asked.index is None:
            raise BadInput("give a `task` or an `index`: POST /cua-hub/tasks lists them")
        ids = self._ids(asked.split)
        if not 0 <= asked.index < len(ids):
            raise BadInput(f"there is no task {asked.index}: {asked.split!r} has {len(ids)} tasks")
        return ids[asked.index]

    async def _report(self, rollout: Rollout, seen: Observation) -> HubObservation:
        shown = ("url", "tabs", "tab", "dialog", "output", "action_error")
        observation = HubObservation(
            instruction=rollout.instruction,
            screenshot=base64.b64encode(seen.screenshot).decode(),
            **{name: getattr(seen, name) for name in shown},
        )
        if not seen.done:
            return observation
        observation.truncated = rollout.out_of_steps
        outcome = await rollout.finish()
        await self._release()
        return _ended(observation, outcome)

    async def _release(self) -> None:
        if rollout := self._rollout:
            self._rollout = None
            await rollout.close()


def _ended(observation: HubObservation, outcome: Outcome) -> HubObservation:
    observation.done, observation.reward = True, outcome.reward
    observation.status, observation.reason = outcome.status, outcome.reason
    observation.error = outcome.reason or outcome.status if outcome.reward is None else None
    return observation


def make_app(engine: Engine, sessions: int) -> ASGIApp:
    """Call it in the engine's event loop, and serve it there."""
    in_loop = partial(asyncio.run_coroutine_threadsafe, loop=asyncio.get_running_loop())
    factory = partial(HubEnvironment, engine, in_loop)
    app = FastAPI(title="cua-hub", docs_url=None, redoc_url=None)
    server = env_server.HTTPEnvServer(
        factory, HubAction, HubObservation, max_concurrent_envs=sessions, env_name="cua-hub"
    )
    server.register_routes(app)

    async def for_programs_only(scope: Scope, receive: Receive, send: Send) -> None:
        # Any web page may open a WebSocket to loopback, but its browser then sends an Origin.
        from_page = scope["type"] != "lifespan" and "origin" in Headers(scope=scope)
        refusal = PlainTextResponse("web pages may not use this server", 403)
        await (refusal if from_page else app)(scope, receive, send)

    return for_programs_only
