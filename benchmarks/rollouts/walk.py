"""Whether the same random actions end in the same state, however busy the machine is."""

import asyncio
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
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


async def walk_three_ways(engine: Engine, actions: int, seed: int) -> dict[str, list[Walked]]:
    """For each app: on an idle machine, on a loaded one, and with pauses between steps."""

    async def walk_all(at_once: int, longest_pause: float) -> list[Walked]:
        turns = asyncio.Semaphore(at_once)

        async def walk(app: str) -> Walked:
            async with turns:
                return await _walk(engine, app, actions, seed, longest_pause)

        return await asyncio.gather(*map(walk, engine.task_ids))

    idle = await walk_all(2, 0)
    with _busy_cores():
        loaded = await walk_all(4, 0)
    paused = await walk_all(_PAUSED_AT_ONCE, _LONGEST_PAUSE)
    return {app: ways for app, *ways in zip(engine.task_ids, idle, loaded, paused, strict=True)}


def differences(ways: list[Walked]) -> list[str]:
    failures = {f"error: {way.end['error']}" for way in ways if "error" in way.end}
    return sorted(failures or {p for way in ways[1:] for p in items_diff(ways[0].end, way.end)})


async def _walk(engine: Engine, app: str, actions: int, seed: int, longest_pause: float) -> Walked:
    (rollout,) = await engine.group(app, clock=CLOCK, seed=seed)
    async with rollout:
        start = await rollout.comparable_state()
        aim = random.Random(f"aim {app} {seed}")
        for action in islice(random_actions(f"{app} {seed}"), actions):
            await asyncio.sleep(random.uniform(0, longest_pause))
            await rollout.step(await aimed(action, rollout, aim))
        await rollout.rest()
        if rollout.failure:
            return Walked({"error": str(rollout.failure)}, changed=False)
        end = await rollout.comparable_state()
        return Walked(json.loads(end), changed=end != start)


@contextmanager
def _busy_cores() -> Iterator[None]:
    """Two spinning processes for each core."""
    with ExitStack() as stack:
        for _ in range(2 * (os.cpu_count() or 1)):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(spinner.kill)
        yield
