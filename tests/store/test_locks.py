import asyncio

import pytest

from hub.store.locks import Locks

pytestmark = pytest.mark.anyio


async def test_one_holder_at_a_time_even_when_waiters_are_cancelled():
    locks, inside, finished = Locks(), set(), []

    async def hold(number):
        async with locks("key"):
            assert not inside
            inside.add(number)
            try:
                await asyncio.sleep(0)
            finally:
                inside.remove(number)
        finished.append(number)

    tasks = [asyncio.create_task(hold(number)) for number in range(30)]
    for task in tasks[1::3]:
        await asyncio.sleep(0)
        task.cancel()
    await asyncio.wait(tasks)
    assert [task.exception() for task in tasks if not task.cancelled()] == [None] * len(finished)
    assert finished == sorted(finished)
    assert len(finished) >= 20
    await hold(30)
