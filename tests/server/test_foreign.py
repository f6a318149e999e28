"""Another site's page can neither write a session nor read one, and the hub's own users can."""

import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hub.client import HubClient
from hub.errors import BadInput
from hub.settings import Settings
from tests.runtime.conftest import notes
from tests.server.kit import Harness


@pytest.fixture
def session(hub, sid):
    harness = Harness(f"{hub.url}/notes", sid)
    harness.post("set", notes())
    return harness


@pytest.fixture
def other_site(tmp_path):
    (tmp_path / "index.html").write_text("<!doctype html><title>Another site</title><body>")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://localhost:{server.server_port}/"
        server.shutdown()


def test_another_sites_page_can_only_link_to_a_session(session, other_site, page):
    page.goto(other_site)
    for body in ('{"state": {"user": "Theirs"}}', '{"action": "delete"}'):
        with page.expect_response("**/post?*") as sent:
            post = "([url, body]) => fetch(url, { method: 'POST', mode: 'no-cors', body })"
            page.evaluate(post, [f"{session.url}/post?sid={session.sid}", body])
        assert sent.value.status == 403
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        page.set_content(f'<iframe src="{session.page_url}"></iframe>')
    assert session.current() == notes()

    page.set_content(f'<a href="{session.page_url}">Open</a>')
    page.click("text=Open")
    page.wait_for_selector("text=Seeded note 0")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "box:8700", "Origin": "http://box:3000"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "box:8700", "Origin": "http://box:8700"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_a_write_must_come_from_a_script_or_the_same_origin(http, session, headers, status):
    reply = http.post(f"/notes/post?sid={session.sid}", json={"state": {}}, headers=headers)
    assert (reply.status_code, session.current() == {}) == (status, status == 200)


def test_the_hub_answers_only_to_names_that_no_other_site_can_have(start_hub, http):
    flags = ("--public-url=https://Proxy.example/", "--domain=apps.example")
    hub = start_hub(*flags, "--allow-host=one.example, *.many.example")

    def read(host):
        return http.get(f"{hub.url}/drive/go?sid=a", headers={"Host": host})

    own = "10.0.0.7:8700 [::1]:8700 [::ffff:10.0.0.7] LOCALHOST. a.localhost hub-1:8700"
    own += " host.docker.internal hub.default.svc.cluster.local proxy.example x.apps.example"
    own += f" one.example:80 a.b.many.example {socket.gethostname()}"
    assert [host for host in own.split() if not read(host).is_success] == []
    foreign = "site.example localhost.site.example 127.0.0.1.site.example myapps.example"
    foreign += " a.one.example a!b.site.example site.example.:8700 site.notlocal"
    assert [host for host in foreign.split() if read(host).status_code != 403] == []
    assert "--allow-host" in read("site.example").json()["error"]


def test_any_name_will_do_for_monitors_and_for_those_who_hold_a_secret(hub, http, admin):
    named = {"Host": "hub.example"}
    assert http.get("/_hub/health", headers=named).is_success
    assert admin.get("/drive/go?sid=a", headers=named).is_success
    with HubClient(hub.url, hub.token) as client, client.episode() as episode:
        assert http.get(f"{episode.harness_url}/drive/go?sid=a", headers=named).is_success
    assert http.get("/_hub/apps", headers=named).status_code == 403


@pytest.mark.parametrize("name", ["https://hub.example", "hub.example:8700", "a.*.example"])
def test_an_allowed_host_is_a_name_alone(name):
    with pytest.raises(BadInput, match="write a name alone"):
        Settings(allow_host=name)
