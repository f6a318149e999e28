"""Sets up and finishes rollouts for `benchmarks.runner`, with whichever `hub` is on the path.

setups.py TASK ISOLATION COUNT: for each line of its input it plays a round, and prints its costs.
"""

import asyncio
import json
import sys
import time

import psutil

from hub.tasks import Engine

#: Seconds for the kernel to take apart the last sandbox's network, which it does later.
_AFTERMATH = 0.2


def _busy_seconds() -> float:
    """Of the whole machine, since the kernel's own threads do some of a sandbox's work."""
    time.sleep(_AFTERMATH)
    times = psutil.cpu_times()
    return sum(getattr(times, name, 0) for name in ("user", "nice", "system", "irq", "softirq"))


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
    asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3])))
