"""One contender's process, run as a script by whichever Python has that contender installed.

It plays one episode in each seat to warm up, prints `ready`, waits for a line, plays the timed
episodes, and prints `done`. An episode is a reset and random clicks, each with its screenshot.
"""

import asyncio
import json
import os
import random
import sys
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Job = dict[str, Any]


def clicks(job: Job, seat: int, episode: int) -> Iterator[dict[str, Any]]:
    chance, (width, height) = random.Random(f"{seat} {episode}"), job["viewport"]
    for _ in range(job["clicks"]):
        yield {"type": "click", "x": chance.randrange(width), "y": chance.randrange(height)}


def in_turn(job: Job, play: Callable[[int], object]) -> None:
    play(0)
    print("ready", flush=True)
    sys.stdin.readline()
    for episode in range(job["episodes"]):
        play(episode + 1)
    print("done", flush=True)
    sys.stdin.readline()


def engine(job: Job) -> None:
    from hub.tasks import Engine
    from hub.tasks.engine.rollout import Rollout

    with asyncio.Runner() as loop:
        seats, keywords = job["seats"], {"url": job["url"], "token": job["token"]}
        shared = Engine(job["tasks"], capacity=len(seats), **keywords | job["keywords"])
        loop.run(shared.__aenter__())
        open_now: dict[str, Rollout] = {}

        async def play(seat: str, episodes: range) -> None:
            group = await shared.group(seats[seat], len(episodes))
            for episode, rollout in zip(episodes, group, strict=True):
                # As with the others, an episode lasts until the next reset.
                if seat in open_now:
                    await open_now[seat].close()
                open_now[seat] = rollout
                await rollout.observe()
                for click in clicks(job, int(seat), episode):
                    seen = await rollout.step(click)
                    if seen.done or not seen.screenshot:
                        raise RuntimeError(f"{rollout.failure}: {seen}")

        async def play_all(episode: int) -> None:
            episodes = range(1, job["episodes"] + 1) if episode else range(1)
            await asyncio.gather(*(play(seat, episodes) for seat in seats))

        try:
            in_turn(job | {"episodes": 1}, lambda episode: loop.run(play_all(episode)))
        finally:
            loop.run(shared.close())


def browsergym(job: Job) -> None:
    from browsergym.core.action.highlevel import HighLevelActionSet
    from browsergym.core.env import BrowserEnv
    from browsergym.core.task import OpenEndedTask
    from playwright.sync_api import sync_playwright

    ((seat, app),) = job["seats"].items()
    # Its chat window takes no options, so the shared Chromium goes where Playwright looks.
    os.environ["PLAYWRIGHT_BROWSERS_PATH"] = f"{job['chromium']}-{seat}"
    with sync_playwright() as playwright:
        program = Path(playwright.chromium.executable_path)
    program.parent.mkdir(parents=True)
    program.symlink_to(job["chromium"])
    env = BrowserEnv(
        OpenEndedTask,
        viewport=dict(zip(("width", "height"), job["viewport"], strict=True)),
        slow_mo=0,
        action_mapping=HighLevelActionSet("coord").to_python_code,
    )

    def play(episode: int) -> None:
        env.task_kwargs = {"start_url": f"{job['url']}/{app}/?sid={uuid.uuid4()}"}
        env.reset()
        for click in clicks(job, int(seat), episode):
            env.step(f"mouse_click({click['x']}, {click['y']})")

    try:
        in_turn(job, play)
    finally:
        env.close()


if __name__ == "__main__":
    {"engine": engine, "browsergym": browsergym}[sys.argv[1]](json.loads(sys.stdin.readline()))
