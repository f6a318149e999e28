import json

import pytest
from click.testing import CliRunner

from hub.cli import main
from hub.tasks import Engine
from hub.tasks.sizing import Machine
from tests.desktop.kit import bundle

RUN = "import subprocess\nsubprocess.run({})"


def listed(path):
    result = CliRunner().invoke(main, ["tasks", "list", str(path), "--json"])
    return {row["id"]: row for row in map(json.loads, result.stdout.splitlines())}, result.stderr


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"app_type": "blender"}, "needs blender,"),
        ({"setup": "launch_gui(f'google-chrome {url}')"}, "needs a browser for other pages"),
        ({"setup": "import requests\nrequests.get(url)"}, "needs a network"),
        ({"reward": RUN.format("['python3', 'answer.py']")}, "its reward runs python3"),
        ({"reward": RUN.format("'sync; git log | wc', shell=True")}, "its reward runs git"),
        ({"reward": RUN.format("command()")}, "a program that it does not name"),
        ({"reward": "import sys\nsys.path.insert(0, '.')\nimport answer"}, "code that it loads"),
        ({"reward": "open('/proc/1/cmdline')"}, "the desktop's processes"),
        ({"reward": "import b", "files": {"b.py": "exec(open('a').read())"}}, "code that it"),
        ({"reward": "try:\n import no_such\nexcept: pass"}, "the Python module no_such"),
        ({"config": [{"type": "open", "parameters": {"path": "a.xyz"}}]}, "that opens a.xyz"),
        ({"evaluator": {"postconfig": [{"type": "execute", "command": "pkill x"}]}}, "runs pkill"),
        ({"setup": "launch('evince a.pdf')", "reward": "page.widgets()"}, "a form in Evince"),
        ({"reward": "open('/home/user/.config/google-chrome/x')"}, "looks inside the browser"),
    ],
)
def test_a_task_that_cannot_be_scored_soundly_is_skipped(tmp_path, parts, reason):
    bundle(tmp_path, "task", **parts)
    entry = listed(tmp_path)[0]["task"]
    assert (entry["status"], reason in entry["reason"]) == ("skipped", True), entry


@pytest.mark.usefixtures("display")
def test_the_list_sums_up_what_an_install_would_add(tmp_path):
    bundle(tmp_path, "ready", reward=RUN.format("['bash', '-n', 'answer.sh']"))
    for name, modules in {"a": "one_x", "b": "one_x", "c": "one_x, two_x"}.items():
        bundle(tmp_path, name, setup=f"import {modules}")
    entries, summary = listed(tmp_path)
    assert entries["ready"]["status"] == "ready"
    assert "the Python module one_x: 3 tasks need it, and 2 lack nothing else" in summary
    assert "the Python module two_x: 1 task needs it, and 0 lack nothing else" in summary


@pytest.mark.usefixtures("display")
def test_fewer_desktops_than_web_rollouts_are_open_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(Machine, "here", lambda: Machine(96, 4 << 30))
    bundle(tmp_path, "a")
    assert (Machine.here().capacity, Engine(tmp_path).capacity) == (25, 8)
    assert Engine(tmp_path, capacity=30).capacity == 30
