"""One case for each app and check. `pytest tests/contract --apps DIR` adds the bundles in DIR."""

from functools import cache

import pytest

from hub.bundles.sites import Sites
from hub.catalog import load_catalog
from hub.contract.results import CHECKS
from hub.launch import launch_hub
from hub.settings import Settings
from tests.conftest import FIXTURE_FLAGS

CATALOG = load_catalog()
OWN_APPS = [*(name for name, app in CATALOG.items() if app.stands_in_for), "notes"]


def pytest_generate_tests(metafunc):
    if "mounted" in metafunc.fixturenames:
        folder = metafunc.config.getoption("--apps")
        sites = Sites(Settings(apps=folder, stand_in="none")).all() if folder else []
        metafunc.parametrize("mounted", [site.name for site in sites if site.kind == "mounted"])


@pytest.fixture(scope="module")
def own_outcomes(check):
    """Not on the shared hub, since a check gives a hub the defaults that it lacks."""
    with launch_hub(*FIXTURE_FLAGS) as hub:
        yield cache(lambda app: check(hub.url, app, hub.token))


@pytest.fixture(scope="module")
def mounted_outcomes(check, pytestconfig):
    with launch_hub("--apps", pytestconfig.getoption("--apps"), "--stand-in=none") as hub:
        yield cache(lambda app: check(hub.url, app, hub.token))


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.parametrize("app", OWN_APPS)
def test_own_app(own_outcomes, app, name):
    outcome = own_outcomes(app)[name]
    assert outcome.result == "pass", outcome.detail


@pytest.mark.parametrize("name", CHECKS)
def test_mounted_app(mounted_outcomes, mounted, name):
    outcome = mounted_outcomes(mounted)[name]
    if outcome.result == "skip":
        pytest.skip(outcome.detail)
    if outcome.result == "fail" and mounted in CATALOG and CATALOG[mounted].blank_on_load:
        pytest.xfail(f"broken on its own server too: {outcome.detail}")
    assert outcome.result == "pass", outcome.detail
