"""The examples in docs/client.md run as written."""

import inspect
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from hub.client import Episode, HubClient, Session

MANUAL = (Path(__file__).parents[2] / "docs/client.md").read_text(encoding="utf-8")
BLOCKING, ASYNC, FIXTURE = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


def test_the_first_example_rewards_only_a_clean_success(hub, client, capsys):
    star = {"op": "replace", "path": "/emails/0/starred", "value": True}
    read = {"op": "replace", "path": "/emails/0/read", "value": True}
    stray = {"op": "add", "path": "/drafts", "value": ["oops"]}
    plays = iter([[star], [star, read], [star, stray], [read], [], [], [], []])

    def run_agent(url):
        episode = client.find_episode(re.search(r"/p-([^-]+)-", url)[1])
        episode.session("gmail", parse_qs(urlsplit(url).query)["sid"][0]).patch(next(plays))

    exec(BLOCKING, {"url": hub.url, "token": hub.token, "run_agent": run_agent})
    assert capsys.readouterr().out.split() == ["1.0"] * 2 + ["0.0"] * 6


def test_the_async_example_prints_each_forks_diff(hub, capsys):
    with ThreadPoolExecutor() as pool:
        pool.submit(exec, ASYNC, {"url": hub.url, "token": hub.token}).result()
    assert capsys.readouterr().out.split() == ["{}", "{}"]


def test_another_project_gets_the_fixture_with_its_own_flags(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\ncua_hub_args = --max-sid 5 --catalog a.toml\n")
    (tmp_path / "a.toml").write_text("[apps.extra]\n")
    (below := tmp_path / "below").mkdir()
    (tmp_path / "test_manual.py").write_text(FIXTURE)
    (tmp_path / "test_flags.py").write_text(
        "import hub, pytest\n"
        "def test_the_limit_holds(cua_hub):\n"
        "    with pytest.raises(hub.HubError, match='sid'):\n"
        "        cua_hub.session('slack', 'too long').set({})\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'temp'}"]
    run = subprocess.run([*command, ".."], cwd=below, capture_output=True, text=True)
    assert "2 passed" in run.stdout, run.stdout + run.stderr
    assert not list(tmp_path.rglob(".mock-states"))


@pytest.mark.parametrize("kind", [HubClient, Episode, Session])
def test_the_manual_lists_every_method_with_its_parameters(kind):
    heading = "Client" if kind is HubClient else kind.__name__
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    listed = {
        name: re.findall(r"(?:^|, )(\w+)", parameters)
        for name, parameters in re.findall(r"^\| `(\w+)\((.*?)\)` \|", section, re.MULTILINE)
    }
    assert listed == {
        name: list(inspect.signature(method).parameters)[1:]
        for name, method in vars(kind).items()
        if not name.startswith("_")
    }
