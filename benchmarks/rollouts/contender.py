"""One contender's process, run as a script by whichever Python has that contender installed.

It plays each seat's first episode to warm up, prints `ready`, waits for a line, plays the others,
and prints `done`. An episode is a setup, a first screenshot, clicks with theirs, and a reward.
"""

import asyncio
import json
import os
import subprocess
import sys
import uuid
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

Job = dict[str, Any]
Clicks = list[dict[str, Any]]


def in_turn(play: Callable[[slice], object]) -> None:
    """`play` is told which of each seat's episodes to play."""
    for episodes, word in ((slice(1), "ready"), (slice(1, None), "done")):
        play(episodes)
        print(word, flush=True)
        sys.stdin.readline()


def side_by_side(
    job: Job, loop: asyncio.Runner, play: Callable[[str, Clicks], Awaitable[None]]
) -> None:
    async def play_seat(episodes: list[tuple[str, Clicks]]) -> None:
        for app, clicks in episodes:
            await play(app, clicks)

    async def play_all(episodes: slice) -> None:
        await asyncio.gather(*(play_seat(seat[episodes]) for seat in job["seats"]))

    in_turn(lambda episodes: loop.run(play_all(episodes)))


def run_script(job: Job, app: str, name: str, sid: str) -> None:
    """A task's script, with no sandbox, for a contender that has no runner of its own."""
    source = Path(job["tasks"], app, name).read_text()
    source = source.replace(f"__CUA_GYM_{app.upper()}_URL__", f"{job['url']}/{app}")
    env = {"BENCHMARK_SID": sid, "PATH": job["programs"]}
    subprocess.run([sys.executable, "-c", source], env=env, check=True, stdout=subprocess.DEVNULL)


def viewport(job: Job) -> Any:
    return dict(zip(("width", "height"), job["viewport"], strict=True))


def engine(job: Job) -> None:
    from hub.tasks import Engine

    keywords = {"url": job["url"], "token": job["token"], "capacity": len(job["seats"])}
    shared = Engine(job["tasks"], **keywords | job["keywords"])

    async def play(app: str, clicks: Clicks) -> None:
        async with (await shared.group(app))[0] as rollout:
            await rollout.observe()
            for click in clicks:
                seen = await rollout.step(click)
                if seen.done or not seen.screenshot:
                    raise RuntimeError(f"{app}: {rollout.failure}: {seen}")
            if (outcome := await rollout.finish()).status != "scored":
                raise RuntimeError(f"{app}: {outcome}")

    with asyncio.Runner() as loop:
        loop.run(shared.__aenter__())
        try:
            side_by_side(job, loop, play)
        finally:
            loop.run(shared.close())


def playwright(job: Job) -> None:
    from playwright.async_api import async_playwright

    async def play(app: str, clicks: Clicks) -> None:
        sid = str(uuid.uuid4())
        await asyncio.to_thread(run_script, job, app, "initial_setup.py", sid)
        async with await browser.new_context(viewport=viewport(job)) as context:
            page = await context.new_page()
            await page.goto(f"{job['url']}/{app}/?sid={sid}")
            await page.screenshot()
            for click in clicks:
                await page.mouse.click(click["x"], click["y"])
                await page.screenshot()
        await asyncio.to_thread(run_script, job, app, "reward.py", sid)

    with asyncio.Runner() as loop:
        driver = loop.run(async_playwright().start())
        browser = loop.run(driver.chromium.launch(executable_path=f"{job['programs']}/chromium"))
        try:
            side_by_side(job, loop, play)
        finally:
            loop.run(browser.close())
            loop.run(driver.stop())


def browsergym(job: Job) -> None:
    from browsergym.core.action.highlevel import HighLevelActionSet
    from browsergym.core.env import BrowserEnv
    from browsergym.core.task import OpenEndedTask
    from playwright.sync_api import sync_playwright

    # Its chat window takes no options, so the shared Chromium goes where Playwright looks.
    os.environ["PLAYWRIGHT_BROWSERS_PATH"] = f"{job['programs']}/{os.getpid()}"
    with sync_playwright() as driver:
        program = Path(driver.chromium.executable_path)
    program.parent.mkdir(parents=True)
    program.symlink_to(f"{job['programs']}/chromium")
    mapping = HighLevelActionSet("coord").to_python_code
    env = BrowserEnv(OpenEndedTask, viewport=viewport(job), slow_mo=0, action_mapping=mapping)

    def play(episodes: slice) -> None:
        for app, clicks in job["seats"][0][episodes]:
            run_script(job, app, "initial_setup.py", sid := str(uuid.uuid4()))
            env.task_kwargs = {"start_url": f"{job['url']}/{app}/?sid={sid}"}
            env.reset()
            for click in clicks:
                env.step(f"mouse_click({click['x']}, {click['y']})")
            run_script(job, app, "reward.py", sid)

    try:
        in_turn(play)
    finally:
        env.close()


if __name__ == "__main__":
    contenders = {"engine": engine, "playwright": playwright, "browsergym": browsergym}
    contenders[sys.argv[1]](json.loads(sys.stdin.readline()))
