"""CUA-Gym-Hub's hardened protocol, at each kind of address."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub import HubClient
from hub.browser.chromium import launch_options
from tests.episodes.kit import NOTES, ONE_STAR, quiet, star, visit

PUBLIC = "?sid=__cua_session__"


@pytest.fixture
def token(hardened):
    return {"X-CUA-Admin-Token": hardened.token}


@pytest.fixture
def addresses(hardened, ports):
    """By mode: an app's URL, and the origin that a script might take from it."""

    def of(mode, app="notes"):
        own = {
            "port": f"http://127.0.0.1:{ports[app]}",
            "host": hardened.url.replace("127.0.0.1", f"{app}.localhost"),
        }
        return (own[mode],) * 2 if mode in own else (f"{hardened.url}/{app}_mock", hardened.url)

    return of


@pytest.fixture
def seed(hardened, web, token, sid):
    """Sets a hardened session, and returns its launch path."""

    def seed(app="notes", state=NOTES):
        url = f"{hardened.url}/{app}/post?sid={sid}"
        return web.post(url, json={"state": state}, headers=token).json()["launch_url"]

    return seed


def events(hardened, web, token, sid):
    listed = web.get(f"{hardened.url}/_hub/audit", headers=token).json()["events"]
    return [event["kind"] for event in listed if event["sid"] == sid]


@pytest.mark.parametrize("mode", ["prefix", "port"])
@pytest.mark.parametrize("header", ["X-CUA-Admin-Token: ", "Authorization: Bearer "])
def test_a_set_with_the_token_gives_a_launch_url_that_opens_once(
    hardened, addresses, web, sid, mode, header
):
    (url, _), headers = addresses(mode), dict([(header + hardened.token).split(": ")])
    reply = web.post(f"{url}/post?sid={sid}", json={"state": NOTES}, headers=headers).json()
    assert (reply["status"], reply["public_sid"]) == ("ok", "__cua_session__")
    assert re.fullmatch(r"/_cua_session\?token=\w+", reply["launch_url"])

    assert "Set-Cookie" not in web.head(url + reply["launch_url"]).headers
    with ThreadPoolExecutor() as pool:
        tries = sorted(pool.map(web.get, [url + reply["launch_url"]] * 4), key=str)
    assert [each.status_code for each in tries] == [302, 403, 403, 403]
    assert str(tries[0].next_request.url) == f"{url}/{PUBLIC}"
    assert {"HttpOnly", "SameSite=lax"} < set(tries[0].headers["Set-Cookie"].split("; "))


@pytest.mark.parametrize(
    ("mode", "at_origin"), [("prefix", False), ("prefix", True), ("port", True), ("host", True)]
)
def test_a_browser_works_in_two_apps_and_never_learns_the_sid(
    addresses, seed, client, context, sid, mode, at_origin
):
    pages = {}
    for app in ("notes", "memos"):
        pages[app] = context.new_page()
        visit(pages[app], addresses(mode, app)[at_origin] + seed(app, NOTES | {"user": app}))
        assert pages[app].url.endswith(f"/{PUBLIC}")
    for app, page in pages.items():
        # A runner goes on to the task's first page, at the URL that it knows the app by.
        visit(page, f"{addresses(mode, app)[0]}/{PUBLIC}")
        assert page.inner_text("#place") == f"{app} at /"
        star(page)
        quiet(page)
        assert client.session(app, sid).read(diff="items").state_diff == ONE_STAR
        assert page.evaluate("document.cookie") == ""
    assert sid not in str(context.storage_state())


@pytest.mark.parametrize("mode", ["prefix", "port"])
def test_the_session_is_closed_to_the_cookie_and_to_its_own_sid(
    hardened, addresses, seed, web, token, sid, mode
):
    url, _ = addresses(mode)
    cookie = {"Cookie": web.get(url + seed()).headers["Set-Cookie"].partition(";")[0]}
    for query in (PUBLIC, f"?sid={sid}", ""):
        assert web.get(f"{url}/go{query}", headers=cookie).status_code == 403
        for action in ("set", "set_current", "reset", "delete"):
            body = {"action": action, "state": {}}
            assert web.post(f"{url}/post{query}", json=body, headers=cookie).status_code == 403
    assert web.get(f"{url}/state{PUBLIC}").status_code == 403

    assert web.get(f"{url}/go?sid={sid}", headers=token).json()["current_state"] == NOTES
    assert events(hardened, web, token, sid) == ["graded_read", "forged_write"]
    assert web.post(f"{url}/post?sid={sid}", json={"action": "reset"}, headers=token).is_success


def test_a_launch_url_at_another_apps_port_is_refused_and_not_spent(addresses, seed, web):
    launch = seed("notes")
    wrong = web.get(addresses("port", "memos")[0] + launch)
    assert (wrong.status_code, "for notes" in wrong.text) == (403, True)
    assert web.get(addresses("port", "notes")[0] + launch).status_code == 302


def test_a_cookie_opens_only_its_own_app_and_ends_with_its_session(
    hardened, seed, web, client, sid
):
    seed("memos")
    spare = seed("notes")
    cookie = web.get(hardened.url + seed("notes")).headers["Set-Cookie"].partition(";")[0]

    def status(app):
        renamed = {"Cookie": cookie.replace("notes", app)}
        return web.get(f"{hardened.url}/{app}/files{PUBLIC}", headers=renamed).status_code

    assert (status("notes"), status("memos")) == (200, 403)
    client.session("notes", sid).delete()
    assert (status("notes"), web.get(hardened.url + spare).status_code) == (403, 403)


def test_an_upload_reaches_the_page_under_the_public_sid(hardened, seed, client, page, sid):
    session = client.session("notes", sid)
    file = session.upload("a.txt", b"attached")
    note = NOTES["notes"][0] | {"text": file}
    visit(page, hardened.url + seed(state=NOTES | {"notes": [note]}))
    shown = page.inner_text("li a")
    assert shown == file.replace(sid, "__cua_session__")
    assert page.evaluate("async url => (await fetch(url)).text()", shown) == "attached"
    star(page)
    quiet(page)
    assert session.read(diff="items").state_diff == ONE_STAR


def test_the_state_stays_out_of_the_browsers_profile(hardened, seed, web, browser, tmp_path, sid):
    """An ordinary session in the same profile shows that the search would find it."""
    web.post(f"{hardened.url}/memos/post?sid={sid}", json={"state": NOTES | {"user": "Qz7plain"}})
    with browser.browser_type.launch_persistent_context(tmp_path, **launch_options()) as context:
        for path in (seed(state=NOTES | {"user": "Jx4hidden"}), f"/memos/?sid={sid}"):
            page = context.new_page()
            visit(page, hardened.url + path)
            star(page)
            quiet(page)
    profile = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    found = {
        name
        for name in ("Qz7plain", "Jx4hidden")
        if name.encode() in profile or name.encode("utf-16-le") in profile
    }
    assert found == {"Qz7plain"}


def test_calls_with_no_token_reach_ordinary_sessions(hardened, web, sid):
    reply = web.post(f"{hardened.url}/notes/post?sid={sid}", json={"state": NOTES}).json()
    assert "launch_url" not in reply
    assert web.get(f"{hardened.url}/notes/go?sid={sid}").json()["current_state"] == NOTES


def test_without_legacy_compat_only_tokens_cookies_and_episodes_work(
    start_hub, two_apps, web, page
):
    hub = start_hub("--apps", two_apps, env={"CUA_GYM_HARDENED": "1", "CUA_GYM_LEGACY_COMPAT": "0"})
    for method, route in [("POST", "post"), ("POST", "upload"), ("GET", "go"), ("GET", "state")]:
        reply = web.request(method, f"{hub.url}/notes/{route}?sid=new")
        assert (reply.status_code, "token" in reply.json()["error"]) == (403, True)

    with HubClient(hub.url, hub.token) as client:
        for owner in (client, client.episode()):
            session = owner.session("notes", "s")
            visit(page, session.set(NOTES))
            star(page)
            quiet(page)
            assert session.read(diff="items").state_diff == ONE_STAR


def test_a_hub_that_is_not_hardened_gives_no_launch_url(admin, sid):
    assert "launch_url" not in admin.post(f"/notes/post?sid={sid}", json={"state": {}}).json()
