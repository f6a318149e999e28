"""Under a memory cap of 1 GiB, requests past the default limits are refused and others served."""

import contextlib
import gzip
import resource
import select
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from hub.launch import launch_hub
from tests.faults.kit import begin_write, call, current, dial, post, read_answer

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")

MIB = 1024 * 1024
GIB = 1024 * MIB


@pytest.fixture(scope="module")
def capped_hub():
    with launch_hub("--read-timeout", "2") as hub:
        resource.prlimit(hub.process.pid, resource.RLIMIT_DATA, (GIB, GIB))
        yield hub


@pytest.fixture
def url(capped_hub):
    """After each test, the session that the bad requests named is as it was."""
    post(capped_hub.url, "s", "set", {"n": 1}).ok()
    yield capped_hub.url
    assert current(capped_hub.url, "s") == {"n": 1}
    assert "Traceback" not in capped_hub.log.read_text()


def assert_others_are_served(url):
    post(url, "other", "set", {"served": True}).ok()
    assert current(url, "other") == {"served": True}


def assert_refused(answer, status, cause):
    assert answer.status == status, answer.body[:200]
    assert cause in answer.json()["error"]


def test_an_oversized_body_is_refused_before_any_of_it_is_sent(url):
    with begin_write(url, "s", 2 * GIB) as connection:
        assert_refused(read_answer(connection), 413, "--max-body")


def test_an_endless_chunked_body_is_refused_at_the_limit(url):
    chunk = b"%x\r\n%b\r\n" % (MIB, b" " * MIB)
    sent = 0
    with begin_write(url, "s", None) as connection:
        while not select.select([connection], [], [], 0)[0]:
            assert sent < 128, "the hub is still reading at twice its limit"
            with contextlib.suppress(ConnectionError):
                connection.sendall(chunk)
            sent += 1
            if sent == 32:
                assert_others_are_served(url)
        assert_refused(read_answer(connection), 413, "--max-body")


@pytest.mark.parametrize("member_size", [MIB, 96 * MIB], ids=["small members", "large members"])
def test_gzip_bombs_are_refused(url, member_size):
    bomb = gzip.compress(b" " * member_size) * (2 * GIB // member_size)

    def send(_):
        return call(f"{url}/drive/post?sid=s", bomb, headers={"Content-Encoding": "gzip"})

    with ThreadPoolExecutor(12) as threads:
        answers = threads.map(send, range(12))
        assert_others_are_served(url)
        for answer in answers:
            assert_refused(answer, 413, "--max-body")


@pytest.mark.parametrize(
    ("opening", "closing", "depth"),
    [(b"[", b"]", 5_000_000), (b'{"a":', b"}", 1_000_000), (b"[[],", b"]", 1_000_000)],
)
def test_deep_nesting_is_refused(url, opening, closing, depth):
    for ending in (closing * depth + b"}}", b""):
        body = b'{"state":{"a":' + opening * depth + b"1" + ending
        assert call(f"{url}/drive/post?sid=s", body).status == 400


def test_stalled_clients_are_cut_off_while_others_are_served(url):
    with contextlib.ExitStack() as stack:
        in_body = [stack.enter_context(begin_write(url, "s", 60 * MIB)) for _ in range(100)]
        in_head = [stack.enter_context(dial(url)) for _ in range(100)]
        for connection in in_body:
            connection.sendall(b'{"state":')
        for connection in in_head[:50]:
            connection.sendall(b"POST /drive/post HTTP/1.1\r\nHost: loc")
        assert_others_are_served(url)
        for connection in in_body:
            assert_refused(read_answer(connection), 408, "--read-timeout")
        for connection in in_head:
            assert connection.recv(12) in (b"", b"HTTP/1.1 408")


def test_an_endless_header_is_refused(url, capped_hub):
    before = psutil.Process(capped_hub.process.pid).memory_info().rss
    with dial(url) as connection, pytest.raises(ConnectionError):  # noqa: PT012
        connection.sendall(b"GET /drive/go HTTP/1.1\r\nX-Long: ")
        for _ in range(64):
            connection.sendall(b"a" * MIB)
    assert psutil.Process(capped_hub.process.pid).memory_info().rss < before + 32 * MIB
