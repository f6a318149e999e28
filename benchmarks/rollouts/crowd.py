"""Whether rollouts that are all open at once, and step together, end as each does alone."""

import asyncio
from typing import Any, NamedTuple

import psutil

from benchmarks.rollouts.workload import aimed_clicks, megabytes
from hub.tasks import Engine
from hub.tasks.engine.rollout import Rollout

#: How many trails of clicks each app has.
_TRAILS = 3


class Crowd(NamedTuple):
    #: How many had the reward and the end state that their clicks have alone.
    as_alone: int
    #: How many different rewards there were.
    rewards: int
    megabytes: float


async def play_in_a_crowd(engine: Engine, count: int, clicks: int) -> Crowd:
    alone: list[tuple[str, list[dict[str, Any]], tuple[str, float | None]]] = []
    for app in engine.task_ids:
        for number, rollout in enumerate(await engine.group(app, _TRAILS)):
            trail = await aimed_clicks(rollout, f"{app} {number}", clicks)
            alone.append((app, trail, await _end(rollout)))
    apps, trails, wanted = zip(*(alone[n % len(alone)] for n in range(count)), strict=True)

    groups = {app: await engine.group(app, apps.count(app)) for app in set(apps)}
    crowd = [groups[app].pop() for app in apps]
    await asyncio.gather(*(rollout.observe() for rollout in crowd))
    for actions in zip(*trails, strict=True):
        await asyncio.gather(*map(Rollout.step, crowd, actions))
    size = megabytes(psutil.Process())
    ends = await asyncio.gather(*map(_end, crowd))
    as_alone = sum(end == own and end[1] is not None for end, own in zip(ends, wanted, strict=True))
    return Crowd(as_alone, len({reward for _, reward in ends}), size)


async def _end(rollout: Rollout) -> tuple[str, float | None]:
    await rollout.rest()
    state = "" if rollout.failure else await rollout.comparable_state()
    outcome = await rollout.finish()
    if outcome.reward is None:
        print(f"{rollout.task.id}: {outcome.reason}")
    return state, outcome.reward
