"""Players that drive a Playwright page: the user's agent, and a person."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import closing, suppress

from playwright.sync_api import Error, Page, Playwright

from hub.agents.human import wait_for_person
from hub.agents.threads import PlaywrightThreads
from hub.browser.playwright.driving import Driver
from hub.errors import Abort, describe
from hub.tasks.engine.playing.answers import take_answer
from hub.tasks.engine.playing.driven import Driven
from hub.tasks.engine.playing.failures import Raised, agents_turn
from hub.tasks.engine.rollout import Rollout

#: Seconds for an agent that was stopped to come out of its call. A busy one is left behind.
_PATIENCE = 2


class _Stopped(BaseException):
    """Not an Exception, which an agent's own loop is likely to catch and go on."""


async def drive(
    threads: PlaywrightThreads, agent: Callable[[str, Page], object], rollout: Rollout
) -> None:
    loop, connected, stopped = asyncio.get_running_loop(), asyncio.Event(), threading.Event()
    answer: object = None

    def work(playwright: Playwright) -> None:
        nonlocal answer

        def listen(call: str, page: Page | None, error: str | None) -> None:
            if stopped.is_set():
                loop.call_soon_threadsafe(rollout.trace.add, call, None, error)
                raise _Stopped
            driver.note(call, page, error)

        with closing(Driver(playwright, **driven.keywords)) as driver, suppress(_Stopped):
            loop.call_soon_threadsafe(connected.set)
            try:
                with driver.recorded(listen):
                    answer = agent(rollout.instruction, driver.page)
            except Abort:
                raise
            except (Exception, SystemExit) as error:
                raise Raised(describe(error), by_page=isinstance(error, Error)) from error

    def on_end(ended: asyncio.Future[None]) -> None:
        # Or asyncio would report the exception of an agent that was left behind.
        ended.exception()
        connected.set()

    async with Driven.of(rollout, trusted=True) as driven:
        ended = asyncio.wrap_future(threads.submit(work))
        ended.add_done_callback(on_end)
        await connected.wait()
        if ended.done() and not isinstance(ended.exception(), Raised):
            return ended.result()
        async with agents_turn(rollout):
            try:
                await asyncio.shield(ended)
                take_answer(rollout, answer)
            except asyncio.CancelledError:
                # Closing the relay fails the call that it is in, and all its later ones.
                stopped.set()
                await driven.close()
                await asyncio.wait([ended], timeout=_PATIENCE)
                raise


async def ask_person(threads: PlaywrightThreads, rollout: Rollout) -> None:
    def work(playwright: Playwright) -> None:
        with closing(Driver(playwright, **driven.keywords)) as driver:
            wait_for_person(driver, f"{rollout.task.id}: {rollout.instruction}")

    async with Driven.of(rollout, trusted=True) as driven:
        await asyncio.wrap_future(threads.submit(work))
