import asyncio

from hub.tasks.engine import shifts


def most_at_once(cores, work):
    """Of twenty that each do `work`, given the list of those that have begun."""
    begun, ended, counts = [], [], []

    async def one(places):
        async with places.take():
            begun.append(1)
            counts.append(len(begun) - len(ended))
            await work(begun)
            ended.append(1)

    async def twenty():
        places = shifts.Shifts(cores)
        await asyncio.wait_for(asyncio.gather(*(one(places) for _ in range(20))), 60)

    asyncio.run(twenty())
    return max(counts)


def test_a_few_compute_at_once_for_each_core(monkeypatch):
    monkeypatch.setattr(shifts, "_LONGEST_SECONDS", 60)
    assert [most_at_once(cores, lambda _: asyncio.sleep(0)) for cores in (0.2, 2, 4)] == [1, 5, 10]


def test_work_that_does_not_end_holds_up_nobody(monkeypatch):
    async def until_all_have_begun(begun):
        while len(begun) < 20:
            await asyncio.sleep(0.01)

    monkeypatch.setattr(shifts, "_LONGEST_SECONDS", 0.01)
    assert most_at_once(1, until_all_have_begun) == 20
