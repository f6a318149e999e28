"""Ordinary input works. Bad input names its cause and changes nothing."""

import gzip
import json
import socket

import pytest

from tests.faults.kit import call
from tests.server.kit import Harness, assert_error

BODY = '{"state": {"名": "é"}}'


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (BODY.encode(), {}),
        (BODY.encode(), {"Content-Type": "application/x-www-form-urlencoded"}),
        (BODY.encode("utf-8-sig"), {}),
        (BODY.encode("utf-16"), {}),
        ([BODY.encode()[:13], BODY.encode()[13:]], {}),
        (gzip.compress(BODY.encode()), {"Content-Encoding": "gzip"}),
    ],
    ids=["no type", "curl's type", "BOM", "UTF-16", "chunked", "gzip"],
)
def test_a_body_reads_the_same_however_it_is_sent(gmail, body, headers):
    gmail.send(body, headers=headers).ok()
    assert gmail.current() == {"名": "é"}


@pytest.mark.parametrize(
    "value",
    [
        "汉字测试" * 440_000,
        "half \ud83d",
        12345678901234567890123,
        0.1 + 0.2,
        "</script>\u2028\x00",
    ],
    ids=["5 MB of Chinese", "lone surrogate", "long integer", "float", "markup"],
)
def test_unusual_values_are_kept_through_merges_diffs_and_history(gmail, value):
    gmail.post("set", {"a": {"value": value}})
    gmail.post("set_current", {"a": {"copy": value}}, merge=True)
    assert gmail.current() == {"a": {"value": value, "copy": value}}
    assert gmail.go()["state_diff"] == {"a.copy": {"new": value}}
    assert gmail.get("history").ok()["revisions"][1]["patch"][0]["value"] == value


@pytest.mark.parametrize("address", ["127.0.0.1", "[::1]", "localhost"])
def test_localhost_answers_over_both_families(hub, gmail, address):
    if address == "[::1]":
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            pytest.skip("this machine has no IPv6")
    gmail.post("set", {"n": 1})
    assert Harness(gmail.url.replace("127.0.0.1", address), gmail.sid).current() == {"n": 1}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "empty"),
        (b'{"state": {"n": ', "not valid JSON"),
        (b'{"state": {"n": NaN}}', "NaN"),
        (b'{"state": {"n": -Infinity}}', "Infinity"),
        (b'{"state": {"n": "\xe9"}}', "UTF-8"),
        (b"[]", "an array"),
        (b'{"state": [1]}', '"state" is an array'),
        (b'{"state": null}', '"state" is null'),
        (b'{"state": "{}"}', '"state" is a string'),
        (b'{"action": "set"}', '"state" is missing'),
        (b'{"action": "sett", "state": {}}', 'unknown action "sett"'),
        (b'{"action": {}, "state": {}}', "unknown action"),
        (b'{"state": {}, "merge": "no"}', '"merge"'),
        (b'{"action": "patch"}', "RFC 6902"),
        (b'{"action": "restore", "rev": "1"}', '"rev"'),
        (json.dumps({"state": {"a": json.loads("[" * 200 + "]" * 200)}}).encode(), "--max-depth"),
        (gzip.compress(b'{"state": {}}')[:-6], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused(gmail, body, cause):
    gmail.post("set", {"n": 1})
    assert_error(gmail.send(body), 400, cause)
    assert gmail.current() == {"n": 1}
    assert len(gmail.get("history").ok()["revisions"]) == 1


def test_the_deepest_state_that_is_allowed_can_be_diffed_and_merged(gmail):
    def nested(leaf):
        return json.loads('{"a":' * 200 + leaf + "}" * 200)

    gmail.post("set", nested("1"))
    gmail.post("set_current", nested("true"), merge=True)
    for kind in ("flat", "items", "patch"):
        assert len(gmail.go(f"&diff={kind}")["state_diff"]) == 1


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/gmail/go?sid=%zz", 400, "sid is '%zz'"),
        ("/gmail/go?sid=%ff", 400, "UTF-8"),
        ("/gmail/go?sid=" + "x" * 201, 400, "--max-sid"),
        ("/gmail/go?diff=wide", 400, "unknown diff 'wide'"),
        ("/gmail/go?sid=never&rev=1", 404, "no revisions"),
        ("/gmail/go?rev=one", 400, "whole number"),
        ("/gmial/go", 404, "no app named 'gmial'"),
        ("/go?sid=a", 404, "the app is missing"),
        ("/gmail/post", 405, "takes POST"),
        ("/gmail/", 503, "--apps"),
        ("/notes/../../pyproject.toml", 400, "'..'"),
        ("/notes/%2e%2e/mock.defaults.json", 400, "'..'"),
        ("/drive/..%2fmock.defaults.json", 404, "no file"),
        ("/drive/files/_default/..%2f..%2fpackage.json", 404, "no file"),
        ("/notes/assets/gone.js", 404, "no file"),
        ("/_hub/e/h-1/gmail/go", 404, "no episode"),
    ],
)
def test_a_bad_url_is_refused(hub, path, status, cause):
    assert_error(call(hub.url + path), status, cause)


def test_an_error_page_shows_the_request_as_text(hub, page):
    page.goto(f"{hub.url}/%3Cimg%20src=x%3E/")
    assert "'<img src=x>'" in page.inner_text("p")


def test_a_reply_keeps_the_values_that_orjson_cannot_write(admin, http):
    episode = admin.post("/_hub/episodes", json={"seed": 2**70}).json()
    url = f"{episode['harness_url']}/drive/post?sid=s"
    assert http.post(url, content=b'{"state": {"n": 1}}').is_success
    assert http.post(url, content=b'{"action": "\\ud83d"}').status_code == 400
    shown = admin.get(f"/_hub/episodes/{episode['id']}").json()
    assert (shown["seed"], shown["sessions"][0]["state_diff"]) == (2**70, {})


def test_a_misspelt_action_key_does_not_overwrite_the_baseline(gmail):
    gmail.post("set", {"n": 1})
    assert_error(gmail.send({"Action": "set_current", "state": {"n": 2}}), 400, '"Action"')
    gmail.send({"action": "set_current", "state": {"n": 2}, "note": "other keys pass"}).ok()
    assert gmail.go()["state_diff"] == {"n": {"old": 1, "new": 2}}
