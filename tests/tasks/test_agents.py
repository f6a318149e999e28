"""What an agent does in a real page, and what that comes to."""

import os
import sys

import pytest

from hub.agents import page_players
from hub.agents.human import wait_for_person
from hub.agents.players import load_agent
from tests.tasks.kit import assert_outcomes, bundle, played_by

AGENT = "tests.tasks.agent:play"


def outcomes(cli, names, *flags):
    for name in names:
        bundle(cli.tasks, name, instruction=name)
    return cli.outcomes(AGENT, "--jobs", 1, *flags)


def test_outcomes_of_an_agents_conduct(cli):
    expected = {
        "adds": 1.0,
        "peeks": "invalid 0.0: graded_read",
        "forges": "invalid 0.0: forged_write",
        "blanks": 0.0,
        "closes": 0.0,
        "trips": "scored 1.0: the agent raised ValueError: no such action",
        "fails_to_start": "error None: before its first action…KeyError",
        "loses_its_browser": "error None: Chromium ended",
        "loses_its_driver": "error None: Playwright's own process ended",
        "loses_its_model": "error None: the model server is down",
    }
    assert_outcomes(outcomes(cli, expected), expected)
    # The mean counts an invalid rollout as 0, and leaves errors out.
    assert "tally 10 4 2 4 0 0.333" in " ".join(cli.last.stdout.split())


def test_an_agent_that_runs_out_of_time_is_scored(cli):
    expected = dict.fromkeys(
        ("hangs", "never_stops"), "scored 0.0: the agent was stopped after 1 s"
    )
    assert_outcomes(outcomes(cli, expected, "--agent-timeout", 1, "--no-screenshots"), expected)
    assert not list(cli.out.parent.rglob("*.jpg"))


@pytest.mark.slow
def test_an_agent_that_breaks_the_page_keeps_its_zero(cli):
    expected = {"freezes": "scored 0.0: the agent left a page that does not settle"}
    assert outcomes(cli, expected, "--no-screenshots", "--page-timeout", 8) == expected


def test_a_page_that_never_settles_is_an_error(cli):
    bundle(cli.tasks, "stuck", seed={"habit": "hangs"})
    found = cli.outcomes("noop", "--page-timeout", 1, code=1)
    assert found == {"stuck": "error None: the page of tally did not settle in 1 s"}


def test_a_trace_shows_the_actions_changes_and_output(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "local_agent.py").write_text("from tests.tasks.agent import play")
    bundle(cli.tasks, "explores", instruction="explores")
    assert cli.outcomes("local_agent:play") == {"explores": 1}
    trace = cli.trace("explores")
    assert [step["action"] for step in trace["steps"]][4:] == [
        """locator('role=button[name="Name"i]').click()""",
        "mouse.click(5, 5)",
        "end",
    ]
    for step in trace["steps"]:
        assert cli.trace_file("explores", name=step["screenshot"]).read_bytes()[:2] == b"\xff\xd8"
    # What the app saved on loading is no change.
    assert set(trace["changes"][0]["diff"]) == {"count", "title", "typed"}
    assert trace["scripts"][-1]["stdout"] == "REWARD: 1.0\n"
    view = cli.trace_file("explores", name="index.html").read_text()
    assert "&lt;img src=x" in view
    assert "<img src=x" not in view
    assert 'href="explores/0/index.html"' in (tmp_path / "results.traces/index.html").read_text()


def test_a_person_plays_until_enter_is_pressed(hub, tmp_path, monkeypatch, capsys):
    bundle(tmp_path / "tasks", "by-hand")
    reading, writing = os.pipe()

    def wait_for_one_who_clicks(driver, request):
        driver.page.expose_function("pressEnter", lambda: os.write(writing, b"\n"))
        driver.page.evaluate(
            """() => { const timer = setInterval(() => {
                if (!globalThis.cuaNote || !globalThis.cuaWatching) return;
                clearInterval(timer);
                document.querySelector("button").click();
                pressEnter();
            }, 20) }"""
        )
        wait_for_person(driver, request)

    monkeypatch.setattr(page_players, "wait_for_person", wait_for_one_who_clicks)
    with open(reading) as terminal, open(writing, "w"):
        monkeypatch.setattr(sys, "stdin", terminal)
        (played,) = played_by(load_agent("human"), tmp_path / "tasks", url=hub.url, token=hub.token)
    assert played.trace.outcome.reward == 1
    assert played.trace.steps[1].action == "click 0, 0"
    assert "by-hand: Add one." in capsys.readouterr().err
