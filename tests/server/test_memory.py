"""What the hub keeps in memory for a session, and for how long."""

import gc
import tracemalloc

import pytest
from starlette.testclient import TestClient

from hub import Settings, create_app
from hub.state import limits

ROWS = [{"id": number, "tags": ["a", "b"]} for number in range(4000)]


@pytest.fixture
def client(tmp_path):
    app = create_app(Settings(state_dir=tmp_path, admin_token="t", cache_bytes=4_000_000))
    with TestClient(app, headers={"X-CUA-Admin-Token": "t"}) as client:
        yield client


def test_a_small_change_to_a_cached_state_is_not_read_whole_for_its_depth(client, monkeypatch):
    def write(sid, value):
        body = {"action": "set_current", "state": {"rows": ROWS, "last": [[value]]}}
        return client.post(f"/gmail/post?sid={sid}", json=body)

    sids = range(8)
    assert all(write(sid, 0).is_success for sid in sids)
    with monkeypatch.context() as patch:
        patch.delattr(limits, "_depth")
        assert all(write(sid, value).is_success for value in range(1, 13) for sid in sids)
    deep = []
    for _ in range(200):
        deep = [deep]
    assert "nested too deeply" in write(0, deep).json()["error"]


def test_a_deleted_episode_leaves_no_state_or_diff_in_memory(client):
    def rollout():
        episode = client.post("/_hub/episodes").json()
        app = f"{episode['harness_url']}/gmail"
        for action, text in (("set", "a"), ("set_current", "b")):
            client.post(f"{app}/post?sid=s", json={"action": action, "state": {"n": text * 50_000}})
        assert client.get(f"{app}/go?sid=s").json()["state_diff"]
        client.delete(f"/_hub/episodes/{episode['id']}").raise_for_status()

    rollout()
    tracemalloc.start()
    try:
        for _ in range(10):
            rollout()
        gc.collect()
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 200_000
