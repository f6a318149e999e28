"""CUA-Gym-Hub's bundles that load their data through /go, under a page URL. Needs `--apps DIR`."""

import json
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError, expect

from hub import HubClient
from hub.launch import launch_hub
from tests.episodes.kit import key_of, kinds, quiet, visit

MARK = "Zq7"
#: By app: a page with a button that changes the state.
WORKPLACES = {"adp": "/", "vercel": "/project/{projects[0][id]}/analytics", "weibo": "/"}


@pytest.fixture(scope="module")
def real(pytestconfig):
    if (folder := pytestconfig.getoption("--apps")) is None:
        pytest.skip("needs --apps with CUA-Gym-Hub's built websites")
    with launch_hub("--apps", folder) as hub, HubClient(hub.url, hub.token) as client:
        yield client


def texts(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item)
    elif isinstance(value, str):
        yield value


def work_until_changed(page, session, path):
    """Presses the page's buttons in turn."""
    for number in range(40):
        visit(page, session.url.replace("/?", f"{path}?"))
        with suppress(TimeoutError):
            page.locator("button:visible").nth(number).click(timeout=2000)
        quiet(page)
        if diff := session.read().state_diff:
            return diff
    return None


@pytest.mark.parametrize("app", WORKPLACES)
def test_it_shows_its_seed_saves_work_and_hides_its_go_page(real, page, app):
    with real.episode() as unseeded:
        visit(page, unseeded.session(app, "s").url)
        demo = unseeded.session(app, "s").read().current_state
    on_screen = page.inner_text("body")
    shown = max((text for text in texts(demo) if text in on_screen), key=len)
    seed = json.loads(json.dumps(demo).replace(json.dumps(shown), json.dumps(MARK + shown)))

    with real.episode() as episode:
        session = episode.session(app, "s")
        session.set(seed)
        with page.expect_response(lambda reply: "/go?" in reply.url) as loading:
            visit(page, session.url)
        loaded = loading.value.json()
        assert loaded == {"initial_state": seed, "current_state": seed, "state_diff": {}}
        assert key_of(episode.harness_url) not in page.content()
        expect(page.locator("body")).to_contain_text(MARK)
        assert session.read().state_diff == {}

        diff = work_until_changed(page, session, WORKPLACES[app].format(**seed))
        assert diff
        visit(page, session.url)
        assert (session.read().state_diff, kinds(episode)) == (diff, [])

        page.goto(f"{session.url}#/go")
        page.wait_for_url(session.url)
        assert page.goto(f"{episode.page_url}/{app}/go?sid=s").status == 403
        assert {event.kind for event in episode.report().offences} == {"graded_read"}
