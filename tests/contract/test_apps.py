"""One case for each app and check. `pytest tests/contract --apps DIR` adds the bundles in DIR."""

import pytest

from hub.browser.results import CHECKS
from hub.bundles.sites import Sites
from hub.catalog import load_catalog
from hub.launch import launch_hub
from hub.settings import Settings
from tests.conftest import FIXTURE_FLAGS

CATALOG = load_catalog()
OWN_APPS = [*(name for name, app in CATALOG.items() if app.built_in), "notes"]


def pytest_generate_tests(metafunc):
    if "mounted" in metafunc.fixturenames:
        folder = metafunc.config.getoption("--apps")
        sites = Sites(Settings(apps=folder)).all() if folder else []
        metafunc.parametrize("mounted", [site.name for site in sites if site.kind == "mounted"])


@pytest.fixture(scope="module")
def own_hub():
    """Not the shared one, since a check gives the hub the defaults that it lacks."""
    with launch_hub(*FIXTURE_FLAGS) as running:
        yield running


@pytest.fixture(scope="module")
def mounted_hub(pytestconfig):
    with launch_hub("--apps", pytestconfig.getoption("--apps").resolve()) as running:
        yield running


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.parametrize("app", OWN_APPS)
def test_own_app(check, own_hub, app, name):
    outcome = check(own_hub.url, app, own_hub.token)[name]
    assert outcome.result == "pass", outcome.detail


@pytest.mark.parametrize("name", CHECKS)
def test_mounted_app(check, mounted_hub, mounted, name):
    outcome = check(mounted_hub.url, mounted, mounted_hub.token)[name]
    if outcome.result == "skip":
        pytest.skip(outcome.detail)
    if outcome.result == "fail" and mounted in CATALOG and CATALOG[mounted].blank_on_load:
        pytest.xfail(f"broken on its own server too: {outcome.detail}")
    assert outcome.result == "pass", outcome.detail
