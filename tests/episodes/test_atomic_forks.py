"""A fork meets a write or a failure at the worst moment. In-process, to pick that moment."""

import asyncio

import pytest
from msgspec.structs import replace

from hub import Settings
from hub.errors import DiskFull
from hub.server.services import Services
from hub.sessions.episodes import EpisodeOptions, new_episode
from hub.sessions.service import Sessions
from hub.store.base import Key

APPS = ("gmail", "slack")

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def services(tmp_path):
    services = Services(Settings(state_dir=tmp_path))
    await services.start()
    yield services
    await services.stop()


async def write_all(sessions, episode, state):
    async def change(session):
        return replace(session, baseline=state, current=state)

    for app in APPS:
        await sessions.update(Key(episode.id, app, "s"), change)


@pytest.fixture
async def parent(services):
    await services.episodes.put(parent := new_episode(EpisodeOptions()))
    await write_all(services.sessions, parent, b'{"round":0}')
    return parent


@pytest.mark.parametrize(("writer", "forked"), [("this hub", 0), ("another hub", 1)])
async def test_a_write_between_two_apps_is_in_a_fork_whole_or_not_at_all(
    services, parent, monkeypatch, writer, forked
):
    store, load = services.store, services.store.load
    sessions = services.sessions if writer == "this hub" else Sessions(store, services.settings)
    writes = []

    async def load_then_write(key, **options):
        session = await load(key, **options)
        # Waiting for pages only looks at a session, before the fork reads it.
        if not writes and options.get("use", True):
            writes.append(asyncio.create_task(write_all(sessions, parent, b'{"round":1}')))
            # A write that nothing holds off runs to its end here.
            await asyncio.sleep(0)
        return session

    monkeypatch.setattr(store, "load", load_then_write)
    forks = await services.lifecycle.fork(parent, 2)
    await writes[0]

    states = {(await load(Key(fork.id, app, "s"))).current for fork in forks for app in APPS}
    assert states == {b'{"round":%d}' % forked}


async def test_a_fork_that_fails_half_way_is_never_seen_and_leaves_nothing(
    services, parent, monkeypatch, tmp_path
):
    commit, seen = services.store.commit, []

    async def commit_until_full(*arguments):
        seen.append([each.id for each in await services.episodes.all() if not each.hidden])
        if len(seen) == 4:
            raise DiskFull("the disk is full")
        await commit(*arguments)

    monkeypatch.setattr(services.store, "commit", commit_until_full)
    with pytest.raises(DiskFull):
        await services.lifecycle.fork(parent, 3)

    assert seen == [[parent.id]] * 4
    assert await services.episodes.all() == [parent]
    assert [folder.name for folder in (tmp_path / "_episodes").iterdir()] == [parent.id]
