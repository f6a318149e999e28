"""`--workers`: several processes behind one port."""

import subprocess
import sys

import psutil
import pytest

from tests.faults.kit import begin_write, call, current, is_listening, metric, post, read_answer
from tests.processes import is_alive
from tests.store.redis_server import wait_until


@pytest.fixture
def team(start_hub, redis):
    return start_hub("--store", redis.url, "--workers", "2")


def workers(hub):
    return list(filter(is_alive, psutil.Process(hub.process.pid).children()))


def test_workers_share_sessions_the_admin_token_and_metrics(team):
    """Each worker is paused in turn, so the other has to answer."""
    counted = []
    for number, paused in enumerate(workers(team)):
        paused.suspend()
        try:
            post(team.url, "s", "set_current", {str(number): True}, merge=True).ok()
            call(f"{team.url}/_hub/episodes", {}, token=team.token).ok()
            assert call(f"{team.url}/drive/post", b"broken").status == 400
            counted.append(metric(team.url, "cua_hub_requests_total", status="400"))
        finally:
            paused.resume()
    assert {"0", "1"} <= current(team.url, "s").keys()
    assert counted == [1, 2]


def test_a_killed_worker_is_replaced_and_all_end_with_a_killed_supervisor(team):
    post(team.url, "s", "set", {"n": 1}).ok()
    first = workers(team)
    for worker in first:
        worker.kill()
    wait_until(lambda: len(set(workers(team)) - set(first)) == 2, "both are replaced")
    assert current(team.url, "s") == {"n": 1}
    team.process.kill()
    wait_until(lambda: not is_listening(team.url), "the workers have stopped")


def test_stopping_workers_finish_the_write_in_flight(team):
    body = b'{"state": {"kept": true}}'
    running = workers(team)
    with begin_write(team.url, "s", len(body), "Expect: 100-continue") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        team.process.terminate()
        wait_until(lambda: not is_listening(team.url), "no more connections are taken")
        connection.sendall(body)
        assert read_answer(connection).ok()["success"]
    assert team.process.wait(60) == 0
    assert not any(worker.is_running() for worker in running)


def test_workers_that_cannot_use_redis_stop_with_the_cause(redis, tmp_path):
    flags = ["--store", redis.url.replace("open-sesame", "hunter2"), "--workers", "2"]
    command = [sys.executable, "-m", "hub", "serve", "--port", "0", *flags]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert "refused the user or password" in result.stderr
    assert "hunter2" not in result.stdout + result.stderr
    assert "Traceback" not in result.stderr
