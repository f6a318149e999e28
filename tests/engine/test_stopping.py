"""A run whose hub dies or freezes, and one that is killed."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from hub.client.connection import blocking_http
from tests.engine.kit import APPS, desk_task
from tests.processes import command_of, is_alive
from tests.tasks.kit import read_rows, wait_until

#: The run waits in the second task's reward, with its page open.
WAITING = 'subprocess.run(["sleep", "600"])'


def episodes(hub):
    with blocking_http(hub.url) as http:
        headers = {"Authorization": f"Bearer {hub.token}"}
        return http.get(f"{hub.url}/_hub/episodes", headers=headers).json()["total"]


def command(hub, folder, *flags):
    words = ["tasks", "run", folder / "tasks", "--agent=noop", "--jobs=1", "--url", hub.url]
    return {
        "args": [sys.executable, "-m", "hub", *words, "--out", folder / "rows.jsonl", *flags],
        "env": os.environ | {"CUA_GYM_ADMIN_TOKEN": hub.token, "TMPDIR": str(folder)},
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.PIPE,
        "text": True,
    }


@contextmanager
def running(hub, folder, *flags):
    """A run that has written its first row."""
    with subprocess.Popen(
        **command(hub, folder, *flags),
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            rows = folder / "rows.jsonl"
            wait_until(lambda: run.poll() is not None or (rows.exists() and rows.read_text()))
            assert run.poll() is None, run.stderr.read()
            yield run
        finally:
            run.kill()


def waiting_run_parts(run):
    """The run's processes, once its second reward is among them."""
    found = []

    def has_reward():
        found[:] = psutil.Process(run.pid).children(recursive=True)
        return ["sleep", "600"] in map(command_of, found)

    wait_until(has_reward)
    return found


@pytest.fixture
def two_tasks(tmp_path):
    desk_task(tmp_path / "tasks", "a")
    desk_task(tmp_path / "tasks", "b", reward=WAITING)
    return tmp_path


def test_a_run_stops_when_its_hub_dies_and_then_resumes(start_hub, tmp_path):
    desk_task(tmp_path / "tasks")
    hub = start_hub("--apps", APPS)
    with running(hub, tmp_path, "--rollouts=6") as run:
        hub.process.kill()
        said = run.communicate()[1]
    assert run.returncode == 1
    assert "no longer works" in said
    assert "--resume" in said
    assert {row["status"] for row in read_rows(tmp_path / "rows.jsonl")} == {"scored"}
    resumed = command(start_hub("--apps", APPS), tmp_path, "--rollouts=6", "--resume")
    subprocess.run(**resumed, check=True)
    assert [row["status"] for row in read_rows(tmp_path / "rows.jsonl")] == ["scored"] * 6


def test_ctrl_c_does_not_wait_for_a_frozen_hub(start_hub, two_tasks):
    hub = start_hub("--apps", APPS)
    with running(hub, two_tasks) as run:
        parts = waiting_run_parts(run)
        hub.process.send_signal(signal.SIGSTOP)
        try:
            run.send_signal(signal.SIGINT)
            # A single call to the hub would wait for longer.
            assert run.wait(45) == 130
        finally:
            hub.process.send_signal(signal.SIGCONT)
    wait_until(lambda: not any(map(is_alive, parts)))
    assert not list(two_tasks.glob("cua-*"))


def test_a_killed_run_leaves_no_script_or_browser(start_hub, two_tasks):
    with running(start_hub("--apps", APPS), two_tasks) as run:
        parts = waiting_run_parts(run)
    wait_until(lambda: not any(map(is_alive, parts)))


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_a_killed_runs_episodes_expire_in_minutes(start_hub, two_tasks):
    hub = start_hub("--apps", APPS)
    with running(hub, two_tasks, "--script-timeout=20") as run:
        waiting_run_parts(run)
    assert episodes(hub)
    wait_until(lambda: not episodes(hub), seconds=300)


@pytest.mark.parametrize("isolation", ["rewrite", "auto"])
def test_a_run_killed_just_as_it_starts_a_script_leaves_none(tmp_path, isolation):
    program = """import os, pathlib, socket, sys, threading
from hub.sandbox import Mount, Sandbox, View

def die_once_it_has_started(frame, event, _):
    if event == "return" and frame.f_code is socket.recv_fds.__code__:
        os.kill(os.getpid(), 9)

threading.setprofile(die_once_it_has_started)
folder = pathlib.Path(sys.argv[1])
view = View([Mount(folder, "/task")], folder, folder)
Sandbox(sys.argv[2], folder).start(["sleep", sys.argv[3]], view).wait_blocking(60)
"""
    mark = f"60.{os.getpid()}"
    run = subprocess.run([sys.executable, "-c", program, tmp_path, isolation, mark])
    assert run.returncode == -signal.SIGKILL

    def is_left(process):
        return bool({mark, str(tmp_path)} & set(process.info["cmdline"] or ()))

    wait_until(lambda: not any(map(is_left, psutil.process_iter(["cmdline"]))), seconds=20)
