"""A Redis that cannot save, that restricts its user, or that has moved."""

import asyncio
import contextlib
import io
import os
import shutil
import signal

import pytest

from hub.errors import DiskFull, Unavailable
from hub.launch import launch_hub
from tests.faults.kit import call, current, go, post
from tests.store.kit import KEY, opened, write
from tests.store.redis_server import RedisServer, free_port, wait_until

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def hub_on_redis(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redis")
    with RedisServer(folder) as server, launch_hub("--store", server.url) as hub:
        yield hub, server


@contextlib.contextmanager
def failing_snapshots(server):
    (obstacle := server.folder / "dump.rdb").mkdir()
    server.client.config_set("save", "3600 1")
    server.client.bgsave()
    wait_until(lambda: server.client.info()["rdb_last_bgsave_status"] == "err", "saving fails")
    try:
        yield "MISCONF"
    finally:
        server.client.config_set("save", "")
        shutil.rmtree(obstacle)


@contextlib.contextmanager
def too_few_replicas(server):
    server.client.config_set("min-replicas-to-write", 1)
    try:
        yield "NOREPLICAS"
    finally:
        server.client.config_set("min-replicas-to-write", 0)


def new_episode(hub):
    episode = call(f"{hub.url}/_hub/episodes", {}, token=hub.token).ok()
    post(episode["harness_url"], "s", "set", {"n": 1}).ok()
    return episode["harness_url"], f"{hub.url}/_hub/episodes/{episode['id']}"


@pytest.mark.parametrize("trouble", [failing_snapshots, too_few_replicas])
def test_a_redis_that_cannot_save_is_still_read_and_is_unhealthy(hub_on_redis, trouble):
    hub, server = hub_on_redis
    base, _ = new_episode(hub)
    with trouble(server) as cause:
        assert current(base, "s") == {"n": 1}
        assert go(base, "never-set").status == 200
        for answer in (post(base, "s", "set", {"n": 2}), call(f"{hub.url}/_hub/health")):
            assert answer.status == 503
            assert cause in answer.json()["error"]
    call(f"{hub.url}/_hub/health").ok()
    post(base, "s", "set", {"n": 2}).ok()


def test_a_demoted_redis_is_unhealthy_and_is_not_read_since_it_may_be_behind(hub_on_redis, redis):
    hub, server = hub_on_redis
    post(hub.url, "s", "set", {"n": 1}).ok()
    # The other server's password keeps its data from replacing this one's.
    server.client.replicaof("127.0.0.1", redis.port)
    try:
        assert [call(f"{hub.url}/_hub/health").status, go(hub.url, "s").status] == [503, 503]
    finally:
        server.client.replicaof("NO", "ONE")
    assert current(hub.url, "s") == {"n": 1}


def test_a_full_redis_stays_healthy_and_lets_an_episode_be_deleted(hub_on_redis):
    hub, server = hub_on_redis
    base, url = new_episode(hub)
    server.client.config_set("maxmemory", 1)
    try:
        call(f"{hub.url}/_hub/health").ok()
        call(url, method="DELETE", token=hub.token).ok()
    finally:
        server.client.config_set("maxmemory", 0)
    assert go(base, "s").status == 404


async def test_an_upload_of_two_files_that_only_one_fits_keeps_neither(redis):
    async with opened(store=redis.url) as store:
        redis.client.config_set("maxmemory", redis.client.info()["used_memory"] + 2_000_000)
        with pytest.raises(DiskFull):
            await store.put_uploads(KEY, {"a": io.BytesIO(b"a"), "b": io.BytesIO(b"b" * 9_000_000)})
        assert (await store.uploads(KEY), redis.client.keys("*blob*")) == ([], [])


def lone_cluster(folder):
    return RedisServer(folder, "--cluster-enabled", "yes", "--cluster-port", str(free_port()))


def form(node):
    with contextlib.suppress(Exception):  # A node that restarts has its slots already.
        node.client.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
    wait_until(lambda: b"state:ok" in node.client.execute_command("CLUSTER", "INFO"), "it forms")


@pytest.mark.parametrize("clustered", [False, True], ids=["one server", "cluster"])
async def test_a_user_without_dangerous_commands_can_use_the_store(tmp_path, clustered):
    with lone_cluster(tmp_path) if clustered else RedisServer(tmp_path) as server:
        if clustered:
            form(server)
        rules = ["on", ">secret", "~cua-hub:*", "+@all", "-@dangerous"]
        server.client.execute_command("ACL", "SETUSER", "hub", *rules)
        async with opened(store=f"redis://hub:secret@127.0.0.1:{server.port}") as store:
            written = await write(store, KEY, 1)
            await store.check()
            assert await store.load(KEY) == written


async def test_a_valkey_url_is_a_redis_url(redis):
    async with opened(store=redis.url.replace("redis", "valkey")) as store:
        assert await write(store, KEY, 1) == await store.load(KEY)


async def test_a_cluster_whose_nodes_moved_is_found_again_at_the_given_address(tmp_path):
    """The address is that of a load balancer, as in Kubernetes."""
    node = None

    async def pipe(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)

    async def forward(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            node_reader, node_writer = await asyncio.open_connection("127.0.0.1", node.port)
            await asyncio.gather(pipe(reader, node_writer), pipe(node_reader, writer))

    async with contextlib.AsyncExitStack() as stack:
        balancer = await asyncio.start_server(forward, "127.0.0.1", 0)
        stack.callback(balancer.close)
        store = None
        for name in ("first", "second"):
            node = stack.enter_context(lone_cluster(tmp_path / name))
            node.client.config_set("cluster-announce-ip", "127.0.0.1")
            form(node)
            address = f"redis://127.0.0.1:{balancer.sockets[0].getsockname()[1]}"
            store = store or await stack.enter_async_context(opened(store=address))
            # The client looks for the nodes again after a failure, with pauses.
            for _ in range(200):
                with contextlib.suppress(Unavailable):
                    await store.check()
                    break
                await asyncio.sleep(0.1)
            await write(store, KEY._replace(sid=name), 1)
            assert node.client.keys(f"*:log:drive/{name}")
            node.kill()


@pytest.mark.parametrize("first", ["the running hub", "the new hub"])
def test_hubs_accept_each_others_tokens_after_redis_has_lost_its_data(redis, start_hub, first):
    old = start_hub("--store", redis.url)
    os.kill(old.process.pid, signal.SIGSTOP)
    try:
        redis.client.flushall()
        new = start_hub("--store", redis.url) if first == "the new hub" else None
    finally:
        os.kill(old.process.pid, signal.SIGCONT)
    if new is None:
        wait_until(lambda: redis.client.keys("*secret*"), "the token is put back")
        new = start_hub("--store", redis.url)
        assert new.token == old.token

    def status(hub, token):
        return call(f"{hub.url}/_hub/episodes", token=token).status

    wait_until(lambda: status(new, old.token) == 200, "the new hub takes the old token")
    assert [status(old, new.token), status(old, "wrong"), status(new, "wrong")] == [200, 401, 401]
