import contextlib

import pytest

from hub.launch import launch_hub
from tests.store.redis_server import RedisServer


@pytest.fixture
def redis(tmp_path):
    flags = ("--appendonly", "yes")
    with RedisServer(tmp_path / "redis", *flags, password="open-sesame") as server:
        yield server


@pytest.fixture(scope="package")
def two_hubs(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(RedisServer(tmp_path_factory.mktemp("redis")))
        yield [stack.enter_context(launch_hub("--store", server.url)) for _ in range(2)]
