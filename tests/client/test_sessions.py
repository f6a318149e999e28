import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest

import hub.client
from hub import AsyncHubClient, HubError
from hub.client import NotFound


def test_each_write_shows_in_the_next_read(session):
    assert session.set({"a": 1, "b": {"c": 1}}) == session.url
    session.set_current({"b": {"d": 2}}, merge=True)
    session.patch([{"op": "replace", "path": "/a", "value": 2}])

    read = session.read()
    assert read.initial_state == {"a": 1, "b": {"c": 1}}
    assert read.current_state == {"a": 2, "b": {"c": 1, "d": 2}}
    assert read.state_diff == {"a": {"old": 1, "new": 2}, "b.d": {"new": 2}}
    assert (read.rev, read.flags) == (3, ())

    session.reset()
    assert session.read().state_diff == {}


def test_a_revision_can_be_listed_read_and_restored(session):
    session.set({"n": 0})
    session.set_current({"n": 1})
    session.set_current({"n": 2})

    [last] = session.history(after=2)
    assert (last.rev, last.source, last.action) == (3, "harness", "set_current")
    assert session.read(rev=2, diff="patch").state_diff == [
        {"op": "replace", "path": "/n", "value": 1}
    ]
    session.restore(2)
    assert session.read().current_state == {"n": 1}
    with pytest.raises(NotFound, match="99"):
        session.restore(99)


def test_awkward_values_come_back_as_sent(session):
    state = {"half an emoji": "\ud83d", "big": 2**70, "text": "汉字\n\0", "yes": True}
    session.set(state)
    assert session.read().current_state == state


@pytest.mark.parametrize("value", [float("nan"), {1, 2}, b"bytes"])
def test_a_value_that_json_lacks_is_refused_not_changed(session, value):
    with pytest.raises(HubError, match="cannot be written as JSON"):
        session.set({"value": value})


def test_sids_that_need_escaping_stay_apart(client, http, sid):
    sids = [sid + ending for ending in ("", "&sid=x", "#a", " a", "+a", "%20a", "/../é")]
    for name in sids:
        client.session("gmail", name).set({"name": name})
    for name in sids:
        assert client.session("gmail", name).read().current_state == {"name": name}
        assert http.get("/gmail/go", params={"sid": name}).json()["current_state"]["name"] == name


def test_an_upload_comes_from_a_path_or_from_bytes(session, http, tmp_path):
    path = tmp_path / "季度 report.txt"
    path.write_bytes(b"from disk")
    assert http.get("/gmail" + session.upload(path)).content == b"from disk"
    assert http.get("/gmail" + session.upload("empty.txt", b"")).content == b""
    with pytest.raises(HubError, match=r"cannot read .*absent\.txt"):
        session.upload(tmp_path / "absent.txt")


def test_an_episode_is_deleted_after_its_block_even_if_that_fails(client):
    with pytest.raises(ZeroDivisionError), client.episode() as episode:
        _ = 1 / 0
    with pytest.raises(NotFound):
        client.find_episode(episode.id)
    episode.delete()


def test_an_episode_is_found_again_by_its_id(client):
    with client.episode() as episode:
        episode.session("gmail", "s").set({"a": 1})
        found = client.find_episode(episode.id)
        found.session("gmail", "s").set_current({"a": 2})
        found.seal()

        report = episode.report()
        assert (found.harness_url, found.page_url) == (episode.harness_url, episode.page_url)
        assert (report.sealed, report.offences) == (True, ())
        [entry] = report.sessions
        assert (entry.app, entry.sid) == ("gmail", "s")
        assert entry.state_diff == {"a": {"old": 1, "new": 2}}


def test_a_sessions_url_is_under_the_page_url(client):
    with client.episode() as episode:
        assert episode.session("gmail", "a b").set({}) == f"{episode.page_url}/gmail/?sid=a+b"


def test_the_diff_is_flat_in_legacy_mode_unless_asked_otherwise(client):
    with client.episode(compat="legacy") as episode:
        session = episode.session("slack", "s")
        session.set({"a": {"b": 1}})
        session.set_current({"a": {"b": 2}})
        assert session.read().state_diff == {"a.b": {"old": 1, "new": 2}}
        assert session.read(diff="legacy").state_diff != session.read().state_diff


def test_the_async_client_serves_many_tasks_at_once(hub):
    async def rollout(episode, number):
        async with episode:
            session = episode.session("gmail", "s")
            await session.set_current({"n": number})
            return (await session.read()).state_diff

    async def group():
        async with AsyncHubClient(hub.url, hub.token) as client, await client.episode() as start:
            await start.session("gmail", "s").set({"n": -1})
            return await asyncio.gather(*map(rollout, await start.fork(8), range(8)))

    # In a thread, because sync Playwright may hold this one's event loop.
    with ThreadPoolExecutor() as pool:
        diffs = pool.submit(asyncio.run, group()).result()
    assert diffs == [{"n": {"old": -1, "new": number}} for number in range(8)]


def test_the_blocking_client_works_inside_an_event_loop(client):
    async def names():
        return {app["name"] for app in client.apps()}

    with ThreadPoolExecutor() as pool:
        assert "gmail" in pool.submit(asyncio.run, names()).result()


@pytest.mark.parametrize("name", ["HubClient", "Episode", "Session"])
def test_both_clients_have_the_same_methods(name):
    def methods(kind):
        return {
            name: list(inspect.signature(method).parameters)
            for name, method in vars(kind).items()
            if not name.startswith("_")
        }

    assert methods(getattr(hub.client, name)) == methods(getattr(hub.client, f"Async{name}"))
