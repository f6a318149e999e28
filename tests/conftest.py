import asyncio
import shutil
import subprocess
import uuid
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from hub.browser.chromium import launch_options
from hub.client.connection import blocking_http
from hub.launch import launch_hub

FIXTURE_APPS = Path(__file__).with_name("fixture_apps")
FIXTURE_FLAGS = ("--apps", FIXTURE_APPS)


def pytest_addoption(parser):
    parser.addoption(
        "--apps", type=Path, help="also check every bundle that is built in this folder"
    )
    parser.addoption("--all", action="store_true", help="also run the tests that are marked slow")


def pytest_sessionstart(session):
    """Hubs serve the bundled runtime, so tests would not see an edit to its source."""
    if shutil.which("node") and not hasattr(session.config, "workerinput"):
        subprocess.run([Path(__file__).parents[1] / "scripts/build-runtime"], check=True)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def hub():
    """A hub with the built-in apps and the fixture apps."""
    with launch_hub(*FIXTURE_FLAGS) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def start_hub():
    """Starts hubs that end with the test."""
    with ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(launch_hub(*flags, **options))


@pytest.fixture
def sid():
    return str(uuid.uuid4())


@pytest.fixture(scope="session")
def http(hub):
    with blocking_http(hub.url) as client:
        client.base_url = hub.url
        yield client


@pytest.fixture(scope="session")
def admin(hub):
    with blocking_http(hub.url) as client:
        client.base_url = hub.url
        client.headers["Authorization"] = f"Bearer {hub.token}"
        yield client


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        yield browser
        browser.close()


@contextmanager
def no_running_loop():
    """Playwright's loop counts as running between its calls, which would stop any other."""
    running = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        if running:
            asyncio._set_running_loop(running)


@pytest.fixture(autouse=True)
def _own_event_loop(request):
    with nullcontext() if "browser" in request.fixturenames else no_running_loop():
        yield


@pytest.fixture(autouse=True, scope="session")
def _commands_have_their_own_loop():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CliRunner, "invoke", no_running_loop()(CliRunner.invoke))
        yield


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(30_000)
        yield context


@pytest.fixture
def page(context):
    return context.new_page()


@pytest.fixture
def copy_app(tmp_path):
    """Copies the fixture app to a folder of this name, whose parent can be mounted."""
    return lambda name: shutil.copytree(FIXTURE_APPS / "notes_mock", tmp_path / "apps" / name)
