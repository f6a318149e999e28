"""What a callable agent returns, raises and may not do, on pages that each test writes."""

import contextlib
import http.client
import socket
import time
import urllib.error
from functools import partial

import httpx2
import openai
import pytest
import requests
from playwright.sync_api import Error

from hub.agents.page_players import drive
from hub.agents.players import load_agent
from hub.agents.threads import PlaywrightThreads
from hub.outages import is_outage
from hub.tasks.engine.playing.solutions import play_one, step
from tests.engine.kit import SCORING_BUTTON, SID, desk_task

THREADS = PlaywrightThreads()
BODY = 'JSON.stringify({action: "set_current", state: {score: 1}})'
POST = f'{{method: "POST", body: {BODY}}}'


@pytest.fixture
def played(engine, spare_rollouts):
    def play(agent, html=SCORING_BUTTON, script=""):
        engine.run((rollout := spare_rollouts.pop()).start())
        rollout.stage.episode.session("desk", SID).set({"html": html, "script": script, "log": []})
        engine.run(play_one(rollout, partial(drive, THREADS, lambda _, page: agent(page))))
        return rollout.trace

    return play


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()


def test_thinking_takes_no_time_and_waiting_for_an_element_does(played):
    script = f"setTimeout(() => document.body.innerHTML = {SCORING_BUTTON!r}, 3500)"

    def agent(page):
        began = page.evaluate("Date.now()")
        time.sleep(0.3)
        thought = page.evaluate("Date.now()") - began
        page.get_by_role("button", name="Score").click()
        return thought

    trace = played(agent, "<p>The button is on its way to this page</p>", script)
    assert (trace.reward, trace.answer) == (1, "1000")
    assert any(each.action.startswith("wait for locator") for each in trace.steps)


def test_an_agent_opens_no_file(played, tmp_path):
    (secret := tmp_path / "reward.txt").write_text("the answer")

    def agent(page):
        for url in (secret.as_uri(), f"view-source:{secret.as_uri()}", f"FILE://{secret}"):
            with pytest.raises(Error, match="only web pages"):
                page.goto(url)
        with contextlib.suppress(Error):
            page.evaluate("url => { location = url }", secret.as_uri())
        return "the answer" in page.content()

    trace = played(agent)
    assert (trace.reason, trace.answer) == (None, "False")


@pytest.mark.parametrize(
    "script",
    [
        f'fetch("/post", {POST})',
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in (
                f'fetch(new Request("/post", {POST}))',
                f'setTimeout(fetch, 0, "/post", {POST})',
                f'navigator.sendBeacon("/post", {BODY})',
                f'const r = new XMLHttpRequest(); r.open("POST", "/post"); r.send({BODY})',
            )
        ),
    ],
)
@pytest.mark.parametrize("reloads", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_save_from_the_agents_own_script_is_invalid(played, script, reloads):
    def agent(page):
        if reloads:
            page.reload()
        page.evaluate(f"() => {{ {script} }}")

    trace = played(agent)
    assert (trace.status, trace.reward, trace.changes[0].diff) == ("invalid", 0, {})


def test_a_script_may_press_the_apps_button(played):
    trace = played(lambda page: page.evaluate("document.querySelector('button').click()"))
    assert (trace.status, trace.reward) == ("scored", 1)


def test_a_model_server_that_is_down_is_an_error(played, closed_port):
    def agent(page):
        page.click("button")
        try:
            socket.create_connection(closed_port)
        except OSError as error:
            raise RuntimeError("no reply") from error

    trace = played(agent)
    assert (trace.status, trace.reward) == ("error", None)


def test_an_outage_is_known_by_its_type(closed_port):
    url = "http://{}:{}".format(*closed_port)
    model = openai.OpenAI(base_url=url, api_key="none", max_retries=0)
    for call in (partial(requests.get, url), partial(httpx2.get, url), model.models.list):
        with pytest.raises(Exception, match=r"(?i)connection") as raised:
            call()
        assert is_outage(ExceptionGroup("several", [KeyError(), raised.value]))
    replies = {
        n: urllib.error.HTTPError(url, n, "", http.client.HTTPMessage(), None) for n in (400, 503)
    }
    assert [n for n, reply in replies.items() if is_outage(reply)] == [503]
    assert not is_outage(ValueError("ConnectionError: Connection refused"))
    assert not is_outage(FileNotFoundError(2, "plan.txt"))


def test_what_an_oracle_returns_is_its_answer(new_engine, tmp_path):
    oracle = {"oracle.py": "def solve(page):\n    return 'Oak'\n"}
    engine = new_engine(desk_task(tmp_path, files=oracle))
    (rollout,) = engine.run(engine.engine.group("desk"))
    engine.run(play_one(rollout, load_agent("oracle")(rollout.task)))
    assert "answer Oak" in rollout.trace.scripts[-1].stdout


def test_an_agent_that_steps_may_return_its_answer_or_its_last_observation(engine, spare_rollouts):
    async def says(rollout):
        return "Oak"

    async def ends(rollout):
        return await rollout.step({"type": "done", "text": "Elm"})

    for agent, answer in ((says, "Oak"), (ends, "Elm")):
        engine.run(play_one(rollout := spare_rollouts.pop(), partial(step, agent)))
        assert f"answer {answer}" in rollout.trace.scripts[-1].stdout


def test_a_download_that_the_machine_lost_is_an_error(open_desk):
    links = """<a download href="data:;base64,%%%">Dead</a>
               <a download="list.csv" href="data:text/csv,a,b">Export</a>"""
    desk = open_desk(links)
    assert not desk.click(0).done
    arrivals = desk.rollout.window.downloads.arrivals
    arrivals.rmdir()
    arrivals.write_text("Chromium cannot write into this")
    desk.click(1)
    arrivals.unlink()
    outcome = desk.finish()
    assert (outcome.status, "a download could not be kept" in outcome.reason) == ("error", True)
