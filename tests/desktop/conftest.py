import pytest

from hub.sandbox import diagnose
from hub.tasks.formats.desktop.needs import Needs


@pytest.fixture(autouse=True)
def listings(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CUA_HUB_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def display():
    if lacking := diagnose() or Needs().lacking():
        pytest.skip(f"no desktop starts here: {lacking}")
