"""Work is neither lost nor repeated when tabs read each other's state, or the hub goes down."""

import pytest

from tests.conftest import FIXTURE_FLAGS
from tests.faults.kit import call
from tests.runtime.conftest import notes, settle
from tests.server.kit import Harness

FETCH = "(await (await fetch('/state')).json()).stored_state"
FETCH_GO = "(await (await fetch('/go')).json()).current_state"
XHR = """await new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open('GET', '/state');
    request.responseType = 'json';
    request.onload = () => resolve(request.response.stored_state);
    request.send();
})"""


def act(tab, script):
    """`own` is the state that the tab loaded."""
    tab.click("h1")
    tab.evaluate(f"""async () => {{
        const own = JSON.parse(localStorage.getItem(localStorage.key(0)));
        const save = (state) => post({{ action: 'set_current', state }});
        {script};
        await cuaHub.quiet();
    }}""")


@pytest.fixture
def behind(session, open_tab):
    """A tab that does not know of the item that another tab has appended."""
    session.post("set", notes() | {"log": ["a"]})
    first, second = (open_tab(session.page_url) for _ in range(2))
    act(first, "await save({ ...own, log: ['a', 'theirs'] })")
    return second


@pytest.mark.parametrize(
    ("script", "log"),
    [
        (f"await save({{ ...{FETCH}, user: 'New' }})", ["a", "theirs"]),
        (f"await save({{ ...{FETCH_GO}, user: 'New' }})", ["a", "theirs"]),
        (f"await save({{ ...{XHR}, user: 'New' }})", ["a", "theirs"]),
        (
            f"await save({{ ...own, user: 'New', log: [...{FETCH}.log, 'mine'] }})",
            ["a", "theirs", "mine"],
        ),
        (f"{FETCH}; await save({{ ...own, user: 'New' }})", ["a", "theirs"]),
    ],
    ids=["fetch", "from /go", "XMLHttpRequest", "appends too", "ignores what it read"],
)
def test_a_tab_that_reads_again_and_saves_keeps_the_others_item_once(session, behind, script, log):
    act(behind, script)
    assert (session.current()["log"], session.current()["user"]) == (log, "New")


def test_a_tab_that_has_read_the_others_item_can_remove_it(session, behind):
    act(behind, FETCH)
    act(behind, "await save(own)")
    assert session.changes() == {}


@pytest.mark.parametrize("room", [True, False], ids=["arrives", "no room in the browser"])
def test_a_click_while_the_hub_is_down_outlives_a_reload(start_hub, open_tab, tmp_path, room):
    hub = start_hub(*FIXTURE_FLAGS, state_dir=tmp_path)
    session = Harness(f"{hub.url}/notes", "s")
    session.post("set", notes())
    page = open_tab(session.page_url)
    hub.process.kill()
    hub.process.wait()
    if room:
        page.click("text=Star n0")
    else:
        page.click("h1")
        page.evaluate("() => { post({ merge: true, state: { user: 'x'.repeat(6e6) } }) }")
    with pytest.raises(Exception, match="ERR_CONNECTION_REFUSED"):
        page.reload()
    page.close()

    start_hub(*FIXTURE_FLAGS, f"--port={hub.url.rpartition(':')[2]}", state_dir=tmp_path)
    settle(page := open_tab(session.page_url)).reload()
    settle(page)
    star = {"notes[id=n0].stars": {"old": 0, "new": 1}}
    assert (session.changes(), session.flags()) == ((star, None) if room else ({}, "lost_write"))


def test_a_restarted_hub_waits_for_the_click_that_it_missed(start_hub, open_tab, tmp_path):
    hub = start_hub(*FIXTURE_FLAGS, state_dir=tmp_path)
    session = Harness(f"{hub.url}/notes", "s")
    session.post("set", notes())
    page = open_tab(session.page_url)
    hub.process.kill()
    hub.process.wait()
    page.click("text=Star n0")
    start_hub(*FIXTURE_FLAGS, f"--port={hub.url.rpartition(':')[2]}", state_dir=tmp_path)
    assert list(session.changes()) == ["notes[id=n0].stars"]


def test_what_a_closed_tab_left_behind_does_not_reach_the_next_rollout(session, open_tab):
    page = open_tab(session.page_url, saveDelay=1000)
    page.click("text=Star n0")
    page.close()
    assert session.changes()
    session.post("reset")
    open_tab(session.page_url)
    assert (session.changes(), session.flags()) == ({}, None)


def test_a_change_that_no_input_led_to_is_an_event_but_no_flag(hub, session, open_tab):
    def events():
        listed = call(f"{hub.url}/_hub/audit", token=hub.token).ok()["events"]
        return [(e["kind"], e["detail"], e["offence"]) for e in listed if e["sid"] == session.sid]

    def change_by_timer(user):
        page.evaluate("cuaHub.quiet()")
        page.evaluate("async user => { await post({ merge: true, state: { user } }) }", user)

    page = open_tab(session.page_url)
    change_by_timer("Before any input")
    page.click("text=Star n0")
    assert session.changes()
    assert events() == []
    change_by_timer("Later")
    assert events() == [("unprompted_change", "the page changed user with no input", False)]
    assert session.flags() is None
