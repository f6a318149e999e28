import pytest

from tests.store.kit import opened
from tests.store.redis_server import RedisServer, redis_cluster


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="package")
def one_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    with redis_cluster(tmp_path_factory.mktemp("cluster")) as nodes:
        yield nodes


@pytest.fixture
def empty_redis(one_redis):
    one_redis.client.flushall()
    return one_redis


@pytest.fixture(params=["files", "redis", "cluster"])
def where(request, tmp_path):
    """The settings of an empty store of each kind."""
    if request.param == "files":
        return {"state_dir": tmp_path}
    if request.param == "redis":
        return {"store": request.getfixturevalue("empty_redis").url}
    nodes = request.getfixturevalue("cluster")
    for node in nodes:
        node.client.flushall()
    return {"store": nodes[0].url}


@pytest.fixture
async def store(where):
    async with opened(**where) as store:
        yield store
