"""No failure may look like an empty diff."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub import AsyncHubClient, HubClient, HubError
from hub.client import NotFound, Unavailable, Untrustworthy
from hub.client.connection import is_local

READS = {
    "read": lambda session: session.read(),
    "changes_outside": lambda session: session.changes_outside([]),
    "history": lambda session: session.history(),
    "reset": lambda session: session.reset(),
}
UNCHANGED = json.dumps({"initial_state": {}, "current_state": {}, "state_diff": {}}).encode()

every_read = pytest.mark.parametrize("read", READS.values(), ids=READS)


@every_read
def test_an_unknown_sid_raises(session, read):
    with pytest.raises(NotFound, match=session.sid):
        read(session)


def test_a_deleted_session_or_episode_raises(client, session):
    session.set({"a": 1})
    session.delete()
    with client.episode() as episode:
        episode.session("gmail", "s").set({"a": 1})
    for gone in (session, episode.session("gmail", "s")):
        with pytest.raises(NotFound):
            gone.read()


def test_an_unknown_app_raises(client):
    with pytest.raises(NotFound, match="gmial"):
        client.session("gmial", "s").read()


@every_read
@pytest.mark.parametrize("hung", [False, True])
def test_a_dead_or_hung_hub_raises(read, hung):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if hung:
            port.listen()
        url = f"http://127.0.0.1:{port.getsockname()[1]}"
        with HubClient(url, timeout=0.05) as client, pytest.raises(Unavailable, match=url):
            read(client.session("gmail", "s"))


@every_read
@pytest.mark.parametrize(
    "reply",
    [(200, {}, b"<html>"), (200, {}, b"{}"), (200, {}, b""), (302, {}, b""), (502, {}, b"down")],
)
def test_a_reply_from_something_else_raises(impostor, read, reply):
    impostor.reply = reply
    with HubClient(impostor.url) as client, pytest.raises(Unavailable, match="not as a hub does"):
        read(client.session("gmail", "s"))


def test_a_refused_late_write_is_reported_but_does_not_raise(impostor):
    impostor.reply = (200, {"X-Hub-Flags": "sealed_write, stale_write"}, UNCHANGED)
    with HubClient(impostor.url) as client:
        assert client.session("gmail", "s").read().flags == ("sealed_write", "stale_write")


@pytest.mark.parametrize("flag", ["seed_destroyed", "lost_write", "not_quiet", "from_a_newer_hub"])
def test_a_flag_raises_until_it_is_accepted(impostor, flag):
    impostor.reply = (200, {"X-Hub-Flags": f"sealed_write, {flag}"}, UNCHANGED)
    with HubClient(impostor.url) as client:
        session = client.session("gmail", "s")
        with pytest.raises(Untrustworthy, match=flag) as raised:
            session.read()
        assert raised.value.flags == (flag,)
        with pytest.raises(Untrustworthy):
            session.changes_outside([], accept_flags=["another"])
        assert session.read(accept_flags=[flag]).flags == ("sealed_write", flag)
        assert session.changes_outside([], accept_flags="all") == {}


def test_a_wrong_token_raises_and_the_environments_is_the_default(hub, monkeypatch):
    monkeypatch.setenv("CUA_GYM_ADMIN_TOKEN", hub.token + "\n")
    with HubClient(hub.url) as client, client.episode() as episode:
        assert episode.report().sessions == ()
    with HubClient(hub.url, "wrong") as client, pytest.raises(HubError, match="token"):
        client.episode()


@pytest.mark.parametrize("url", ["", "localhost:8700", "ftp://localhost", "http://localhost:x"])
def test_a_malformed_url_is_refused_with_an_example(url):
    with pytest.raises(HubError, match=r"write it like http://127\.0\.0\.1:8700"):
        HubClient(url)


def test_an_error_does_not_repeat_a_secret_in_the_url(impostor):
    with HubClient(f"{impostor.url}/_hub/e/h-1-secret") as client:
        with pytest.raises(Unavailable) as raised:
            client.session("gmail", "s").read()
        assert "secret" not in str(raised.value)


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"])
def test_a_proxy_variable_does_not_divert_calls_to_a_local_hub(
    hub, impostor, monkeypatch, variable
):
    for name in ("NO_PROXY", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)
    monkeypatch.setenv(variable, impostor.url)

    async def apps():
        async with AsyncHubClient(hub.url) as client:
            return await client.apps()

    with HubClient(hub.url) as client, ThreadPoolExecutor() as pool:
        assert client.apps() == pool.submit(asyncio.run, apps()).result()
    assert impostor.asked == []


@pytest.mark.parametrize(
    ("host", "local"),
    [
        ("localhost", True),
        ("gmail.LOCALHOST.", True),
        ("127.0.0.2", True),
        ("0.0.0.0", True),
        ("[::1]", True),
        ("10.1.2.3", True),
        ("gpu-node-7", True),
        ("hub.example.org", False),
        ("localhost.example.org", False),
    ],
)
def test_a_host_is_local_if_it_is_this_machine_or_its_network(host, local):
    assert is_local(f"http://{host}:8700") is local
