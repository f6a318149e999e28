from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.cli import main

APPS = Path(__file__).with_name("apps")


@pytest.fixture(scope="package")
def cache(tmp_path_factory):
    """An app is studied once for all of these tests."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="package")
def cli(cache):
    def run(*words, code=0, served=True, cache=cache):
        words = [*map(str, words), *(["--apps", str(APPS)] * served)]
        env = {"CUA_HUB_CACHE_DIR": str(cache)}
        result = CliRunner().invoke(main, words, env=env, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return run


@pytest.fixture(scope="package")
def mined(cli, tmp_path_factory):
    out = tmp_path_factory.mktemp("mined")
    cli("tasks", "mine", "chores", "--out", out, "--count", 9)
    return out
