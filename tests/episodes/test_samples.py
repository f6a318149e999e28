"""Records that an earlier release stored still open. Never edit a sample: add a new one."""

import json
import shutil
from pathlib import Path

import pytest

from hub import HubClient, HubError
from hub.client import Event, NotFound
from tests.episodes.kit import Runtime, key_of

SAMPLE = Path(__file__).with_name("samples") / "notes-1"
TOKEN = "ba7d2a48b53f0836163b3ee56d9581f5e064ae85ced8c039"
EPISODE = "c46437fc8c8ff35f"
# The sample holds only the hashes of these two.
LAUNCH = "c7265e64c3d2c2fc1166199a007a0f6b45626d6492f247bb"
COOKIE = "46b77de21a1321a07c156d9c62eedfa68b53acd282f74f2b"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "state")


@pytest.fixture
def open_sample(start_hub, folder, tmp_path):
    """A default is kept by its bundle's hash, so this bundle is part of the sample."""
    dist = tmp_path / "apps/tiny_mock/dist"
    dist.mkdir(parents=True)
    (dist / "index.html").write_text("<title>Tiny</title>")
    (dist / "app.js").write_text("0")
    return lambda: start_hub("--apps", tmp_path / "apps", "--hardened", state_dir=folder)


def test_each_kind_of_record_opens(open_sample, web):
    hub = open_sample()
    assert hub.token == TOKEN
    assert web.get(f"{hub.url}/tiny/go?sid=new").json()["current_state"] == {"notes": ["demo"]}

    listing = web.get(f"{hub.url}/_hub/episodes", headers={"X-CUA-Admin-Token": TOKEN}).json()
    options = {"compat": "legacy", "clock": "2026-03-02T09:00:00", "timezone": "Asia/Tokyo"}
    facts = {"id": EPISODE, "created": 1798178922.7425816, "parent": "94ee18430f03d491"}
    assert listing["episodes"] == [facts | options | {"sealed": True, "seed": 7, "ttl": 0}]

    with HubClient(hub.url, TOKEN) as client:
        episode = client.find_episode(EPISODE)
        assert key_of(episode.harness_url) == f"h-{EPISODE}-d07fda54b1dd35b9c2f662dff7b82d3a"
        assert key_of(episode.page_url) == f"p-{EPISODE}-37f18c9f55a8253ffce8861b6e100921"
        event = {"time": 1798178922.7585363, "detail": "refused an attempt to open /go"}
        offence = Event(kind="graded_read", app="tiny", sid="task", offence=True, **event)
        assert episode.report().events == (offence,)
        client.session("tiny", "private").set({"n": 1})

    assert web.get(f"{hub.url}/_cua_session?token={LAUNCH}").status_code == 302
    cookie = {"Cookie": f"tiny.cua_mock_session={COOKIE}"}
    assert Runtime(web, f"{hub.url}/tiny", "__cua_session__", cookie).opening["state"] == {"n": 1}


def test_the_sample_is_of_the_formats_that_are_written_today(start_hub, two_apps, web):
    def formats(folder):
        files = [*folder.glob("_notes/*/*"), *folder.glob("_episodes/*/hub.events")]
        heads = {path: json.JSONDecoder().raw_decode(path.read_text().strip())[0] for path in files}
        return {
            (path.suffix or path.parent.name, head["version"], *head, *head.get("options", ()))
            for path, head in heads.items()
        }

    hub = start_hub("--apps", two_apps, "--hardened")
    with HubClient(hub.url, hub.token) as client:
        web.get(f"{client.episode().page_url}/notes/go")
        spent, _ = (client.session("notes", "s").set({}) for _ in range(2))
        web.get(spent)
    web.put(f"{hub.url}/_hub/apps/notes/default", json={}, headers={"X-CUA-Admin-Token": hub.token})
    assert formats(hub.state_dir) == formats(SAMPLE)
    assert len(formats(SAMPLE)) == 6


def test_a_record_from_a_newer_release_or_a_damaged_one_is_an_error(open_sample, folder, web):
    for pattern in ("_episodes/*/hub.events", "_notes/default/*", "_notes/launch/*"):
        [path] = folder.glob(pattern)
        path.write_bytes(path.read_bytes().replace(b'"version":1', b'"version":2'))
    (folder / "_notes/episode/torn").write_text('{"version":1,"id":"to')
    hub = open_sample()
    token = {"X-CUA-Admin-Token": TOKEN}

    for path in (f"_hub/episodes/{EPISODE}", "tiny/go?sid=new", f"_cua_session?token={LAUNCH}"):
        reply = web.get(f"{hub.url}/{path}", headers=token)
        assert (reply.status_code, "upgrade cua-hub" in reply.text) == (500, True)

    assert web.get(f"{hub.url}/_hub/episodes", headers=token).json()["total"] == 1
    with HubClient(hub.url, TOKEN) as client:
        with pytest.raises(HubError, match="episode torn is damaged"):
            client.find_episode("torn")
        assert web.delete(f"{hub.url}/_hub/episodes/torn", headers=token).is_success
        with pytest.raises(NotFound):
            client.find_episode("torn")
