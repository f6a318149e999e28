"""The cures for apps that ignore, destroy or never save a seed, and the storage behind them."""

import json
import shutil

import pytest

from hub.launch import launch_hub
from tests.conftest import FIXTURE_APPS
from tests.runtime.conftest import notes, settle
from tests.server.kit import Harness

CATALOG = """
[apps.preseeded]
preseed_keys = ["notes_{sid}"]
[apps.mirrored]
mirror_key = "notes_{sid}"
[apps.bare]
page_needs_bare_state = true
[apps.filled]
fill_defaults = true
"""


@pytest.fixture(scope="module")
def cured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cured")
    for name in ("preseeded", "mirrored", "bare", "filled"):
        shutil.copytree(FIXTURE_APPS / "notes_mock", folder / name)
    (folder / "filled/mock.defaults.json").write_text(json.dumps(notes(2, "Default")))
    (folder / "catalog.toml").write_text(CATALOG)
    flags = ["--clock", "2031-03-02T09:00:00", "--timezone", "Asia/Shanghai", "--seed", "7"]
    with launch_hub("--apps", folder, "--catalog", folder / "catalog.toml", *flags) as hub:
        yield hub.url


@pytest.mark.parametrize(
    ("app", "habits"),
    [
        ("preseeded", {"ignoresSeed": True}),
        ("mirrored", {"neverPosts": True}),
        ("bare", {"wantsBareState": True}),
        ("filled", {"savesWhileReading": True}),
        ("filled", {"loadsFrom": "go"}),
    ],
    ids=str,
)
def test_the_seed_is_shown_and_work_on_it_is_kept(cured, open_tab, sid, app, habits):
    session = Harness(f"{cured}/{app}", sid)
    session.post("set", notes(2))
    page = open_tab(session.page_url, **habits)
    assert page.inner_text("#place") == "Seeded user at /"
    page.click("text=Star n0")
    page.evaluate("localStorage.clear()")
    page.reload()
    settle(page).click("text=Star n0")
    assert session.changes() == {"notes[id=n0].stars": {"old": 0, "new": 2}}


def test_a_partial_seed_is_filled_from_the_default(cured, open_tab, sid):
    session = Harness(f"{cured}/filled", sid)
    session.post("set", {"user": "Partial"})
    assert "Default note 1" in open_tab(session.page_url).inner_text("main")
    assert (session.current()["user"], session.changes()) == ("Partial", {})


def test_a_load_that_would_destroy_the_seed_is_refused_and_flagged(hub, session, open_tab):
    open_tab(session.page_url, ignoresSeed=True)
    assert (session.current(), session.flags()) == (notes(), "seed_destroyed")
    assert f"kind=seed_destroyed app=notes sid={session.sid}" in hub.log.read_text()


def test_seeded_markup_stays_text(cured, open_tab, sid):
    session = Harness(f"{cured}/preseeded", sid)
    hostile = '</script><script>throw 1</script><!-- $& "$state"'
    session.post("set", notes() | {"user": hostile})
    assert open_tab(session.page_url, ignoresSeed=True).inner_text("#place") == f"{hostile} at /"


def test_the_same_actions_give_the_same_state_and_a_reload_repeats_no_id(cured, open_tab, sid):
    rollouts = []
    for name in ("one", "two"):
        session = Harness(f"{cured}/filled", f"{sid}-{name}")
        session.post("set", notes(0))
        page = open_tab(session.page_url)
        page.click("text=Add")
        page.reload()
        settle(page).click("text=Add")
        rollouts.append(session.current()["notes"])
        assert page.evaluate("new Date().toString()").startswith("Sun Mar 02 2031 09:0")
    ids = [[note["id"] for note in rollout] for rollout in rollouts]
    assert ids[0] == ids[1]
    assert len(set(ids[0])) == 2
    assert rollouts[0][0]["made"] < rollouts[0][1]["made"]


def test_a_seed_of_ten_megabytes_is_shown_and_edited(session, open_tab):
    session.post("set", notes() | {"archive": [f"{number:0100}" for number in range(100_000)]})
    page = open_tab(session.page_url)
    page.click("text=Star n0")
    page.reload()
    settle(page).click("text=Star n0")
    assert session.changes() == {"notes[id=n0].stars": {"old": 0, "new": 2}}


@pytest.mark.slow
def test_two_hundred_sids_in_a_row_work_in_one_profile(hub, open_tab, sid):
    """Together they store four times what the browser allows."""
    page = open_tab("about:blank", wait=False, saveDelay=0)
    for number in range(200):
        session = Harness(f"{hub.url}/notes", f"{sid}-{number}")
        session.post("set", notes(1, number) | {"filler": "x" * 100_000})
        page.goto(session.page_url)
        page.dispatch_event("text=Star n0", "click")
        assert page.inner_text("#place") == f"{number} user at /"
        assert list(session.changes()) == ["notes[id=n0].stars"]
    page.evaluate("localStorage.draft = 'kept'")
    page.reload()
    assert settle(page).evaluate("localStorage.draft") == "kept"


def test_storage_acts_as_the_browsers_and_lasts_for_one_epoch(session, open_tab):
    page = open_tab(session.page_url)
    script = "[localStorage, sessionStorage].map((s) => [s.getItem('n'), Object.keys(s).length])"
    page.evaluate("localStorage.setItem('n', 1); sessionStorage.n = 2; sessionStorage.gone = 3")
    page.evaluate("delete sessionStorage.gone")
    page.click("text=Add")
    page.reload()
    assert settle(page).evaluate(script) == [["1", 2], ["2", 1]]
    session.post("reset")
    page.reload()
    assert settle(page).evaluate(script) == [[None, 1], [None, 0]]
