import pytest
from click.testing import CliRunner

from hub import HubClient
from hub.cli import main


@pytest.fixture(scope="package")
def client(hub):
    with HubClient(hub.url, hub.token) as client:
        yield client


@pytest.fixture
def tasks_cli(hub, tmp_path, monkeypatch):
    """Runs `cua-hub tasks` in an empty folder, and returns all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(verb, *arguments, status=0):
        words = ["tasks", verb, *map(str, arguments)]
        words += ["--url", hub.url] if verb in ("run", "verify", "replay") else []
        env = {"CUA_GYM_ADMIN_TOKEN": hub.token}
        result = CliRunner().invoke(main, words, env=env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout if "--json" in words else result.output

    return run
