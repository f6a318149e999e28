"""On a disk that is really full, reads go on, and whatever frees space still works."""

import contextlib
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.faults.kit import call, current, go, post
from tests.store.redis_server import wait_until


@pytest.fixture
def disk(tmp_path):
    """A file system of 1 MB, mounted where only this test sees it."""
    if not shutil.which("unshare"):
        pytest.skip("needs unshare")
    script = 'mount -t tmpfs -o size=1m none "$0" && echo mounted && cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user may not make a mount namespace")
        yield Path(f"/proc/{holder.pid}/root{tmp_path}")


def fill(disk):
    with contextlib.suppress(OSError), open(disk / "filler", "ab", buffering=0) as file:
        while True:
            file.write(b"x" * 4096)
    assert shutil.disk_usage(disk).free == 0


def new_episode(hub, **options):
    episode = call(f"{hub.url}/_hub/episodes", options, token=hub.token).ok()
    post(episode["harness_url"], "s", "set", {"n": 1}).ok()
    return episode | {"url": f"{hub.url}/_hub/episodes/{episode['id']}"}


def test_an_episode_is_read_and_deleted_and_that_makes_room(disk, start_hub):
    hub = start_hub(state_dir=disk / "state")
    episode = new_episode(hub)
    fill(disk)
    assert post(hub.url, "new", "set", {"n": 1}).status == 507
    assert call(f"{hub.url}/_hub/sessions", token=hub.token).ok()["total"] == 0
    assert go(episode["harness_url"], "never-set").status == 200
    events = call(episode["url"], token=hub.token).ok()["events"]
    assert [event["kind"] for event in events] == ["unknown_sid"]

    call(episode["url"], method="DELETE", token=hub.token).ok()
    assert os.listdir(disk / "state/_episodes") == []
    post(hub.url, "new", "set", {"n": 1}).ok()


def test_episodes_expire(disk, start_hub):
    hub = start_hub(state_dir=disk / "state")
    episode = new_episode(hub, ttl=2)
    # A log from the future keeps the episode for as long as it takes to fill the disk.
    os.utime(log := disk / f"state/_episodes/{episode['id']}/drive/s.log", (2**32, 2**32))
    fill(disk)
    os.utime(log, (1, 1))
    wait_until(lambda: not os.listdir(disk / "state/_episodes"), "it has expired", patience=20)


def test_an_upload_of_two_files_that_only_one_fits_keeps_neither(disk, start_hub):
    hub = start_hub(state_dir=disk / "state")
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="%d"\r\n\r\n'
    parts = [head % size + b"a" * size + b"\r\n" for size in (10, 2_000_000)]
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    answer = call(f"{hub.url}/drive/upload?sid=s", b"".join(parts) + b"--x--\r\n", headers=headers)
    assert answer.status == 507
    assert call(f"{hub.url}/drive/files?sid=s").ok()["files"] == []
    assert shutil.disk_usage(disk).used < 100_000


def test_a_pages_save_that_found_no_room_casts_doubt_until_it_arrives(disk, start_hub):
    url = start_hub(state_dir=disk / "state").url
    post(url, "s", "set", {"n": 1}).ok()
    page = {"X-Hub-Page": "p - 0"}
    opening = call(f"{url}/drive/_hub/open?sid=s", {"url": "/", "visit": True}, headers=page).ok()
    page = {"X-Hub-Page": f"p {opening['epoch']} {opening['rev']}"}
    noise = random.Random(0).randbytes(10_000).hex()
    save = {"number": 1, "touched": True, "change": {"keys": [["n", {"to": noise}]]}}
    body = {"action": "changes", "saves": [save]}
    fill(disk)
    assert call(f"{url}/drive/post?sid=s", body, headers=page).status == 507
    assert go(url, "s").headers["X-Hub-Flags"] == "not_quiet"

    (disk / "filler").unlink()
    call(f"{url}/drive/post?sid=s", body, headers=page).ok()
    assert (current(url, "s"), go(url, "s").headers["X-Hub-Flags"]) == ({"n": noise}, None)
