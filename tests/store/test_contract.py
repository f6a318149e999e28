"""What every store does: the files, one Redis server and a Redis cluster."""

import asyncio
import io
import json
import random
import time

import pytest

from hub.state.session import Session
from hub.store.base import MAX_EVENTS, Key, Outdated
from hub.store.log import FULL_EVERY
from tests.store.kit import KEY, opened, upload_bytes, version, write

pytestmark = pytest.mark.anyio

ODD_NAMES = [
    *("", "a.b", "ab", "AB", "a/b", "a%2Fb", "..", "{tag}", "}", "a:b", "a b\n", "*"),
    *("会话", "\ud83d", "é" * 200, "é" * 199 + "e"),
]


async def test_an_unknown_session_is_nothing_and_reading_it_creates_nothing(store):
    await store.check()
    assert await store.load(KEY) is None
    assert list(await store.history(KEY)) == []
    assert await store.uploads(KEY) == []
    assert await store.get_upload(KEY, "a.txt") is None
    assert not await store.busy_pages(KEY)
    await store.delete(KEY)
    assert await store.sessions("") == []


async def test_every_version_survives_reopening(where):
    written = [Session(stamp="no states yet", loads=1)]
    async with opened(**where) as store:
        await store.commit(KEY, None, written[0])
        for number in range(2 * FULL_EVERY + 3):
            fields = {"source": "page", "flags": ("stale_write",), "landings": ("/a",)}
            written.append(await write(store, KEY, number, **fields))
    async with opened(**where) as store:
        assert await store.load(KEY) == written[-1]
        written.append(await write(store, KEY, "after"))
        assert list(await store.history(KEY)) == written


async def test_a_cache_that_holds_nothing_changes_no_answer(where):
    async with opened(**where, cache_bytes=1) as store:
        written = [await write(store, KEY, number) for number in range(5)]
        assert list(await store.history(KEY)) == written


async def test_a_commit_on_any_version_but_the_newest_is_refused(store):
    first = await write(store, KEY, 1)
    second = await write(store, KEY, 2)
    for previous in (None, first):
        with pytest.raises(Outdated):
            await store.commit(KEY, previous, version(previous, "late"))
    assert list(await store.history(KEY)) == [first, second]
    await store.delete(KEY)
    with pytest.raises(Outdated):
        await store.commit(KEY, second, version(second, "late"))
    assert await store.load(KEY) is None


async def test_concurrent_writers_that_retry_lose_nothing(store):
    async def add(number):
        while True:
            previous = await store.load(KEY)
            numbers = json.loads(previous.current)["value"] if previous else []
            await asyncio.sleep(0)
            try:
                return await store.commit(KEY, previous, version(previous, [*numbers, number]))
            except Outdated:
                continue

    await asyncio.gather(*map(add, range(20)))
    assert sorted(json.loads((await store.load(KEY)).current)["value"]) == list(range(20))


async def test_history_is_capped_and_keeps_the_newest_versions(where):
    chance = random.Random(0)
    async with opened(**where, history_bytes=40_000) as store:
        written = [await write(store, KEY, chance.randbytes(1000).hex()) for _ in range(120)]
        kept = list(await store.history(KEY))
    assert 8 < len(kept) < 60
    assert kept == written[-len(kept) :]


async def test_a_state_larger_than_the_history_cap_is_kept(where):
    async with opened(**where, history_bytes=1000) as store:
        for seed in range(4):
            last = await write(store, KEY, random.Random(seed).randbytes(1_200_000).hex())
    async with opened(**where) as store:
        assert await store.load(KEY) == last


async def test_different_keys_never_share_a_session(store):
    keys = [Key(episode, "drive", sid) for episode in ("", "e1") for sid in ODD_NAMES]
    keys += [Key("", "a/b", "c"), Key("", "a", "b/c"), Key("E1", "drive", "ab")]
    written = {key: await write(store, key, number) for number, key in enumerate(keys)}
    assert {key: await store.load(key) for key in keys} == written
    for episode in ("", "e1", "E1"):
        listed = [listing.key for listing in await store.sessions(episode)]
        assert sorted(listed) == sorted(key for key in keys if key.episode == episode)


async def test_a_load_counts_as_a_use(where):
    async with opened(**where) as store:
        await write(store, KEY, 1)
        [written] = await store.sessions("")
    assert written.used == pytest.approx(time.time(), abs=60)
    await asyncio.sleep(0.03)
    async with opened(**where) as store:
        await store.load(KEY)
        [loaded] = await store.sessions("")
    assert loaded.used > written.used


async def test_a_deleted_session_starts_afresh(store):
    await write(store, KEY, "old")
    await store.put_upload(KEY, "a.txt", io.BytesIO(b"a"))
    await store.delete(KEY)
    assert await store.sessions("") == await store.uploads(KEY) == []
    fresh = await write(store, KEY, "new")
    assert list(await store.history(KEY)) == [fresh]


async def test_deleting_an_episode_removes_all_of_it_and_nothing_else(store):
    for episode in ("", "gone", "kept"):
        await write(store, Key(episode, "drive", "s"), episode)
        await store.put_upload(Key(episode, "mail", "only uploads"), "a", io.BytesIO(b"a"))
        await store.add_event(episode, b"{}")
    await store.delete_episode("gone")
    with pytest.raises(ValueError, match="not an episode"):
        await store.delete_episode("")
    for episode, count in (("", 1), ("gone", 0), ("kept", 1)):
        assert bool(await store.load(Key(episode, "drive", "s"))) == count
        assert len(await store.sessions(episode)) == count
        assert len(await store.uploads(Key(episode, "mail", "only uploads"))) == count
        assert len(await store.events(episode)) == count


async def test_uploads_keep_their_names_and_bytes(store):
    files = {name: name.encode(errors="replace") for name in ODD_NAMES}
    files["large.bin"] = random.Random(0).randbytes(2_500_000)
    await store.put_upload(KEY, "large.bin", io.BytesIO(b"to be replaced"))
    for name, content in files.items():
        await store.put_upload(KEY, name, io.BytesIO(content))
    assert {name: await upload_bytes(store, KEY, name) for name in files} == files
    listed = await store.uploads(KEY)
    assert [upload[:2] for upload in listed] == sorted((n, len(c)) for n, c in files.items())
    assert listed[0].time == pytest.approx(time.time(), abs=60)


async def test_shared_uploads_outlive_their_source_and_change_apart_from_it(store):
    source, fork = Key("parent", "drive", "s"), Key("fork", "drive", "s")
    names = ["a.txt", "é" * 200]
    for name in names:
        await store.put_upload(source, name, io.BytesIO(b"first"))
    await store.share_uploads(source, fork)
    await store.put_upload(source, "a.txt", io.BytesIO(b"second"))
    await store.delete_episode("parent")
    assert [upload.name for upload in await store.uploads(fork)] == names
    assert [await upload_bytes(store, fork, name) for name in names] == [b"first", b"first"]


async def test_notes_are_kept_by_kind_and_name(store):
    notes = {name: b"%d" % number for number, name in enumerate(ODD_NAMES)} | {"empty": b""}
    for name, value in notes.items():
        await store.put_note("token", name, b"replaced")
        await store.put_note("token", name, value)
        await store.put_note("token", name, b"ignored", replace=False)
    assert await store.notes("token") == notes
    assert await store.get_note("token", "empty") == b""
    assert await store.get_note("episode", "ab") is None
    assert await store.notes("episode") == {}


async def test_of_several_takers_one_gets_the_note(store):
    await store.put_note("token", "t", b"value", replace=False)
    taken = await asyncio.gather(*(store.take_note("token", "t") for _ in range(8)))
    assert [value for value in taken if value is not None] == [b"value"]
    assert await store.get_note("token", "t") is None


async def test_the_newest_events_are_kept_in_order(store):
    events = [b'{"n":%d}' % number for number in range(MAX_EVENTS + 5)]
    for event in events:
        await store.add_event("e1", event)
    assert await store.events("e1") == events[5:]


@pytest.mark.parametrize(
    ("signals", "busy"),
    [
        ([("a", 1, True)], True),
        ([("a", 1, True), ("a", 1, False)], False),
        ([("a", 1, False), ("a", 1, True)], False),
        ([("a", 2, True), ("a", 1, False)], True),
        ([("a", 9, False), ("a", 10, True)], True),
        ([("a", 1, True), ("b", 5, False)], True),
    ],
)
async def test_each_pages_latest_signal_decides_whether_it_is_busy(store, signals, busy):
    for page, turn, is_busy in signals:
        await store.mark_page(KEY, page, turn, busy=is_busy, lease=60)
    assert bool(await store.busy_pages(KEY)) is busy
    assert not await store.busy_pages(KEY._replace(sid="another"))


async def test_a_busy_mark_with_an_epoch_lasts_until_it_is_replaced_or_deleted(store):
    for page in ("(a)", "b"):
        await store.mark_page(KEY, page, 1_800_000_000_000, busy=True, lease=0.02, epoch="e")
    await store.mark_page(KEY, "b", 1_800_000_000_000, busy=False, lease=0.02)
    await asyncio.sleep(0.05)
    await store.mark_page(KEY._replace(sid="another"), "c", 1, busy=True, lease=60)
    assert await store.busy_pages(KEY._replace(sid="another")) == [("c", "", False)]
    assert await store.busy_pages(KEY) == [("(a)", "e", True)]
    await store.delete(KEY)
    assert await store.busy_pages(KEY) == []


async def test_a_mark_with_no_epoch_ends_with_its_lease(store):
    await store.mark_page(KEY, "quiet", 1, busy=False, lease=60)
    await store.mark_page(KEY, "vanished", 1, busy=True, lease=0.02)
    await asyncio.sleep(0.05)
    assert not await store.busy_pages(KEY)
