"""What only the file store has: a log that can be cut, and a folder that can be kept."""

import fcntl
import os
import shutil
from pathlib import Path

import pytest

from hub.errors import Damaged
from hub.store.base import Key
from tests.store.kit import KEY, opened, upload_bytes, write

pytestmark = pytest.mark.anyio

SAMPLE = Path(__file__).parent / "samples/folder-1"


async def test_a_log_cut_at_any_byte_opens_at_its_last_whole_revision(tmp_path):
    log, ends = tmp_path / "drive/s1.log", []
    async with opened(state_dir=tmp_path) as store:
        for number in range(4):
            await write(store, KEY, ["some text"] * number)
            ends.append(log.stat().st_size)
    whole = log.read_bytes()
    for size in range(len(whole) + 1):
        log.write_bytes(whole[:size])
        kept = sum(end <= size for end in ends)
        async with opened(state_dir=tmp_path) as store:
            assert (await write(store, KEY, "next")).rev == kept + 1
            assert [version.rev for version in await store.history(KEY)] == [*range(1, kept + 2)]


async def test_sids_that_differ_in_case_have_names_that_differ_in_any_case(tmp_path):
    async with opened(state_dir=tmp_path) as store:
        for sid in ("ab", "AB", "é", "e\u0301", "É"):
            await write(store, KEY._replace(sid=sid), sid)
    assert len({path.name.casefold() for path in (tmp_path / "drive").iterdir()}) == 5


async def test_a_folder_in_format_1_stays_readable(tmp_path):
    plain, in_episode = Key("", "drive", "a.b/会"), Key("e1", "mail", "")
    async with opened(state_dir=shutil.copytree(SAMPLE, tmp_path / "state")) as store:
        states = [session.current for session in await store.history(plain)]
        assert states == [b'{"value": 1}', b'{"value": 2}']
        session = await store.load(plain)
        assert session.baseline == b'{"value": 1}'
        assert (session.epoch, session.saves, session.flags) == ("e", (("p", 3),), ("lost_write",))
        assert (session.private, session.seeded, session.settling) == (True, True, False)
        assert (await store.load(in_episode)).current is None
        assert await upload_bytes(store, in_episode, "报告.txt") == b"hello"
        assert await store.notes("episode") == {"e1": b"{}"}
        assert await store.events("e1") == [b'{"kind":"graded_read"}']
        assert (await write(store, plain, 3)).rev == 3


async def test_a_folder_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / "hub.format").write_text("cua-hub state folder 2\n")
    with pytest.raises(Damaged, match="newer release"):
        async with opened(state_dir=tmp_path):
            pass


async def test_a_listing_that_is_repeated_follows_writes_without_reading_the_disk(tmp_path):
    other, third = KEY._replace(sid="s2"), KEY._replace(sid="s3")
    async with opened(state_dir=tmp_path) as store:
        for key in (KEY, other):
            await write(store, key, 1)
        await store.put_note("episode", "e1", b"kept")
        assert len(await store.sessions("")) == 2
        await store.delete(other)
        await write(store, third, 1)
        # Behind the store's back, so that only reading the files again could show it.
        (tmp_path / "drive/s1.log").unlink()
        (tmp_path / "_notes/episode/e1").write_bytes(b"read again")
        assert sorted(key for key, _ in await store.sessions("")) == [KEY, third]
        assert await store.notes("episode") == {"e1": b"kept"}


@pytest.mark.parametrize("supported", [True, False])
async def test_fsync_asks_for_a_full_sync_where_the_system_has_one(
    tmp_path, monkeypatch, supported
):
    """Linux stands in for macOS: its F_GETFD succeeds, and an unknown command is EINVAL."""
    command = fcntl.F_GETFD if supported else 9999
    calls = {"fcntl": [], "fsync": []}
    for module, name in ((fcntl, "fcntl"), (os, "fsync")):

        def spy(descriptor, *rest, name=name, real=getattr(module, name)):  # noqa: B008
            calls[name].append(os.fstat(descriptor).st_ino)
            return real(descriptor, *rest)

        monkeypatch.setattr(module, name, spy)
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", command, raising=False)
    async with opened(state_dir=tmp_path, fsync=True) as store:
        await write(store, KEY, 1)
    written = {(tmp_path / name).stat().st_ino for name in ("drive", "drive/s1.log")}
    assert written <= set(calls["fcntl"])
    assert calls["fsync"] == ([] if supported else calls["fcntl"])
