"""A training loop that needs no GPU: python train.py TASKS STEPS. Run it again to go on.

Its policy is a table of where to click. For a model, see `Conversation` in docs/models.md.
"""

import asyncio
import json
import math
import random
import sys
from pathlib import Path
from statistics import fmean

from hub.tasks import Engine

CHECKPOINT, TASKS_A_STEP, GROUP, GRID, RATE = Path("policy.json"), 2, 8, 4, 2.0


async def play(rollout, logits):
    """Returns the cells of the grid that it clicked, and its outcome."""
    chance, cells = random.Random(f"{rollout.task.id} {rollout.number}"), []
    async with rollout:
        while not rollout.done:
            cells += chance.choices(range(GRID**2), [math.exp(n - max(logits)) for n in logits])
            (row, column), (width, height) = divmod(cells[-1], GRID), rollout.viewport
            x, y = int((column + 0.5) * width / GRID), int((row + 0.5) * height / GRID)
            await rollout.step({"type": "click", "x": x, "y": y})
        return cells, await rollout.finish()


async def learn(engine, task, policy):
    logits = policy["logits"].setdefault(task, [0.0] * GRID**2)
    group = await engine.group(task, GROUP, tags={"step": policy["step"]}, wait=False)
    played = await asyncio.gather(*(play(rollout, logits) for rollout in group))
    # An error has no reward, and must not count as a 0.
    scored = [(cells, outcome.reward) for cells, outcome in played if outcome.reward is not None]
    for cells, reward in scored:
        advantage = reward - fmean(each for _, each in scored)
        for cell in cells:
            logits[cell] += RATE * advantage / len(cells)


async def train(path, steps):
    policy = (
        json.loads(CHECKPOINT.read_text()) if CHECKPOINT.exists() else {"step": 0, "logits": {}}
    )
    async with Engine(path, out="results.jsonl", resume=True, max_steps=3) as engine:
        while policy["step"] < steps:
            tasks = set(engine.sample(TASKS_A_STEP))
            await asyncio.gather(*(learn(engine, task, policy) for task in tasks))
            policy["step"] += 1
            CHECKPOINT.with_suffix(".new").write_text(json.dumps(policy))
            CHECKPOINT.with_suffix(".new").replace(CHECKPOINT)
            print(f"Step {policy['step']}: {len(engine.rows)} rollouts so far")
    print(f"Open results.traces/index.html, or run: cua-hub tasks report {path} results.jsonl")


if __name__ == "__main__":
    asyncio.run(train(sys.argv[1], int(sys.argv[2])))
