"""An engine's memory as it plays one rollout after another."""

from collections.abc import AsyncIterator
from itertools import islice

import psutil

from benchmarks.rollouts.workload import megabytes, random_actions
from hub.tasks import Engine

_ACTIONS = 3
_GROUP = 5


async def memory_over_time(
    engine: Engine, rollouts: int, every: int
) -> AsyncIterator[tuple[int, float, float]]:
    """After so many scored rollouts: the MB of this process, and with Chromium and the hub."""
    process, played = psutil.Process(), 0
    while played < rollouts:
        app = engine.task_ids[played // _GROUP % len(engine.task_ids)]
        for rollout in await engine.group(app, _GROUP):
            async with rollout:
                for action in islice(random_actions(str(played)), _ACTIONS):
                    await rollout.step(action)
                if (outcome := await rollout.finish()).status == "error":
                    raise RuntimeError(f"a rollout of {app} failed: {outcome.reason}")
            if (played := played + 1) % every == 0:
                yield played, process.memory_full_info().pss / 1e6, megabytes(process)
