import json
import shutil
from http.cookiejar import DefaultCookiePolicy

import pytest

from hub import HubClient
from hub.client.connection import blocking_http
from hub.launch import launch_hub
from tests.conftest import FIXTURE_APPS
from tests.store.redis_server import free_port


@pytest.fixture(scope="session")
def two_apps(tmp_path_factory):
    """A folder with the fixture app twice: `notes` and `memos`."""
    folder = tmp_path_factory.mktemp("two-apps")
    for name in ("notes_mock", "memos_mock"):
        shutil.copytree(FIXTURE_APPS / "notes_mock", folder / name)
    return folder


@pytest.fixture(scope="session")
def ports():
    return {"notes": free_port(), "memos": free_port()}


@pytest.fixture(scope="session")
def hardened(two_apps, ports, tmp_path_factory):
    """A hardened hub, set up as CUA-Gym-Hub is, whose apps also have ports and hosts."""
    port_map = tmp_path_factory.mktemp("ports") / "ports.json"
    port_map.write_text(json.dumps(ports))
    flags = ["--apps", two_apps, "--port-map", port_map, "--domain", "localhost"]
    env = {"CUA_GYM_HARDENED": "1", "CUA_GYM_ADMIN_TOKEN": "the-harness-token"}
    with launch_hub(*flags, env=env) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="session")
def web():
    """For whole URLs. It keeps no cookies, so a request has only what its test gives it."""
    with blocking_http("http://127.0.0.1") as client:
        client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        yield client


@pytest.fixture(scope="session")
def client(hardened):
    """Episodes work alike on any hub, so these tests share the hardened one."""
    with HubClient(hardened.url, hardened.token) as client:
        yield client


@pytest.fixture
def episode(client):
    with client.episode() as episode:
        yield episode
