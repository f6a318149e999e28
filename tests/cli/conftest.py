import pytest
from click.testing import CliRunner

from hub.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `cua-hub` in an empty folder, and returns its output."""
    monkeypatch.chdir(tmp_path)

    def cli(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stderr if status else result.stdout

    return cli
