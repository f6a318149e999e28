import json
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from click.testing import CliRunner

from hub.cli import main
from hub.client.connection import blocking_http
from hub.launch import launch_hub
from hub.sandbox import Sandbox
from tests.tasks.kit import APPS, read_rows


@pytest.fixture(autouse=True)
def listings(tmp_path_factory, monkeypatch):
    """The cache of listings, which is otherwise in the user's home."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("CUA_HUB_CACHE_DIR", str(folder))
    return folder / "tasks"


@pytest.fixture(scope="package")
def hub(tmp_path_factory):
    """Serves the tally app under its own name, and under some of the dataset's."""
    apps = tmp_path_factory.mktemp("apps")
    for name in ("tally", "notion", "google_docs", "jira"):
        (apps / f"{name}_mock").symlink_to(APPS / "tally_mock")
    with launch_hub("--apps", apps) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="package")
def admin(hub):
    with blocking_http(hub.url) as client:
        client.base_url, client.headers["Authorization"] = hub.url, f"Bearer {hub.token}"
        yield client


@dataclass
class Cli:
    """`cua-hub tasks` on the folder `tasks`, in this process."""

    hub: object
    tasks: Path
    out: Path
    env: dict = field(default_factory=dict)
    last = None

    def __call__(self, verb, *flags, path=None, code=0):
        words = ["tasks", verb, path or self.tasks, *flags]
        words += [] if verb == "list" else ["--url", self.hub.url]
        env = {"CUA_GYM_ADMIN_TOKEN": self.hub.token} | self.env
        self.last = CliRunner().invoke(main, list(map(str, words)), env=env, catch_exceptions=False)
        assert self.last.exit_code == code, self.last.output
        return self.last

    def listed(self, *flags, **options):
        lines = self("list", "--json", *flags, **options).stdout.splitlines()
        return {entry["id"]: entry for entry in map(json.loads, lines)}

    def run(self, agent, *flags, **options):
        self("run", "--agent", agent, "--out", self.out, *flags, **options)
        return read_rows(self.out)

    def outcomes(self, agent, *flags, **options):
        """By task, its reward; or its status and reason, where it has a reason."""
        return {
            row["task"]: f"{row['status']} {row['reward']}: {row['reason']}"
            if row["reason"]
            else row["reward"]
            for row in self.run(agent, "--overwrite", *flags, **options)
        }

    def trace(self, task, rollout=0):
        return json.loads(self.trace_file(task, rollout).read_text())

    def trace_file(self, task, rollout=0, name="trace.json"):
        return self.out.with_suffix(".traces") / task / str(rollout) / name


@pytest.fixture
def cli(hub, tmp_path):
    (tmp_path / "tasks").mkdir()
    return Cli(hub, tmp_path / "tasks", tmp_path / "results.jsonl")


@pytest.fixture(params=["bubblewrap", "rewrite"])
def isolation(request):
    if request.param == "bubblewrap":
        request.getfixturevalue("bubblewrap")
    return "--isolation", request.param


@pytest.fixture(scope="package")
def bubblewrap(tmp_path_factory):
    if not (found := Sandbox("auto", tmp_path_factory.mktemp("trial"))).confines:
        pytest.skip(str(found))
