"""Where bubblewrap does not work, code from outside does not run, and the user is told why."""

import os
import sys

import pytest

from hub.sandbox import diagnose
from tests.tasks.kit import bundle, write_files


@pytest.fixture
def broken_bubblewrap(tmp_path, monkeypatch):
    fake = tmp_path / "bwrap"
    fake.write_text("#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1\n")
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")


def test_a_task_from_outside_is_refused_unless_the_user_asks(cli, broken_bubblewrap, tmp_path):
    mark = tmp_path / "ran"
    touch = f"import posix\nposix.open({str(mark)!r}, posix.O_CREAT)"
    bundle(cli.tasks, "bundle", setup=touch)
    write_files(cli.tasks / "module", {"task.py": touch})
    assert cli.listed()["module"]["status"] == "skipped"
    refusals = cli.outcomes("golden")
    assert set(refusals) == {"bundle", "module"}
    for refusal in refusals.values():
        assert refusal.startswith("skipped None: this task needs a sandbox")
        assert "bwrap: No permissions" in refusal
        assert "--isolation rewrite" in refusal
    assert not mark.exists()
    assert cli.outcomes("golden", "--id", "bundle", "--isolation", "rewrite") == {"bundle": 1}
    assert mark.exists()
    cli.outcomes("golden", "--isolation", "bubblewrap", code=1)
    assert "there is no sandbox" in cli.last.stderr


@pytest.mark.slow
def test_built_in_tasks_run_but_not_an_agents_commands(cli, broken_bubblewrap, tmp_path):
    listed = cli.listed(path="builtin:examples")
    in_a_browser = (e for e in listed.values() if "libreoffice" not in str(e["apps"]))
    assert {entry["status"] for entry in in_a_browser} == {"ready"}
    module = next(id for id, entry in listed.items() if entry["kind"] == "module")
    assert cli.outcomes("noop", "--id", module, path="builtin:examples") == {module: 0}
    (agent := tmp_path / "agent.py").write_text(
        "async def play(rollout):\n    await rollout.step({'type': 'shell', 'command': 'true'})\n"
    )
    flags = ("--id", "parcel-quote", "--condition", "code-only")
    (refusal,) = cli.outcomes(f"{agent}:play", *flags, path="builtin:examples").values()
    assert refusal.startswith("skipped None: an agent's code needs a sandbox")


APPARMOR = {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}


@pytest.mark.parametrize(
    ("files", "kind", "remedy"),
    [
        (APPARMOR, "apparmor", "apparmor_parser -r"),
        (APPARMOR | {".dockerenv": ""}, "container", "seccomp=unconfined"),
        ({"proc/self/status": "Name:\tpython\nSeccomp:\t2\n"}, "container", "seccomp=unconfined"),
        ({"proc/sys/user/max_user_namespaces": "0\n"}, "turned_off", "user.max_user_namespaces="),
        ({}, "unknown", "user namespaces"),
    ],
)
def test_the_remedy_fits_the_machine(broken_bubblewrap, tmp_path, files, kind, remedy):
    obstacle = diagnose(write_files(tmp_path / "root", files))
    assert obstacle.kind == kind
    assert "bwrap: No permissions" in obstacle.cause
    assert remedy in obstacle.remedy


def test_a_machine_with_no_bubblewrap_is_told_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install bubblewrap" in diagnose().remedy
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "macOS" in diagnose().cause
