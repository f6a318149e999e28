"""`--compat legacy` gives a harness the answers of each app's own server."""

import pytest

from hub.launch import launch_hub
from tests.server.kit import Harness

CATALOG = """
[apps.keeper]
legacy = { diff = "top_from_to", second_set = "keeps_baseline", reset = "deletes_current" }
state_reply = "bare_or_404"
volatile = ["clock"]

[apps.drive]
legacy = { reset = "deletes" }
fresh_go = "empty"
state_reply = "current_initial"
"""


@pytest.fixture(scope="module")
def legacy(tmp_path_factory):
    catalog = tmp_path_factory.mktemp("legacy") / "catalog.toml"
    catalog.write_text(CATALOG)
    with launch_hub("--compat", "legacy", "--catalog", catalog) as hub:
        yield hub.url


def test_a_second_set_keeps_only_a_baseline_that_a_set_began(legacy, sid):
    keeper = Harness(f"{legacy}/keeper", sid)
    keeper.post("set_current", {"n": 0})
    keeper.post("set", {"n": 1})
    keeper.post("set", {"n": 2})
    assert keeper.go()["state_diff"] == {"n": {"from": 1, "to": 2}}
    assert keeper.go("&diff=flat")["state_diff"] == {"n": {"old": 1, "new": 2}}


def test_a_reset_may_delete_the_current_state_alone(legacy, sid):
    keeper = Harness(f"{legacy}/keeper", sid)
    keeper.post("set", {"n": 1})
    keeper.post("set_current", {"n": 2})
    assert keeper.get("state").ok() == {"n": 2}
    keeper.post("reset")
    assert keeper.get("state").status == 404
    assert keeper.go() == {"initial_state": {"n": 1}, "current_state": {"n": 1}, "state_diff": {}}


def test_a_reset_may_make_the_sid_fresh_again(legacy, sid):
    drive = Harness(f"{legacy}/drive", sid)
    drive.post("set", {"n": 1})
    assert drive.get("state").ok() == {"current": {"n": 1}, "initial": {"n": 1}}
    drive.post("reset")
    assert drive.get("go").headers["X-Hub-Session"] == "unknown"
    assert drive.current() == {}
    assert drive.get("state").ok() is None


def test_a_harness_that_changes_a_volatile_path_sees_it_in_the_legacy_diff(legacy, sid):
    keeper = Harness(f"{legacy}/keeper", sid)
    keeper.post("set", {"clock": 1})
    keeper.post("set_current", {"clock": 2})
    assert keeper.go()["state_diff"] == {"clock": {"from": 1, "to": 2}}
    assert keeper.changes() == {}
