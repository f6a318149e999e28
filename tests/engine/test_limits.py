"""A policy that passes a limit is stopped and scored, and its neighbours go on."""

import pytest

from hub.browser import limits
from tests.engine.kit import APPS, SCORING_BUTTON, Desk, click, desk_task

DOUBLE = [{"type": "key", "text": chord} for chord in ("ctrl+a", "ctrl+c", "End", "ctrl+v")]


def stopped_for(desk):
    """It had earned its score before."""
    assert desk.seen.done
    outcome = desk.finish()
    assert (outcome.status, outcome.reward) == ("scored", 1), outcome
    return outcome.reason


def scoring_desk(open_desk, html):
    desk = open_desk(SCORING_BUTTON + html)
    desk.click(0)
    return desk


def test_pasting_without_end(open_desk):
    desk = scoring_desk(open_desk, '<input oninput="save({length: this.value.length})">')
    desk.run(
        desk.rollout.window.tab.evaluate(
            "document.querySelector('input').value = 'x '.repeat(2**13)"
        )
    )
    desk.step([click(1), *DOUBLE * 9])
    assert desk.state["length"] == 2**19
    assert "pasted over 1,000,000 characters" in stopped_for(desk)


@pytest.mark.parametrize(
    "most", [100 * limits.MIB, pytest.param(limits.MEMORY, marks=pytest.mark.slow)]
)
def test_a_page_that_fills_the_memory(open_desk, monkeypatch, most):
    monkeypatch.setattr(limits, "MEMORY", most)
    fill = "for (const all = []; ; ) all.push(new Uint8Array(1e6).fill(1))"
    desk, neighbour = (scoring_desk(open_desk, f'<a onclick="{fill}">Fill</a>') for _ in "12")
    desk.click(1)
    assert not neighbour.click(0).done
    assert neighbour.finish().reason is None
    assert "its pages grew by over" in stopped_for(desk)


@pytest.mark.slow
def test_a_step_that_computes_without_end(open_desk, monkeypatch):
    monkeypatch.setattr(limits, "STEP_CPU_SECONDS", 2)
    work = "for (let n = 0; n < 2e7; n++) self.sum = n"
    desk = scoring_desk(open_desk, f'<input oninput="{work}">')
    desk.step([click(1), {"type": "type", "text": "x" * 10_000}])
    assert "computed for over 2 s" in stopped_for(desk)


@pytest.mark.slow
def test_timers_that_outlast_the_page_timeout_are_the_policys(new_engine, tmp_path):
    work = "setInterval(() => { for (let n = 0; n < 2e7; n++) self.sum = n }, 1)"
    task = desk_task(tmp_path, html=f'{SCORING_BUTTON}<a onclick="{work}">Work</a>')
    engine = new_engine(task, page_timeout=8)
    desk = Desk(engine, engine.run(engine.engine.group("desk"))[0])
    desk.step([click(0), click(1)])
    assert "does not settle" in stopped_for(desk)


@pytest.mark.parametrize("size", [20_000, pytest.param(30_000_000, marks=pytest.mark.slow)])
def test_a_state_that_outgrows_the_hub(start_hub, new_engine, tmp_path, size):
    own = start_hub("--apps", APPS, "--max-body", "10000")
    html = f"""{SCORING_BUTTON}<a onclick="save({{notes: 'x'.repeat({size})}})">Save</a>"""
    engine = new_engine(desk_task(tmp_path, html=html), url=own.url, token=own.token)
    desk = Desk(engine, engine.run(engine.engine.group("desk"))[0])
    desk.step([click(0), click(1)])
    assert "beyond what the hub takes" in stopped_for(desk)


def test_a_state_that_is_nested_too_deeply(open_desk):
    nest = "save({replies: Array(250).fill().reduce((inner) => [inner], [])})"
    desk = scoring_desk(open_desk, f'<a onclick="{nest}">Reply</a>')
    desk.click(1)
    assert "beyond what the hub takes" in stopped_for(desk)


@pytest.mark.slow
def test_downloading_without_end(open_desk, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOADED_BYTES", 10)
    desk = scoring_desk(open_desk, '<a download href="data:,sixsix">Export</a>')
    assert not desk.click(1).done
    desk.click(1)
    assert "its downloads are over" in stopped_for(desk)


def test_a_step_of_long_waits_is_refused(open_desk):
    desk = open_desk()
    desk.step([{"type": "wait", "seconds": 600}] * 100, error="600 seconds in all")
    assert not desk.seen.done


@pytest.mark.parametrize(
    "length", [1_500_000, *(pytest.param(n, marks=pytest.mark.slow) for n in (70_000, 3_000_000))]
)
def test_an_address_that_is_too_long_to_load(open_desk, length):
    search = f"history.pushState(0, '', location.search + '&q=' + 'x'.repeat({length}))"
    desk = scoring_desk(open_desk, f'<a onclick="{search}">Search</a>')
    desk.click(1)
    desk.press("F5")
    outcome = desk.finish()
    assert (outcome.status, outcome.reward) == ("scored", 1), outcome


def test_no_tab_is_reopened_at_the_limit(open_desk, monkeypatch):
    monkeypatch.setattr("hub.browser.window._MOST_TABS", 2)
    desk = scoring_desk(open_desk, '<a href="">Again</a>')
    desk.click(1, button="middle")
    desk.press("ctrl+2", "ctrl+w")
    desk.click(1, button="middle")
    assert len(desk.step({"type": "key", "text": "ctrl+shift+t"}, error="2 tabs").tabs) == 2
    assert len(desk.press("ctrl+2", "ctrl+w", "ctrl+shift+t").tabs) == 2
    assert desk.finish().reward == 1
