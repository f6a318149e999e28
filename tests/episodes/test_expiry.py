"""A session's last use is its file's time. The tests set that, so none races a timer."""

import os
import time

from hub import HubClient
from hub.launch import launch_hub
from tests.store.redis_server import wait_until


def listed(web, hub, kind):
    """Listing is no use of a session, so it does not put off its end."""
    headers = {"X-CUA-Admin-Token": hub.token}
    entries = web.get(f"{hub.url}/_hub/{kind}?limit=1000", headers=headers).json()[kind]
    return {entry.get("id") or entry["sid"] for entry in entries}


def keep_in_use(log):
    tomorrow = time.time() + 86400
    os.utime(log, (tomorrow, tomorrow))


def test_the_hubs_ttl_removes_what_is_idle_and_an_episode_only_whole(start_hub, web, tmp_path):
    with (
        launch_hub("--hardened", state_dir=tmp_path) as first,
        HubClient(first.url, first.token) as client,
    ):
        idle, used, long, endless = (client.episode(ttl=ttl) for ttl in (None, None, 3600, 0))
        for owner in (client, idle):
            owner.session("gmail", "idle").upload("a.txt", b"a")
        for owner in (client, idle, used):
            owner.session("gmail", "idle").set({"n": 1})
        for owner in (client, used):
            owner.session("slack", "used").set_current({})
        kept = {used.id, long.id, long.fork()[0].id, endless.id}
    for log in tmp_path.rglob("used.log"):
        keep_in_use(log)
    assert len(list(tmp_path.glob("_notes/launch/*"))) == 1

    hub = start_hub("--ttl", "0.5", state_dir=tmp_path)
    wait_until(lambda: listed(web, hub, "sessions") == {"used"}, "the idle session is gone")
    wait_until(lambda: listed(web, hub, "episodes") == kept, "the idle episode is gone")
    wait_until(lambda: not any(tmp_path.glob("_notes/launch/*")), "the launch token is gone")
    wait_until(lambda: idle.id not in os.listdir(tmp_path / "_episodes"), "its files are gone")
    assert not any(tmp_path.rglob("*.files"))
    with HubClient(hub.url, hub.token) as client:
        assert client.find_episode(used.id).session("gmail", "idle").read().rev == 1


def test_an_episodes_own_ttl_holds_on_a_hub_that_keeps_the_rest(hardened, client, episode, web):
    brief = client.episode(ttl=0.5)
    wait_until(lambda: brief.id not in listed(web, hardened, "episodes"), "it has expired")
    assert "expired" in web.get(f"{brief.harness_url}/notes/go?sid=s").json()["error"]
    assert episode.id in listed(web, hardened, "episodes")


def test_reading_a_session_counts_as_using_it(hardened, episode):
    session = episode.session("notes", "s")
    session.set({})
    log = hardened.state_dir / "_episodes" / episode.id / "notes/s.log"
    os.utime(log, (1, 1))
    wait_until(lambda: session.read() and log.stat().st_mtime > 1, "a read is noted")
