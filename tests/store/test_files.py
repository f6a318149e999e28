"""What only the file store has: a log that can be cut, and a folder that can be kept."""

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
