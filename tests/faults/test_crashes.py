"""A hub that is killed, or asked to stop, while it is being written to."""

import contextlib
import http.client
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.faults.kit import begin_write, current, go, is_listening, post, read_answer
from tests.store.redis_server import free_port, wait_until


class Writer:
    """Writes numbered states to one session, and knows which of them were acknowledged."""

    def __init__(self, url, size):
        self.url, self.size, self.sid = url, size, f"size-{size}"
        self.acknowledged = 0

    def state(self, number):
        return {"number": number, "filler": random.Random(number).randbytes(self.size).hex()}

    def write_until_cut_off(self):
        with contextlib.suppress(ConnectionError, http.client.HTTPException):
            while True:
                post(self.url, self.sid, "set_current", self.state(self.acknowledged + 1)).ok()
                self.acknowledged += 1

    def check(self):
        """The write that was in flight may have been kept too, but only as a whole."""
        reply = go(self.url, self.sid).ok()
        number = reply["current_state"]["number"]
        assert number in (self.acknowledged, self.acknowledged + 1)
        assert reply["current_state"] == self.state(number)
        assert reply["initial_state"] == self.state(0)
        self.acknowledged = number


@contextlib.contextmanager
def killed_afterwards(restarter, url):
    restarter.stdin.write(b"\n")
    pid = int(restarter.stdout.readline())
    try:
        wait_until(lambda: is_listening(url), "the hub has restarted")
        yield
    finally:
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: not is_listening(url), "the hub is dead")


@pytest.mark.parametrize("kills", [5, pytest.param(100, marks=pytest.mark.slow)])
def test_kills_lose_no_acknowledged_write(tmp_path, kills):
    """The small history cap makes kills fall on rewrites of a log as well as on appends."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    writers = [Writer(url, size) for size in (10, 100, 2_000, 10_000, 40_000, 150_000)]
    flags = ["--port", str(port), "--state-dir", tmp_path, "--history-bytes", "200000"]
    command = [sys.executable, Path(__file__).with_name("restarter.py"), "serve", *flags]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    chance = random.Random(0)
    with subprocess.Popen(command, **pipes) as restarter, ThreadPoolExecutor(6) as threads:
        with killed_afterwards(restarter, url):
            for writer in writers:
                post(url, writer.sid, "set", writer.state(0)).ok()
        for _ in range(kills):
            with killed_afterwards(restarter, url):
                list(threads.map(Writer.check, writers))
                before = writers[-1].acknowledged
                running = [threads.submit(writer.write_until_cut_off) for writer in writers]
                while writers[-1].acknowledged == before and not running[-1].done():
                    time.sleep(0.001)
                time.sleep(chance.uniform(0, 0.03))
            for writing in running:
                writing.result()
        with killed_afterwards(restarter, url):
            list(threads.map(Writer.check, writers))
    assert writers[-1].acknowledged >= kills


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_a_stopping_hub_finishes_the_write_in_flight(start_hub, tmp_path, stop):
    hub = start_hub(state_dir=tmp_path)
    body = b'{"state": {"kept": true}}'
    with begin_write(hub.url, "s", len(body), "Expect: 100-continue") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        hub.process.send_signal(stop)
        wait_until(lambda: not is_listening(hub.url), "the hub takes no more connections")
        connection.sendall(body)
        assert read_answer(connection).ok()["success"]
    assert hub.process.wait(60) == 0
    assert "Traceback" not in hub.log.read_text()
    assert current(start_hub(state_dir=tmp_path).url, "s") == {"kept": True}
