"""Whether the same random actions end in the same state, however busy the machine is."""

import asyncio
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice

from benchmarks.rollouts.workload import CLOCK, aimed, random_actions
from hub.state.diff import items_diff
from hub.tasks import Engine

_LONGEST_PAUSE = 1.5
#: Walks that only pause can share the machine.
_PAUSED_AT_ONCE = 8


@dataclass(frozen=True)
class Walked:
    #: The end state, or why there is none.
    end: dict[str, object]
    #: Whether the actions changed the state at all.
    changed: bool
    first_picture: bytes = b""


async def walk_three_ways(
    fresh: Engine, warm: Engine, actions: int, seed: int
) -> dict[str, list[Walked]]:
    """For each app: idle on a fresh page, then on warm ones under load and with pauses."""

    async def walk_all(
        engine: Engine, apps: Sequence[str], at_once: int, longest_pause: float = 0
    ) -> dict[str, Walked]:
        turns = asyncio.Semaphore(at_once)

        async def walk(app: str) -> tuple[str, Walked]:
            async with turns:
                return app, await _walk(engine, app, actions, seed, longest_pause)

        return dict(await asyncio.gather(*map(walk, apps)))

    apps = fresh.task_ids
    idle = await walk_all(fresh, apps, 2)
    with _busy_cores():
        loaded = await walk_all(warm, apps, 4)
    # The first walks of a round find no warm page, so this one starts at the other end.
    paused = await walk_all(warm, apps[::-1], _PAUSED_AT_ONCE, _LONGEST_PAUSE)
    return {app: [idle[app], loaded[app], paused[app]] for app in apps}


def differences(ways: list[Walked]) -> list[str]:
    failures = {f"error: {way.end['error']}" for way in ways if "error" in way.end}
    paths = {path for way in ways[1:] for path in items_diff(ways[0].end, way.end)}
    if len({way.first_picture for way in ways}) > 1:
        paths.add("the first screenshot")
    return sorted(failures or paths)


async def _walk(engine: Engine, app: str, actions: int, seed: int, longest_pause: float) -> Walked:
    (rollout,) = await engine.group(app, clock=CLOCK, seed=seed)
    async with rollout:
        start, first = await rollout.comparable_state(), await rollout.observe()
        aim = random.Random(f"aim {app} {seed}")
        for action in islice(random_actions(f"{app} {seed}"), actions):
            await asyncio.sleep(random.uniform(0, longest_pause))
            await rollout.step(await aimed(action, rollout, aim))
        await rollout.rest()
        if rollout.failure:
            return Walked({"error": str(rollout.failure)}, changed=False)
        end = await rollout.comparable_state()
        return Walked(json.loads(end), end != start, first.screenshot)


@contextmanager
def _busy_cores() -> Iterator[None]:
    """Two spinning processes for each core."""
    with ExitStack() as stack:
        for _ in range(2 * (os.cpu_count() or 1)):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(spinner.kill)
        yield
