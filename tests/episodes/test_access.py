"""Every route against every kind of caller."""

import uuid
from typing import NamedTuple

import pytest

from hub.server.routes import ROUTES
from tests.episodes.kit import Runtime, key_of

# anonymous: no credential, on an ordinary session.  outsider: the same, on a hardened one.
# page, cookie: the agent's browser, by page URL or hardened cookie.  +runtime: the app in it.
CALLERS = "anonymous outsider page page+runtime cookie cookie+runtime harness admin".split()  # noqa: SIM905
GUARDED = {"page", "page+runtime", "cookie", "cookie+runtime"}

# A hub route is asked for below the caller's episode URL, where there is none: hence the 404s.
PUBLIC = "200 200 404 404 200 200 404 200"
ADMIN = "401 401 404 404 401 401 404 200"
STATUSES = {
    "app POST /post": "200 403 403 200 403 200 200 200",
    "app GET /go": "200 403 403 200 403 200 200 200",
    "app GET /state": "200 403 403 200 403 200 200 200",
    "app GET /history": "200 403 403 403 403 403 200 200",
    "app POST /upload": "200 403 403 200 403 200 200 200",
    "app POST /files": "200 403 403 200 403 200 200 200",
    "app GET /files": "200 403 200 200 200 200 200 200",
    "app GET /files/{sid}/{name}": "200 403 200 200 200 200 200 200",
    "app GET /_cua_session": "302 302 302 302 302 302 302 302",
    "app POST /_hub/open": "400 403 403 200 403 200 400 400",
    "app POST /_hub/signal": "400 403 403 200 403 200 400 400",
    "app POST /_hub/act": "400 403 403 404 403 404 400 400",
    "app GET /_hub/runtime.js": "200 200 200 200 200 200 200 200",
    "app GET /_hub/outside/{scheme}/{host}/{path}": "200 200 200 200 200 200 200 200",
    "app GET /{path}": "200 200 200 200 200 200 200 200",
    "hub GET /": PUBLIC,
    "hub GET /favicon.ico": "204 204 404 404 204 204 404 204",
    "hub GET /_cua_session": "302 302 302 302 302 302 302 302",
    "hub GET /_hub": "307 307 404 404 307 307 404 307",
    "hub GET /_hub/dashboard/{name}": PUBLIC,
    "hub GET /_hub/health": PUBLIC,
    "hub GET /_hub/metrics": PUBLIC,
    "hub GET /_hub/apps": PUBLIC,
    "hub GET /_hub/apps/{app}/schema": ADMIN,
    "hub GET /_hub/apps/{app}/default": ADMIN,
    "hub PUT /_hub/apps/{app}/default": ADMIN,
    "hub GET /_hub/sessions": ADMIN,
    "hub GET /_hub/audit": ADMIN,
    "hub GET /_hub/episodes": ADMIN,
    "hub POST /_hub/episodes": ADMIN,
    "hub GET /_hub/episodes/{id}": ADMIN,
    "hub DELETE /_hub/episodes/{id}": ADMIN,
    "hub POST /_hub/episodes/{id}/fork": ADMIN,
    "hub POST /_hub/episodes/{id}/seal": ADMIN,
}
BASELINE_ONLY = "what-only-the-baseline-holds"


def name_of(route):
    return f"{route.scope} {route.method} {route.path}"


class Caller(NamedTuple):
    root: str
    sid: str
    headers: dict


class World:
    """An ordinary session, a hardened one and an episode's, each with a diff and an upload."""

    def __init__(self, hub, client, web, episode):
        self._client, self._web, self._episode = client, web, episode
        #: The upload's name, by whether it is the episode's.
        self._files = {}
        ordinary, private = uuid.uuid4().hex, uuid.uuid4().hex
        self.secrets = [key_of(episode.harness_url), hub.token, BASELINE_ONLY, private]
        token = {"X-CUA-Admin-Token": hub.token}
        self.callers = {
            "anonymous": Caller(hub.url, ordinary, {}),
            "outsider": Caller(hub.url, private, {}),
            "page": Caller(episode.page_url, "s", {}),
            "harness": Caller(episode.harness_url, "s", {}),
            "admin": Caller(hub.url, private, token),
        }
        self._seed(self.callers["anonymous"], "")
        self._seed(self.callers["harness"], f"{episode.harness_url}/notes/")
        launch = self._seed(self.callers["admin"], "")["launch_url"]
        cookie = web.get(hub.url + launch).headers["Set-Cookie"].partition(";")[0]
        self.callers["cookie"] = Caller(hub.url, "__cua_session__", {"Cookie": cookie})
        for name in ("page", "cookie"):
            root, sid, headers = self.callers[name]
            marked = Runtime(web, f"{root}/notes", sid, headers).headers
            self.callers[f"{name}+runtime"] = Caller(root, sid, marked)
        web.put(f"{hub.url}/_hub/apps/memos/default", json={"notes": []}, headers=token)

    def _seed(self, caller, link):
        def post(route, **content):
            url = f"{caller.root}/notes/{route}?sid={caller.sid}"
            return self._web.post(url, headers=caller.headers, **content).raise_for_status().json()

        [file] = post("upload", files={"file": ("a.txt", f"see {link}")})["files"]
        self._files[bool(link)] = file["stored_name"]
        reply = post("post", json={"state": {"answer": BASELINE_ONLY}})
        post("post", json={"action": "set_current", "state": {"link": link + file["url"]}})
        return reply

    def ask(self, name, route, **more_headers):
        root, sid, headers = self.callers[name]
        path = route.path.format(
            sid=sid,
            name=self._files["/_hub/e/" in root] if route.scope == "app" else "main.js",
            scheme="https",
            host="example.org",
            path="photo.png" if "outside" in route.path else "",
            app="memos",
            id=self._episode.id,
        )
        params, content = {"sid": sid}, {}
        if route.path == "/_cua_session":
            launch = self._client.session("notes", uuid.uuid4().hex).set({})
            params = {"token": launch.partition("=")[2]}
        elif route.method != "GET":
            content = _content(route.path, "X-Hub-Page" in headers)
        url = root + ("/notes" if route.scope == "app" else "") + path
        headers = headers | more_headers
        return self._web.request(route.method, url, params=params, headers=headers, **content)


def _content(path, from_runtime):
    if path in ("/upload", "/files"):
        return {"files": {"file": ("b.txt", "b")}}
    bodies = {
        "/post": {"action": "changes", "saves": []} if from_runtime else {"action": "reset"},
        "/_hub/open": {"url": "/", "visit": False},
        "/_hub/signal": {"kind": "look"},
    }
    return {"json": bodies.get(path, {})}


@pytest.fixture
def world(hardened, client, web, episode):
    return World(hardened, client, web, episode)


def test_the_table_has_one_entry_for_each_route():
    assert sorted(STATUSES) == sorted(map(name_of, ROUTES))


@pytest.mark.parametrize("route", ROUTES, ids=name_of)
def test_a_route_answers_each_caller_as_the_table_says(world, route):
    replies = {name: world.ask(name, route) for name in CALLERS}
    expected = dict(zip(CALLERS, map(int, STATUSES[name_of(route)].split()), strict=True))
    assert {name: reply.status_code for name, reply in replies.items()} == expected
    for name in GUARDED:
        served = f"{replies[name].headers.raw} {replies[name].text}"
        assert [secret for secret in world.secrets if secret in served] == [], name


def test_the_secrets_are_there_to_be_found(world):
    """Or the search above could not fail."""
    go = next(route for route in ROUTES if route.path == "/go")
    harness_key, _, baseline, private_sid = world.secrets
    assert all(secret in world.ask("harness", go).text for secret in (harness_key, baseline))
    assert private_sid in world.ask("admin", go).text
    for name in ("page+runtime", "cookie+runtime"):
        seen = world.ask(name, go).json()
        assert (seen["initial_state"], seen["state_diff"]) == (seen["current_state"], {})
        assert "/files/" in seen["current_state"]["link"]


def test_no_other_secret_passes_for_the_admin_token(world, hardened, episode):
    near_misses = [key_of(episode.harness_url), key_of(episode.page_url), hardened.token[:-1], ""]
    attempts = [{"Authorization": f"Bearer {token}".strip()} for token in near_misses]
    attempts += [{"X-CUA-Admin-Token": token} for token in near_misses]
    attempts.append({"Authorization": f"Basic {hardened.token}"})
    admin_routes = [route for route in ROUTES if route.access == "admin"]
    replies = [world.ask("anonymous", r, **headers) for r in admin_routes for headers in attempts]
    assert {reply.status_code for reply in replies} == {401}


@pytest.mark.parametrize("name", ["page+runtime", "cookie+runtime"])
def test_a_page_cannot_use_a_harnesss_actions_or_parameters(world, web, name):
    root, sid, headers = world.callers[name]
    before = web.get(f"{root}/notes/go?sid={sid}", headers=headers).text
    for action in ("set", "set_current", "set_initial", "reset", "delete", "patch", "restore"):
        body = {"action": action, "state": {}, "patch": [], "rev": 1}
        reply = web.post(f"{root}/notes/post?sid={sid}", json=body, headers=headers)
        assert reply.status_code == 400
    for query in ("rev=1", "diff=patch", "diff=legacy", "wait=0"):
        assert web.get(f"{root}/notes/go?sid={sid}&{query}", headers=headers).text == before


@pytest.mark.parametrize("name", ["page+runtime", "cookie+runtime"])
def test_an_error_that_quotes_a_save_does_not_unmask_it(world, web, name):
    root, sid, headers = world.callers[name]
    masked = key_of(root) if name == "page+runtime" else f"/files/{sid}/"
    reply = web.post(f"{root}/notes/post?sid={sid}", json={"action": masked}, headers=headers)
    assert reply.status_code == 400
    assert [secret for secret in world.secrets if secret in reply.text] == []


def test_a_page_key_cannot_be_turned_into_a_harness_key(web, episode):
    episode.session("notes", "s").set({})
    guess = episode.page_url.replace("/p-", "/h-")
    assert web.get(f"{guess}/notes/go?sid=s").status_code == 404
