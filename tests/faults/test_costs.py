"""Under a memory cap of 2 GB, no small request costs much, and another session is served."""

import gzip
import json
import resource
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import jsonpatch
import pytest

from hub.launch import launch_hub
from tests.faults.kit import call, current, post
from tests.server.kit import Harness, assert_error

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")

CAP = 2_000_000_000
DOUBLE = {"op": "copy", "from": "/a", "path": "/a/-"}


@pytest.fixture(scope="module")
def capped_hub():
    with launch_hub() as hub:
        resource.prlimit(hub.process.pid, resource.RLIMIT_DATA, (CAP, CAP))
        yield hub


@pytest.fixture
def session(capped_hub, sid):
    """Another session is written and read back for as long as the test runs."""
    ended = threading.Event()

    def neighbour():
        while True:
            last = ended.wait(0.1)
            post(capped_hub.url, "other", "set", {"sid": sid}).ok()
            assert current(capped_hub.url, "other") == {"sid": sid}
            if last:
                return

    with ThreadPoolExecutor(1) as thread:
        served = thread.submit(neighbour)
        yield (harness := Harness(f"{capped_hub.url}/drive", sid))
        ended.set()
        served.result()
    harness.post("delete")


@pytest.mark.parametrize(
    ("seed", "patch", "cause"),
    [
        (["x" * 1000], [DOUBLE] * 17, "--max-body"),
        (["x" * 1000], [DOUBLE] * 60, "--max-body"),
        ([], [DOUBLE] * 23, "values"),
        ("x" * 2**20, [{"op": "copy", "from": "/a", "path": "/b"}] * 5000, "copies over"),
        ([], [{"op": "test", "path": "/a", "value": []}] * 100_001, "operations"),
    ],
    ids=["17 copies", "60 copies", "tiny values", "copies that replace", "many operations"],
)
def test_a_patch_that_would_cost_too_much_is_refused(session, seed, patch, cause):
    session.post("set", {"a": seed})
    assert_error(session.send({"action": "patch", "patch": patch}), 413, cause)
    assert session.current() == {"a": seed}


def test_no_kind_of_write_grows_a_state_past_the_limit(start_hub):
    session = Harness(f"{start_hub('--max-body', '10KB').url}/drive", "s")
    session.post("set", seed := {"a": "x" * 6000})
    more = "y" * 6000
    page = {"X-Hub-Page": "p - 0"}
    opening = call(f"{session.url}/_hub/open?sid=s", {"url": "/", "visit": True}, headers=page).ok()
    save = {"number": 1, "touched": True, "change": {"keys": [["b", {"to": more}]]}}
    for answer in (
        session.send({"action": "set", "merge": True, "state": {"b": more}}),
        session.send({"action": "set_current", "merge": True, "state": {"b": more}}),
        session.send({"action": "patch", "patch": [{"op": "add", "path": "/b", "value": more}]}),
        session.send(
            {"action": "changes", "saves": [save]},
            headers={"X-Hub-Page": f"p {opening['epoch']} {opening['rev']}"},
        ),
    ):
        assert_error(answer, 413, "--max-body")
    assert session.current() == seed
    assert session.post("set_current", {"a": more}, merge=True)["state"] == {"a": more}


def test_a_small_compressed_body_of_countless_values_is_refused(session):
    body = gzip.compress(b'{"state":{"a":[%b0]}}' % (b"[]," * 3_000_000), 1)
    assert_error(session.send(body), 413, "values")


def test_a_large_value_deep_down_is_not_copied_for_each_level(session):
    def nested(leaf):
        return b'{"k":' * 190 + json.dumps(leaf).encode() + b"}" * 190

    def post_nested(action, leaf, merge=b"false"):
        body = b'{"action":"%b","merge":%b,"state":%b}' % (action, merge, nested(leaf))
        assert session.send(body).status == 200

    post_nested(b"set", {"text": "x" * 6_000_000})
    post_nested(b"set_current", {"n": 1}, merge=b"true")
    assert session.go()["state_diff"] == {"k." * 190 + "n": {"new": 1}}


def test_the_history_of_a_feed_is_small_and_can_be_paged(session):
    def feed(newest):
        posts = range(newest, newest - 300, -1)
        return {"feed": [{"n": n, "text": f"post {n} " * 3, "likes": n % 7} for n in posts]}

    for newest in range(1000, 1080):
        session.post("set_current", feed(newest))
    whole = session.get("history").ok()["revisions"]
    assert [len(revision["patch"]) for revision in whole] == [1] + [2] * 79
    state = {}
    for revision in whole:
        state = jsonpatch.apply_patch(state, revision["patch"], in_place=False)
    assert state == feed(1079)
    assert session.get("history", "&after=30&limit=25").ok()["revisions"] == whole[30:55]


def test_a_long_history_is_streamed(session):
    texts = [str(number) * 200_000 for number in range(5)]
    for text in texts:
        session.post("set_current", {"text": text})
    answer = session.get("history")
    assert answer.headers["Transfer-Encoding"] == "chunked"
    assert [revision["patch"][-1]["value"] for revision in answer.ok()["revisions"]] == texts


@pytest.mark.parametrize("kind", ["flat", "items", "patch", "legacy"])
def test_a_long_key_is_not_repeated_for_each_child(session, kind):
    key = "k" * 45_000
    old, new = ({str(number): value for number in range(4000)} for value in (0, 1))
    session.post("set", {"a": {key: old}, "user": {"name": "Ada"}})
    session.post("set_current", {"a": {key: new}, "user": {"name": "Bo"}})
    for route in ("go", "history"):
        assert len(session.get(route, f"&diff={kind}").body) < 500_000
    if kind in ("flat", "items"):
        assert session.go(f"&diff={kind}")["state_diff"] == {
            f"a.{key}": {"old": old, "new": new},
            "user.name": {"old": "Ada", "new": "Bo"},
        }
    assert_error(session.get("go", "&diff=deep"), 413, "use diff=items")


def test_an_integer_of_any_length_is_patched_compared_and_listed(session):
    digits = "9" * 5000

    def read(route, query=""):
        answer = session.get(route, query)
        assert answer.status == 200, answer.body
        return json.loads(answer.body, parse_int=str)

    assert session.send(b'{"state":{"a":[%b,"\\ud83d"]}}' % digits.encode()).status == 200
    patch = b'[{"op":"test","path":"/a/0","value":%b},{"op":"add","path":"/a/-","value":-%b}]'
    body = b'{"action":"patch","patch":%b}' % (patch % (digits.encode(), digits.encode()))
    assert session.send(body).status == 200
    assert read("go")["current_state"] == {"a": [digits, "\ud83d", f"-{digits}"]}
    assert read("go", "&diff=items")["state_diff"] == {"a[2]": {"new": f"-{digits}"}}
    assert read("go", "&diff=deep")["state_diff"]
    assert read("history")["revisions"][1]["patch"][0]["value"] == f"-{digits}"
