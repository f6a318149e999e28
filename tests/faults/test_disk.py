"""A disk that fails gives errors, never a false success or an empty diff."""

import os
import random
import resource
import shutil
import sys
from urllib.parse import urlsplit

import pytest

from tests.faults.kit import call, current, dial, go, post, read_answer, upload

# Loaded by the hub's interpreter: records each fsync, and fails it while a marker file exists.
WATCH_FSYNC = """
import errno, os
def fsync(descriptor, real=os.fsync, here=os.path.dirname(__file__)):
    if os.path.exists(f"{here}/fail"):
        raise OSError(errno.EIO, os.strerror(errno.EIO))
    real(descriptor)
    with open(f"{here}/synced", "a") as synced:
        print(os.fstat(descriptor).st_ino, file=synced)
os.fsync = fsync
"""


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process with prlimit")
def test_a_full_disk_refuses_writes_keeps_the_state_and_recovers(start_hub, tmp_path):
    """A limit on the size of files cuts writes short as a full disk does, and needs no mount."""
    hub = start_hub(state_dir=tmp_path)
    noise = random.Random(0).randbytes(100_000)
    post(hub.url, "s", "set", {"n": 1}).ok()
    limits = resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, (20_000, limits[1]))
    for answer in (
        post(hub.url, "s", "set_current", {"n": noise.hex()}),
        post(hub.url, "new", "set", {"n": noise.hex()}),
        upload(hub.url, "s", noise),
        upload(hub.url, "s", noise * 30),
    ):
        assert answer.status == 507, answer.body
        assert "full" in answer.json()["error"]
    assert current(hub.url, "s") == {"n": 1}
    assert go(hub.url, "new").headers["X-Hub-Session"] == "unknown"

    resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, limits)
    post(hub.url, "s", "set_current", {"n": 2}).ok()
    hub.process.kill()
    hub.process.wait()
    restarted = start_hub(state_dir=tmp_path)
    assert go(restarted.url, "s").ok()["state_diff"] == {"n": {"old": 1, "new": 2}}
    assert go(restarted.url, "new").headers["X-Hub-Session"] == "unknown"


@pytest.mark.parametrize("recreated", [False, True], ids=["removed", "removed and made again"])
def test_a_removed_state_folder_is_an_error(start_hub, tmp_path, recreated):
    hub = start_hub(state_dir=(folder := tmp_path / "state"))
    post(hub.url, "s", "set", {"n": 1}).ok()
    shutil.rmtree(folder)
    if recreated:
        (folder / "drive").mkdir(parents=True)
    for answer in (
        post(hub.url, "s", "set_current", {"n": 2}),
        post(hub.url, "new", "set", {"n": 2}),
        go(hub.url, "s"),
        go(hub.url, "never-seen"),
        upload(hub.url, "s", b"a"),
        call(f"{hub.url}/_hub/episodes", {}, token=hub.token),
        call(f"{hub.url}/_hub/health"),
    ):
        assert answer.status == 503, answer.body
        assert "was removed" in answer.json()["error"]


def test_a_damaged_log_is_an_error_until_its_session_is_deleted(start_hub, tmp_path):
    hub = start_hub("--cache-bytes", "1", state_dir=tmp_path)
    post(hub.url, "s", "set", {"n": 1}).ok()
    post(hub.url, "s", "set_current", {"n": 2}).ok()
    log = tmp_path / "drive/s.log"
    log.write_bytes(log.read_bytes().replace(b'"n"', b'"m"', 1))
    answer = go(hub.url, "s")
    assert answer.status == 500
    assert "session 's' of drive is damaged" in answer.json()["error"]
    post(hub.url, "s", "delete").ok()
    assert go(hub.url, "s").headers["X-Hub-Session"] == "unknown"


def test_with_fsync_a_write_is_acknowledged_only_once_it_is_on_the_disk(start_hub, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCH_FSYNC)
    folder = tmp_path / "state"
    hub = start_hub("--fsync", state_dir=folder, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    record = tmp_path / "synced"

    def synced(*paths):
        inodes = set(record.read_text().split())
        record.write_text("")
        return {str(path.stat().st_ino) for path in paths} <= inodes

    record.write_text("")
    post(hub.url, "s", "set", {"n": 1}).ok()
    assert synced(folder, folder / "drive", folder / "drive/s.log")
    post(hub.url, "s", "set_current", {"n": 2}).ok()
    assert synced(folder / "drive/s.log")
    upload(hub.url, "s", b"a").ok()
    assert synced(folder / "drive/s.files", *(folder / "drive/s.files").iterdir())

    (tmp_path / "fail").touch()
    assert post(hub.url, "s", "set_current", {"n": 3}).status == 503
    assert current(hub.url, "s") == {"n": 2}


@pytest.mark.parametrize(
    ("route", "body"),
    [("post?sid=s", b'{"state": {}}'), ("post?sid=s", b"not JSON"), ("upload?filename=a", b"a")],
    ids=["a write", "an error's audit event", "an upload"],
)
def test_an_episode_that_is_deleted_during_a_write_leaves_no_folder(hub, route, body):
    episode = call(f"{hub.url}/_hub/episodes", {}, token=hub.token).ok()
    post(episode["harness_url"], "s", "set", {"n": 1}).ok()
    head = f"POST {urlsplit(episode['harness_url']).path}/drive/{route} HTTP/1.1\r\nHost: localhost"
    with dial(hub.url) as connection:
        connection.sendall(
            f"{head}\r\nContent-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n".encode()
        )
        # The hub asks for the body once it has admitted the request.
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        call(f"{hub.url}/_hub/episodes/{episode['id']}", method="DELETE", token=hub.token).ok()
        connection.sendall(body)
        assert read_answer(connection).status in (400, 404)
    assert not (hub.state_dir / "_episodes" / episode["id"]).exists()
