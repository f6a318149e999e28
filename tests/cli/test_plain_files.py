"""`cua-hub export` and `cua-hub import`."""

import json
from urllib.parse import quote

import pytest

from tests.faults.kit import call, upload
from tests.server.kit import Harness

SIDS = ["plain", "Plain", "a.b/会话", "", "长" * 150]


def test_what_a_running_hub_exports_imports_whole(cli, start_hub, tmp_path):
    hub = start_hub()
    for sid in SIDS:
        session = Harness(f"{hub.url}/drive", quote(sid))
        session.post("set", {"sid": sid, "long": 10**25})
        session.post("set_current", {"done": "\ud83d"}, merge=True)
    [file] = upload(hub.url, "plain", b"content").ok()["files"]
    assert "5 sessions" in cli("export", "out", "--state-dir", hub.state_dir)
    exported = json.loads((tmp_path / "out/drive/plain.initial.json").read_bytes())
    assert exported == {"sid": "plain", "long": 10**25}
    assert json.loads((tmp_path / "out/drive/plain.json").read_bytes())["done"] == "\ud83d"

    assert "5 sessions" in cli("import", "out", "--state-dir", "new")
    other = start_hub(state_dir=tmp_path / "new")
    for sid in map(quote, SIDS):
        assert Harness(f"{other.url}/drive", sid).go() == Harness(f"{hub.url}/drive", sid).go()
    assert call(f"{other.url}/drive{file['url']}").body == b"content"
    assert "a hub is running" in cli("import", "out", "--state-dir", "new", status=1)


@pytest.fixture
def states(tmp_path):
    """Where an app's own server keeps its sessions."""
    (folder := tmp_path / "websites/Canvas-LMS_mock/.mock-states").mkdir(parents=True)
    return folder


def test_an_apps_own_states_import_however_they_were_saved(cli, states, start_hub, tmp_path):
    (states / "s.initial.json").write_bytes('{\r\n"n": "é"}'.encode("utf-16"))
    (states / "s.json").write_bytes('{"n": 2}'.encode("utf-8-sig"))
    (states / "._s.json").write_bytes(b"\x00\x05\x16\x07\xff")
    cli("import", "websites")
    session = Harness(f"{start_hub(state_dir=tmp_path / '.mock-states').url}/canvas_lms", "s")
    assert session.changes() == {"n": {"old": "é", "new": 2}}


def test_one_bad_file_is_named_and_nothing_is_imported(cli, states):
    (states / "good.json").write_text("{}")
    (states / "zeroed.json").write_text("")
    assert "zeroed.json is empty" in cli("import", "websites", status=1)
    assert "0 sessions" in cli("export", "out")


def test_an_import_writes_over_a_session_only_when_asked(cli, states, tmp_path):
    (states / "s.json").write_text('{"n": 1}')
    cli("import", "websites")
    (states / "s.json").write_text('{"n": 2}')
    assert "--replace" in cli("import", "websites", status=1)
    cli("import", "websites", "--replace")
    cli("export", "out")
    assert json.loads((tmp_path / "out/canvas_lms/s.json").read_text()) == {"n": 2}
    assert "not empty" in cli("export", "out", status=1)


@pytest.mark.parametrize("name", ["s.Initial.json", "s.INITIAL.JSON", "s_Initial.json"])
def test_a_baseline_is_one_in_any_case(cli, states, tmp_path, name):
    (states / name).write_text('{"n": 1}')
    (states / "s.json").write_text('{"n": 2}')
    assert "1 session" in cli("import", "websites")
    cli("export", "out")
    assert json.loads((tmp_path / "out/canvas_lms/s.initial.json").read_text()) == {"n": 1}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("s.intial.json", {}, "name it s.initial.json"),
        ("s-initial.json", {}, "name it s.initial.json"),
        ("s.initial (1).json", {}, "name it s.initial.json"),
        ("t.json", {"action": "set", "state": {"n": 1}}, "t.json is the body of a /post"),
        ("s.initial.json", {"action": "set", "state": {"n": 1}}, "is the body of a /post"),
        ("t.json", {"state": {"n": 1}}, "looks like the body of a /post"),
        ("t.json", {"stored_state": {}, "has_custom_state": True, "sid": "t"}, "reply of /state"),
        ("../mock-states/t.json", {}, "name it .mock-states"),
        ("../../gmial/t.json", {}, "did you mean gmail?"),
    ],
)
def test_what_would_be_misread_is_refused(cli, states, name, content, cause):
    (states / "s.json").write_text('{"n": 2}')
    (states / name).parent.mkdir(exist_ok=True)
    (states / name).write_text(json.dumps(content))
    assert cause in cli("import", "websites", status=1)


def test_an_app_of_the_users_own_imports(cli, tmp_path):
    for app in ("gmail2", "ledger"):
        (tmp_path / "in" / app).mkdir(parents=True)
        (tmp_path / "in" / app / "s.json").write_text('{"state": {"n": 1}, "version": 0}')
    (tmp_path / "own.toml").write_text("[apps.gmail2]")
    assert "2 sessions" in cli("import", "in", "--catalog", "own.toml")
