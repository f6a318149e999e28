"""What only the Redis store does: serve several hubs, and cope with a Redis that fails."""

import asyncio
import io
import json
import signal
from pathlib import Path

import pytest

from hub.errors import BadInput, Damaged, DiskFull, Unavailable
from hub.store import redis_link
from hub.store.base import Key, Outdated
from hub.store.log import FULL_EVERY
from tests.store.kit import KEY, opened, upload_bytes, version, write
from tests.store.redis_server import RedisServer

pytestmark = pytest.mark.anyio

DURABLE = ("--appendonly", "yes", "--appendfsync", "always")


@pytest.fixture
async def pair(empty_redis):
    async with opened(store=empty_redis.url) as one, opened(store=empty_redis.url) as other:
        yield one, other


async def test_no_hub_loads_a_stale_version_however_far_behind_it_is(pair):
    one, other = pair
    for run in (1, 1, 3, FULL_EVERY - 6, 1, 1, FULL_EVERY + 1):
        for number in range(run):
            newest = await write(one, KEY, f"{run} {number}")
        assert await other.load(KEY) == newest
        one, other = other, one
    await one.delete(KEY)
    assert await other.load(KEY) is None
    fresh = await write(one, KEY, "again")
    assert await other.load(KEY) == fresh


async def test_a_commit_on_a_cached_version_that_another_hub_replaced_is_refused(pair):
    one, other = pair
    first = await write(one, KEY, 1)
    second = await write(other, KEY, 2)
    with pytest.raises(Outdated):
        await one.commit(KEY, first, version(first, "late"))
    assert await one.load(KEY) == second


async def test_shared_bytes_are_stored_once_and_go_with_their_last_holder(pair, empty_redis):
    store, client = pair[0], empty_redis.client
    keys = [Key(f"e{number}", "drive", "s") for number in range(3)]
    await write(store, keys[0], 1)
    for content in (b"replaced", b"kept"):
        await store.put_upload(keys[0], "a", io.BytesIO(content))
    for fork in (*keys[1:], keys[1]):
        await store.share_uploads(keys[0], fork)
    for key in keys:
        assert [client.ttl(blob) for blob in client.keys("cua-hub:blob:*")] == [-1]
        await store.delete_episode(key.episode)
    assert [name for name in client.scan_iter() if client.ttl(name) == -1] == [b"cua-hub:format"]


async def test_sessions_spread_over_the_nodes_of_a_cluster(cluster):
    async with opened(store=cluster[0].url) as store:
        for number in range(20):
            await write(store, Key("", "spread", str(number)), number)
    assert all(node.client.keys("*:log:spread/*") for node in cluster)


async def test_a_durable_redis_is_unavailable_while_down_and_then_has_everything(tmp_path):
    with RedisServer(tmp_path, *DURABLE) as server:
        async with opened(store=server.url, fsync=True) as store:
            written = await write(store, KEY, 1)
            server.kill()
            for call in (store.check(), store.load(KEY), write(store, KEY, 2)):
                with pytest.raises(Unavailable, match="Redis is unavailable"):
                    await call
            await asyncio.to_thread(server.start)
            assert await store.load(KEY) == written


@pytest.mark.parametrize("snapshot", [False, True], ids=["empty", "from an old snapshot"])
async def test_a_redis_that_restarts_without_a_write_is_an_error_on_every_hub(tmp_path, snapshot):
    with RedisServer(tmp_path) as server:
        async with opened(store=server.url) as witness, opened(store=server.url) as other:
            await write(witness, KEY, 1)
            if snapshot:
                server.client.save()
            await write(witness, KEY, 2)
            server.kill()
            await asyncio.to_thread(server.start)
            for store in (witness, other):
                with pytest.raises(Damaged, match="Redis lost writes to session 's1' of drive"):
                    await store.load(KEY)
            await other.delete(KEY)
            fresh = await write(witness, KEY, 3)
            assert list(await other.history(KEY)) == [fresh]


@pytest.mark.parametrize("part", ["head", "log"])
async def test_an_evicted_part_of_a_session_is_an_error(pair, empty_redis, part):
    await write(pair[0], KEY, 1)
    empty_redis.client.delete(*empty_redis.client.keys(f"*:{part}:*"))
    with pytest.raises(Damaged, match="Redis lost writes"):
        await pair[0].load(KEY)


async def test_a_damaged_record_and_a_missing_blob_are_errors(pair, empty_redis):
    client = empty_redis.client
    await write(pair[0], KEY, 1)
    await pair[0].put_upload(KEY, "a", io.BytesIO(b"a"))
    [log] = client.keys("*:log:*")
    client.lset(log, 0, client.lindex(log, 0)[:-1] + b"?")
    client.delete(*client.keys("*:blob:*"))
    with pytest.raises(Damaged, match="session 's1' of drive is damaged"):
        await pair[1].load(KEY)
    with pytest.raises(Damaged, match="lost the upload 'a'"):
        await pair[1].get_upload(KEY, "a")


async def test_a_full_redis_refuses_writes_but_still_reads_and_deletes(tmp_path):
    with RedisServer(tmp_path) as server:
        async with opened(store=server.url) as store:
            written = await write(store, KEY, 1)
            server.client.config_set("maxmemory", 1)
            for call in (write(store, KEY, 2), store.put_upload(KEY, "a", io.BytesIO(b"a"))):
                with pytest.raises(DiskFull, match="Redis is full"):
                    await call
            assert await store.load(KEY) == written
            await store.delete(KEY)
            assert await store.load(KEY) is None


async def test_a_redis_that_became_a_replica_is_not_read(tmp_path):
    with RedisServer(tmp_path / "old") as old, RedisServer(tmp_path / "new") as new:
        async with opened(store=old.url) as store:
            await write(store, KEY, 1)
            old.client.replicaof("127.0.0.1", new.port)
            with pytest.raises(Unavailable, match="read only replica"):
                await store.load(KEY)


async def test_a_frozen_redis_times_out_and_its_late_reply_goes_to_no_one(
    pair, empty_redis, monkeypatch
):
    store, second_key = pair[0], KEY._replace(sid="s2")
    await write(store, KEY, 1)
    second = await write(store, second_key, 2)
    with monkeypatch.context() as patch:
        patch.setattr(redis_link, "PATIENCE", 0.1)
        empty_redis.process.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(Unavailable, match="did not answer"):
                await store.history(KEY)
        finally:
            empty_redis.process.send_signal(signal.SIGCONT)
    assert list(await store.history(second_key)) == [second]


async def test_a_store_that_cannot_be_used_names_the_cause_but_not_the_password(tmp_path):
    with RedisServer(tmp_path, password="right") as server:
        for settings, cause in [
            ({"store": "postgres://:hunter2@127.0.0.1"}, "not a Redis URL"),
            ({"store": "redis://:hunter2/x@127.0.0.1"}, "percent-encoded"),
            ({"store": f"{server.url}?colour=red"}, "unknown option"),
            ({"store": server.url.replace("right", "hunter2")}, "refused the user or password"),
            ({"store": server.url, "fsync": True}, "appendfsync always"),
        ]:
            with pytest.raises((BadInput, Unavailable), match=cause) as error:
                async with opened(**settings):
                    pass
            assert "hunter2" not in str(error.value)


async def test_a_newer_format_is_refused(empty_redis):
    empty_redis.client.set("cua-hub:format", 2)
    with pytest.raises(Damaged, match="newer release"):
        async with opened(store=empty_redis.url):
            pass


async def test_data_in_format_1_stays_readable(empty_redis):
    """The sample holds the commands that rebuild it, with bytes written as Latin-1."""
    for command in json.loads((Path(__file__).parent / "samples/redis-1.json").read_text()):
        empty_redis.client.execute_command(*(word.encode("latin-1") for word in command))
    plain, in_episode = Key("", "drive", "a.b/会"), Key("e1", "mail", "")
    async with opened(store=empty_redis.url) as store:
        states = [session.current for session in await store.history(plain)]
        assert states == [b'{"value": 1}', b'{"value": 2}']
        assert (await store.load(plain)).baseline == b'{"value": 1}'
        assert (await store.load(in_episode)).current == b'{"value": "mail"}'
        assert [listing.key for listing in await store.sessions("")] == [plain]
        assert await upload_bytes(store, in_episode, "报告.txt") == b"hello"
        assert await store.notes("episode") == {"e1": b"{}"}
        assert await store.events("e1") == [b'{"kind":"graded_read"}']
        assert (await write(store, plain, 3)).rev == 3
