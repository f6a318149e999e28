"""Captured defaults, as version 1 stores them, keep opening."""

import asyncio

from hub import Settings
from hub.sessions.defaults import Defaults
from hub.sessions.episodes import EpisodeOptions
from hub.store.files import FileStore

HEADER = b'{"version":1,"captured":true}\n'


def test_an_hour_gets_its_own_capture_and_else_the_latest(tmp_path):
    async def read(*clocks):
        store = FileStore(settings := Settings(state_dir=tmp_path))
        await store.open()
        await store.put_note("default", "diary-0f", HEADER + b'{"n":2}')
        await store.put_note("dated-default", "1772442000-UTC diary-0f", HEADER + b'{"n":1}')
        defaults = Defaults(store, settings)
        found = [
            await defaults.get("diary-0f", EpisodeOptions(clock=c), exact=False) for c in clocks
        ]
        await store.close()
        return found

    found = asyncio.run(read("2026-03-02T09:59:59Z", "2026-03-02T10:00:00Z", None))
    assert found == [b'{"n":1}', b'{"n":2}', b'{"n":2}']
