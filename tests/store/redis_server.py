"""Real Redis servers for tests, on ports and in folders of their own."""

import contextlib
import shutil
import socket
import subprocess
import time

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, patience=60):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
    return result


class RedisServer:
    """A context manager. It can be killed and started again on the same port and folder."""

    def __init__(self, folder, *flags, password=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.flags = [*flags, *(["--requirepass", password] if password else [])]
        self.port = free_port()
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 1), protocol=2)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.kill()

    def start(self):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        assert program, "these tests need redis-server or valkey-server: run scripts/test"
        address = ["--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen(
            [program, *address, "--save", "", "--logfile", "log", *self.flags], cwd=self.folder
        )
        wait_until(self._answers, "Redis answers")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with contextlib.suppress(redis.ConnectionError):
            return self.client.ping()


@contextlib.contextmanager
def redis_cluster(folder):
    """Two nodes with half of the slots each."""
    buses = [str(free_port()), str(free_port())]
    with contextlib.ExitStack() as stack:
        nodes = []
        for bus, slots in zip(buses, [(0, 8191), (8192, 16383)], strict=True):
            flags = ["--cluster-enabled", "yes", "--cluster-port", bus]
            nodes.append(node := stack.enter_context(RedisServer(folder / bus, *flags)))
            node.client.execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
        nodes[0].client.execute_command("CLUSTER", "MEET", "127.0.0.1", nodes[1].port, buses[1])
        wait_until(
            lambda: all(b"state:ok" in n.client.execute_command("CLUSTER", "INFO") for n in nodes),
            "the cluster has formed",
        )
        yield nodes
