from contextlib import ExitStack

import pytest

from hub.client.connection import blocking_http
from hub.launch import launch_hub
from hub.tasks import Engine
from hub.tasks.engine.blocking import BlockingEngine
from tests.engine.kit import APPS, SID, VIEWPORT, Desk, desk_task


@pytest.fixture(scope="package")
def hub():
    with launch_hub("--apps", APPS) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="package")
def admin(hub):
    with blocking_http(hub.url) as client:
        client.base_url, client.headers["Authorization"] = hub.url, f"Bearer {hub.token}"
        yield client


@pytest.fixture(scope="package")
def tasks(tmp_path_factory):
    return desk_task(tmp_path_factory.mktemp("tasks")).parent


@pytest.fixture(scope="package")
def keywords(hub):
    return {"url": hub.url, "token": hub.token, "viewport": VIEWPORT}


@pytest.fixture(scope="module")
def engine(tasks, keywords):
    with BlockingEngine(Engine(tasks, **keywords, max_steps=None)) as blocking:
        yield blocking


@pytest.fixture
def new_engine(tasks, keywords):
    """Starts engines that end with the test."""
    with ExitStack() as stack:
        yield lambda path=tasks, **more: stack.enter_context(
            BlockingEngine(Engine(path, **keywords | more))
        )


@pytest.fixture(scope="module")
def spare_rollouts(engine):
    """One setup serves a whole module: a rollout costs nothing until it starts."""
    return engine.run(engine.engine.group("desk", 100, clock="2031-05-14T09:00:00Z", seed=7))


@pytest.fixture
def open_desk(engine, spare_rollouts):
    opened = []

    def open_(html="", script=""):
        opened.append(rollout := spare_rollouts.pop())
        engine.run(rollout.start())
        rollout.stage.episode.session("desk", SID).set({"html": html, "script": script, "log": []})
        return Desk(engine, rollout)

    yield open_
    for rollout in opened:
        engine.run(rollout.close())
