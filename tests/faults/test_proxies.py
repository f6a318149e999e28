"""Browser episodes through a real nginx: under a path with https, and across two hubs."""

import contextlib
import subprocess

import pytest

from tests.conftest import FIXTURE_FLAGS
from tests.faults.kit import call, is_listening, metric
from tests.runtime.conftest import notes, settle
from tests.server.kit import Harness
from tests.store.redis_server import free_port, wait_until

TEMPORARY_PATHS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextlib.contextmanager
def nginx(folder, port, http):
    paths = "".join(f"{name}_temp_path {folder}/{name};" for name in TEMPORARY_PATHS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        f"http {{ access_log off; {paths} {http} }}"
    )
    command = ["nginx", "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: is_listening(f"http://127.0.0.1:{port}"), "nginx is listening")
            yield
        finally:
            process.terminate()


@pytest.mark.parametrize("ending", ["/", ""], ids=["the proxy strips its path", "it keeps it"])
def test_an_episode_works_under_a_path_with_https(start_hub, browser, tmp_path, ending):
    port = free_port()
    public = f"https://localhost:{port}/lab/hub"
    hub = start_hub(*FIXTURE_FLAGS, "--public-url", public)
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -nodes -subj /CN=localhost -newkey rsa:2048".split()  # noqa: SIM905
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    server = f"""server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};
        location /lab/hub/ {{ proxy_pass {hub.url}{ending}; }}
    }}"""
    with nginx(tmp_path, port, server), browser.new_context(ignore_https_errors=True) as context:
        episode = call(f"{hub.url}/_hub/episodes", {}, token=hub.token).ok()
        assert episode["page_url"].startswith(f"{public}/_hub/e/")
        api = f"{episode['harness_url']}/notes"
        assert context.request.post(f"{api}/post?sid=s", data={"state": notes()}).ok
        page, failures = context.new_page(), []
        page.on("response", lambda reply: reply.status >= 400 and failures.append(reply.url))
        page.goto(f"{episode['page_url']}/notes?sid=s")
        settle(page).click("text=Seeded note 2")
        page.reload()
        assert settle(page).inner_text("#place") == "Seeded user at /notes/n2"
        diff = context.request.get(f"{api}/go?sid=s&diff=items").json()["state_diff"]
        assert list(diff) == ["notes[id=n2].read"]

        page.goto(f"{public}/")
        page.click("text=Dashboard")
        page.wait_for_selector("text=google_docs")
        assert [url for url in failures if "/_hub/e/" in url or "/dashboard/" in url] == []


def test_an_episode_whose_requests_alternate_between_two_hubs_scores_right(
    start_hub, redis, page, tmp_path
):
    hubs = [start_hub(*FIXTURE_FLAGS, "--store", redis.url) for _ in range(2)]
    port = free_port()
    servers = "".join(f"server {hub.url.removeprefix('http://')};" for hub in hubs)
    balancer = f"""upstream hubs {{ {servers} }} server {{
        listen 127.0.0.1:{port};
        location / {{ proxy_pass http://hubs; proxy_set_header Host $http_host; }}
    }}"""
    with nginx(tmp_path, port, balancer):
        episode = call(f"http://127.0.0.1:{port}/_hub/episodes", {}, token=hubs[0].token).ok()
        session = Harness(f"{episode['harness_url']}/notes", "s")
        session.post("set", notes())
        page.goto(f"{episode['page_url']}/notes/?sid=s")
        settle(page)
        for count in range(1, 7):
            page.click("text=Star n0")
            # An odd number of requests a round, so that each hub takes each role.
            assert session.changes() == {"notes[id=n0].stars": {"old": 0, "new": count}}
            assert session.flags() is None
    for hub in hubs:
        assert metric(hub.url, "cua_hub_requests_total", route="/post") > 0
        assert metric(hub.url, "cua_hub_requests_total", route="/_hub/signal") > 0
