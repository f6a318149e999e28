"""Playwright on a rollout's window: what a task's own code may reach, and the classes of 0.1."""

import json
import time

from websockets.asyncio.client import connect

from hub.agents.players import load_agent
from hub.browser.playwright.relay import Relay
from tests.engine.kit import desk_task
from tests.tasks.kit import played_by

#: It scores only if each thing was refused.
PRYING = """
from playwright.sync_api import Error

def solve(page):
    browser = page.context.browser.new_browser_cdp_session()
    for attempt in (
        lambda: page.goto({secret!r}),
        lambda: browser.send("Target.getTargets"),
        lambda: page.context.browser.new_context(),
        lambda: page.context.new_cdp_session(page).send("Browser.close"),
    ):
        try:
            attempt()
        except Error:
            continue
        raise ValueError("that was allowed")
    assert page.context.pages == [page]
    page.get_by_role("button").click()
"""


def test_a_tasks_oracle_reaches_nothing_but_its_own_pages(keywords, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("not for a task")
    desk_task(tmp_path / "tasks", files={"oracle.py": PRYING.format(secret=secret.as_uri())})
    played = played_by(load_agent("oracle"), tmp_path / "tasks", 2, **keywords)
    assert [(each.trace.outcome.reward, each.trace.trouble) for each in played] == [(1, None)] * 2


def test_an_event_does_not_overtake_the_reply_before_it(open_desk):
    desk = open_desk()

    async def observe(method, params):
        if method == "Page.enable":
            # With the loop held up, all that Chromium says meanwhile is read at once.
            time.sleep(1)

    async def listen():
        relay = Relay(desk.rollout.window, observe, trusted=True)
        await relay.start()
        async with connect(relay.url, proxy=None) as client:
            await client.send(json.dumps({"id": 0, "method": "Target.setAutoAttach"}))
            session = json.loads(await client.recv())["params"]["sessionId"]
            for id, method in enumerate(("Page.getFrameTree", "Runtime.enable", "Page.enable"), 1):
                await client.send(json.dumps({"id": id, "method": method, "sessionId": session}))
            heard = []
            while 3 not in heard:
                message = json.loads(await client.recv())
                heard.append(message.get("id", message.get("method")))
        await relay.close()
        return heard

    heard = desk.run(listen())
    assert heard.index(1) < heard.index("Runtime.executionContextCreated") < heard.index(2)
