"""Sets up and finishes rollouts for `benchmarks.runner`, with whichever `hub` is on the path.

setups.py TASK ISOLATION COUNT: for each line of its input it plays a round, and prints its costs.
"""

import asyncio
import ctypes
import json
import os
import sys
import time

import psutil

from hub.tasks import Engine

_PR_SET_CHILD_SUBREAPER = 36


def _busy_seconds() -> float:
    """Of this process and all that it has started, whether they have ended or not."""
    time.sleep(0.2)
    own = psutil.Process()
    for child in own.children():
        if child.status() == psutil.STATUS_ZOMBIE:
            os.waitpid(child.pid, 0)
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(recursive=True)))


async def main(task: str, isolation: str, count: int) -> None:
    async with Engine(task, isolation=isolation, capacity=count) as engine:
        (id,) = engine.task_ids
        while sys.stdin.readline():
            start = _busy_seconds()
            rollouts = [(await engine.group(id, 1, browser=False))[0] for _ in range(count)]
            middle = _busy_seconds()
            for rollout in rollouts:
                async with rollout:
                    if (outcome := await rollout.finish()).reward != 0.5:
                        sys.exit(f"a rollout went wrong: {outcome}")
            spent = middle - start, _busy_seconds() - middle
            print(json.dumps([1000 * each / count for each in spent]), flush=True)


if __name__ == "__main__":
    # Bubblewrap can leave orphans, whose time would be lost.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0)
    asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3])))
