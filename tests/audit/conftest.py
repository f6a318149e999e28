import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.cli import main
from hub.launch import launch_hub
from tests.tasks.kit import APPS, read_rows


@pytest.fixture(scope="package")
def hub():
    with launch_hub("--apps", APPS) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@dataclass
class Cli:
    """`cua-hub tasks` in this process, with `folder` as the working folder."""

    hub: object
    folder: Path

    def __call__(self, *words, code=0):
        words = ["tasks", *map(str, words), "--url", self.hub.url]
        env = {"CUA_GYM_ADMIN_TOKEN": self.hub.token}
        result = CliRunner().invoke(main, words, env=env, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    def audit(self, *flags, path="tasks", code=0):
        self("audit", path, *flags, code=code)
        return json.loads((self.folder / "audit-report/report.json").read_text())["tasks"]

    def rows(self, name="results.jsonl"):
        return {row["task"]: row for row in read_rows(self.folder / name)}


@pytest.fixture
def cli(hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Cli(hub, tmp_path)
