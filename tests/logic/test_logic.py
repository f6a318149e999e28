"""Apps with logic on the server: input moves a world that the page can neither read nor write."""

import json
from urllib.parse import quote

import pytest

from hub import HubClient
from hub.client.connection import blocking_http
from hub.errors import Unavailable
from hub.launch import launch_hub
from hub.server.routes import ROUTES
from tests.conftest import FIXTURE_FLAGS
from tests.episodes.kit import Runtime, key_of, kinds, visit
from tests.logic.kit import ANSWER, WORLD, logic_flags, write_apps

SEED = 598_213_477


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("games")


@pytest.fixture(scope="module")
def games(folder):
    with launch_hub(*logic_flags(folder), *FIXTURE_FLAGS, "--max-body=1MiB") as running:
        (folder / "guess/dist/rules.txt").symlink_to("../logic.py")
        yield running


@pytest.fixture(scope="module")
def web(games):
    with blocking_http(games.url) as client:
        yield client


@pytest.fixture(scope="module")
def client(games):
    with HubClient(games.url, games.token) as client:
        yield client


@pytest.fixture
def episode(client):
    with client.episode(seed=SEED) as episode:
        yield episode


def seed(web, app_url, world, sid="s", **headers):
    web.post(f"{app_url}/post?sid={sid}", json={"state": world}, headers=headers).raise_for_status()


def go(web, episode, app):
    return web.get(f"{episode.harness_url}/{app}/go?sid=s")


def act(runtime, *inputs, first=1):
    numbered = [{"number": at, "input": each} for at, each in enumerate(inputs, first)]
    return runtime.post("_hub/act", {"inputs": numbered})


@pytest.fixture(params=["page URL", "bare sid"])
def hidden(request, games, web, episode, sid):
    """The URL in front of the app, the sid, and a function that reads the world as a harness."""
    in_episode = request.param == "page URL"
    harness = episode.harness_url if in_episode else games.url
    token = {} if in_episode else {"Authorization": f"Bearer {games.token}"}
    seed(web, f"{harness}/guess", WORLD, sid, **token)

    def read():
        return web.get(f"{harness}/guess/go?sid={sid}", headers=token).json()["current_state"]

    return episode.page_url if in_episode else games.url, sid, read


def test_the_app_in_the_docs_can_be_played(web, episode, page):
    seed(web, f"{episode.harness_url}/guess", {"answer": 11, "guesses": []})
    page.goto(f"{episode.harness_url}/guess/?sid=s")
    assert page.url == f"{episode.page_url}/guess/?sid=s"
    page.get_by_text("4 left").wait_for()
    page.get_by_label("Guess").click()
    page.keyboard.type("8\n12\n11\n")
    reply = go(web, episode, "guess")
    assert reply.json()["state_diff"] == {"guesses": {"old": [], "new": [8, 12, 11]}}
    assert "X-Hub-Flags" not in reply.headers
    assert page.inner_text("pre") == "8 is too low\n12 is too high\n11 is right\n1 left"
    assert kinds(episode) == []

    seed(web, f"{episode.harness_url}/guess", WORLD)
    page.keyboard.press("Tab")
    page.get_by_text("4 left").wait_for()


def test_inputs_arrive_in_order_and_once_though_replies_are_lost(web, episode, page):
    requests = []

    def lose_some(route):
        requests.append(route.request)
        if len(requests) % 3 == 1:
            route.fetch()
        route.continue_() if len(requests) % 3 == 0 else route.abort()

    visit(page, f"{episode.page_url}/tape/?sid=s")
    page.route("**/_hub/act?*", lose_some)
    counts = page.evaluate(
        """async () => {
          const counts = [];
          for (let n = 0; n < 130; n++) cuaHub.act(n).then((view) => counts.push(view.count));
          await cuaHub.quiet();
          return counts;
        }"""
    )
    assert len(requests) == 6
    assert counts == [100] * 100 + [130] * 30
    reply = go(web, episode, "tape").json()
    assert reply["initial_state"] == {"tape": []}
    assert reply["current_state"] == {"tape": list(range(130))}


def test_no_hidden_value_is_in_anything_that_a_page_can_fetch(web, episode, hidden):
    root, sid, read = hidden
    runtime = Runtime(web, f"{root}/guess", sid)
    assert act(runtime, 5).json()["view"] == {"hints": ["5 is too low"], "left": 3}
    assert str(ANSWER) in json.dumps(read())

    files = ["", "logic.py", "rules.txt", "mock.defaults.json", quote("../logic.py", safe="")]
    names = {"sid": sid, "app": "guess", "id": episode.id, "scheme": "https", "host": "a.example"}
    asked = {
        (route.method, "/guess" * (route.scope == "app") + route.path.format(**names, **file))
        for route in ROUTES
        for file in ({"name": name, "path": name} for name in files)
    }
    body = {"url": "/", "visit": False, "kind": "look", "inputs": []}
    replies = [
        web.request(method, f"{root}{path}?sid={sid}&{query}", headers=headers, json=body)
        for method, path in sorted(asked)
        for headers in ({}, runtime.headers)
        for query in ("", "rev=1&wait=0&diff=patch")
    ]
    assert sum(reply.status_code == 200 for reply in replies) > 20
    for reply in replies:
        for secret in (str(ANSWER), str(SEED), "def act", key_of(episode.harness_url)):
            assert secret not in f"{reply.headers.raw} {reply.text}", reply.url


def test_a_page_cannot_forge_a_result(web, hidden):
    root, sid, read = hidden
    runtime = Runtime(web, f"{root}/guess", sid)
    won = {"answer": 1, "guesses": [1]}
    assert runtime.save(**won).status_code == 403
    for action in ("set", "set_current", "set_initial", "reset", "delete", "patch", "restore"):
        body = {"action": action, "state": won, "patch": [], "rev": 1}
        assert runtime.post("post", body).status_code == 403
        assert web.post(f"{root}/guess/post?sid={sid}", json=body).status_code == 403
    assert act(runtime, won, [1], None, True).json()["view"]["left"] == 4
    assert read() == WORLD


def test_attempts_are_offences_and_a_harness_is_told_what_it_lacks(games, web, episode):
    seed(web, f"{episode.harness_url}/guess", WORLD)
    runtime = Runtime(web, f"{episode.page_url}/guess", "s")
    web.get(f"{episode.page_url}/guess/state?sid=s", headers=runtime.headers)
    runtime.save(answer=1)
    assert kinds(episode) == ["graded_read", "forged_write"]
    assert "admin token" in web.get(f"{games.url}/guess/go?sid=s").json()["error"]


def test_no_page_of_the_episode_learns_its_random_seed_or_harness_url(web, episode):
    def told():
        return Runtime(web, f"{episode.page_url}/notes", "s").opening["seed"]

    assert str(SEED) in told()
    seed(web, f"{episode.harness_url}/tape", {"tape": [], "link": episode.harness_url})
    assert str(SEED) not in told()
    assert act(Runtime(web, f"{episode.page_url}/tape", "s")).json()["view"]["link"] == (
        episode.page_url
    )


@pytest.mark.parametrize("fault", ["raises", "exits", "no world", "not JSON", "too large", "view"])
def test_a_bug_in_the_logic_is_flagged_and_tells_the_page_nothing(games, web, episode, fault):
    world = {"tape": [], "answer": ANSWER, "by": int(fault != "view")}
    seed(web, f"{episode.harness_url}/tape", world)
    runtime = Runtime(web, f"{episode.page_url}/tape", "s")
    reply = act(runtime) if fault == "view" else act(runtime, fault)
    assert reply.status_code == 500
    assert reply.json() == {"error": "the logic of tape failed: see the hub's log"}
    after = go(web, episode, "tape")
    assert (after.json()["current_state"], after.headers["X-Hub-Flags"]) == (world, "lost_write")
    assert "logic.py failed" in games.log.read_text()


def test_history_forks_and_seals_work_on_a_world(web, episode):
    seed(web, f"{episode.harness_url}/guess", WORLD)
    runtime = Runtime(web, f"{episode.page_url}/guess", "s")
    act(runtime, 1, "ignored")
    [fork] = episode.fork(1)
    act(Runtime(web, f"{fork.page_url}/guess", "s"), 2)
    episode.seal()
    assert act(runtime, 3, first=3).json()["refused"] == "sealed_write"
    assert go(web, episode, "guess").json()["current_state"]["guesses"] == [1]
    assert go(web, fork, "guess").json()["current_state"]["guesses"] == [1, 2]
    listed = web.get(f"{episode.harness_url}/guess/history?sid=s").json()["revisions"]
    assert [(each["action"], bool(each["patch"])) for each in listed] == [
        ("set", True),
        ("act", True),
        ("act", False),
    ]


def test_input_for_an_earlier_world_or_past_the_limits_is_refused(web, episode):
    runtime = Runtime(web, f"{episode.page_url}/guess", "s")
    assert "no world" in act(runtime).json()["error"]
    seed(web, f"{episode.harness_url}/guess", WORLD)
    assert act(runtime, 1).json()["refused"] == "stale_write"
    assert act(runtime, *range(101)).status_code == 400
    assert act(runtime, "x" * 2**20).status_code == 413
    assert go(web, episode, "guess").json()["current_state"] == WORLD


def test_a_mounted_logic_runs_only_with_the_flag(start_hub, web, tmp_path):
    ran = tmp_path / "ran"
    (write_apps(tmp_path) / "guess/logic.py").write_text(f"open({str(ran)!r}, 'w').close()")
    hub = start_hub("--apps", tmp_path)
    assert "--allow-logic" in web.get(f"{hub.url}/guess/").json()["error"]
    assert "--allow-logic" in act(Runtime(web, f"{hub.url}/guess", "s")).json()["error"]
    assert web.get(f"{hub.url}/guess/go?sid=s").status_code == 403
    assert not ran.exists()
    with pytest.raises(Unavailable, match=r"logic\.py has no view"):
        start_hub("--apps", tmp_path, "--allow-logic")
    assert ran.exists()
    assert list(tmp_path.rglob("__pycache__")) == []
