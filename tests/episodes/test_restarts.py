from urllib.parse import urlsplit

from hub import HubClient
from hub.launch import launch_hub
from tests.episodes.kit import Runtime, kinds


def moved(url, hub):
    """The same URL on the restarted hub, which has another port."""
    return url.replace(urlsplit(url).netloc, urlsplit(hub.url).netloc)


def test_episodes_launch_tokens_and_cookies_survive_a_kill(start_hub, two_apps, web, tmp_path):
    with (
        launch_hub("--apps", two_apps, "--hardened", state_dir=tmp_path) as first,
        HubClient(first.url, first.token) as client,
    ):
        parent = client.episode(timezone="Asia/Tokyo")
        file = parent.session("notes", "s").upload("a.txt", b"kept")
        parent.session("notes", "s").set({"n": 0})
        [fork] = parent.fork()
        web.get(f"{parent.page_url}/notes/go?sid=s")
        parent.seal()
        spent, unspent = (client.session("notes", "private").set({"n": 5}) for _ in range(2))
        cookie = {"Cookie": web.get(spent).headers["Set-Cookie"].partition(";")[0]}
        first.process.kill()
        first.process.wait()

    # Without --hardened, which must not open the sessions that were made with it.
    hub = start_hub("--apps", two_apps, state_dir=tmp_path)
    with HubClient(hub.url, first.token) as client:
        found = client.find_episode(parent.id)
        assert (found.harness_url, kinds(found)) == (
            moved(parent.harness_url, hub),
            ["graded_read"],
        )
        assert Runtime(web, f"{found.page_url}/notes", "s").save(n=1).status_code == 403

        runtime = Runtime(web, moved(f"{fork.page_url}/notes", hub), "s")
        assert (runtime.opening["timezone"], runtime.save(n=1).status_code) == ("Asia/Tokyo", 200)
        diff = web.get(moved(f"{fork.harness_url}/notes/go?sid=s", hub)).json()["state_diff"]
        assert diff == {"n": {"old": 0, "new": 1}}
        assert web.get(moved(f"{fork.page_url}/notes{file}", hub)).text == "kept"

    assert [web.get(moved(url, hub)).status_code for url in (spent, unspent)] == [403, 302]
    assert Runtime(web, f"{hub.url}/notes", "__cua_session__", cookie).opening["state"] == {"n": 5}
    assert web.get(f"{hub.url}/notes/go?sid=private").status_code == 403
    for action in ("set", "set_current", "reset", "delete"):
        body = {"action": action, "state": {}}
        assert web.post(f"{hub.url}/notes/post?sid=private", json=body).status_code == 403
