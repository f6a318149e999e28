"""Whatever is closed, cancelled or asked for twice, a turn and a setup are held once, and freed."""

import asyncio
import gc
import tracemalloc

import pytest

from hub.errors import Abort, BadInput
from hub.tasks import Engine
from hub.tasks.engine import engine as engine_module
from tests.engine.kit import click, desk_task
from tests.tasks.kit import wait_until


@pytest.fixture
def episodes(admin):
    """How many more the hub has than when the test began."""
    before = admin.get("/_hub/episodes").json()["total"]
    return lambda: admin.get("/_hub/episodes").json()["total"] - before


def test_closing_a_rollout_that_waits_keeps_its_turn_for_the_next(new_engine):
    blocking = new_engine(capacity=1)

    async def main():
        first, waiting, last = await blocking.engine.group("desk", 3)
        await first.start()
        looking = asyncio.create_task(waiting.observe())
        await asyncio.sleep(0.05)
        await waiting.close()
        await first.close()
        assert (await looking).done
        await last.step(click(0))
        return await last.finish()

    assert blocking.run(asyncio.wait_for(main(), 120)).reward == 1


def test_calls_at_once_on_a_rollout_that_waits_fork_it_once(new_engine, episodes):
    blocking = new_engine(capacity=2)

    async def main():
        *others, waiting = await blocking.engine.group("desk", 3)
        await asyncio.gather(*(each.start() for each in others))
        calls = asyncio.gather(waiting.observe(), waiting.state())
        await asyncio.sleep(0.05)
        await asyncio.gather(*(each.close() for each in others))
        seen, state = await calls
        assert (bool(seen.screenshot), list(state)) == (True, ["desk"])
        assert episodes() == 2
        first, second = await asyncio.gather(waiting.finish(), waiting.finish())
        assert first is second

    blocking.run(main())
    assert episodes() == 0


@pytest.mark.parametrize(("size", "together"), [(1, False), (4, True)])
def test_a_member_that_is_cancelled_in_its_setup_frees_it(
    new_engine, tmp_path, episodes, size, together
):
    blocking = new_engine(desk_task(tmp_path, setup="time.sleep(1)"))

    async def play():
        async with await blocking.engine.member("a", "desk", size, together=together):
            pytest.fail("the setup ended too soon")

    async def main():
        playing = asyncio.create_task(play())
        await asyncio.to_thread(wait_until, episodes)
        playing.cancel()
        await asyncio.wait([playing])

    blocking.run(main())
    wait_until(lambda: not episodes())


def test_only_so_many_groups_wait_for_their_members(new_engine, episodes, monkeypatch):
    monkeypatch.setattr(engine_module, "MOST_IDLE_GROUPS", 1)
    blocking = new_engine()

    async def group_of(name):
        rollout = await blocking.engine.member(name, "desk", 3)
        await rollout.start()
        await rollout.close()
        return rollout.group

    async def main():
        first = await group_of("a")
        assert await group_of("a") is first
        await group_of("b")
        assert episodes() == 1
        assert await group_of("a") is not first

    blocking.run(main())


def test_an_engine_needs_no_entering_and_does_not_start_again(tasks, keywords):
    async def main():
        engine = Engine(tasks, **keywords)
        (rollout,) = await engine.group("desk")
        with pytest.raises(BadInput, match="has not started"):
            rollout.urls  # noqa: B018
        assert (await rollout.finish()).reward == 0
        await engine.close()
        with pytest.raises(Abort, match="stopped"):
            await engine.group("desk")

    asyncio.run(main())


def test_asking_for_unlisted_tasks_keeps_no_memory():
    engine = Engine("builtin:latent")

    def held_after(seeds):
        for seed in seeds:
            assert engine.task(f"train/{seed}/drag_egocentric").problem is None
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = held_after([70_000])
        assert held_after(range(70_001, 70_011)) - before < 92_000
    finally:
        tracemalloc.stop()
        asyncio.run(engine.close())
