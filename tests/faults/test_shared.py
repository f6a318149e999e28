"""Several hubs on one Redis, and a Redis that goes away."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.faults.kit import call, current, go, post, upload


def test_merges_through_two_hubs_lose_nothing_and_no_go_is_stale(two_hubs, sid):
    urls = [hub.url for hub in two_hubs]
    post(urls[0], sid, "set", {}).ok()

    def merge(number):
        post(urls[number % 2], sid, "set_current", {str(number): number}, merge=True).ok()
        assert current(urls[1 - number % 2], sid)[str(number)] == number

    with ThreadPoolExecutor(16) as threads:
        list(threads.map(merge, range(200)))
    for url in urls:
        assert current(url, sid) == {str(number): number for number in range(200)}


def test_a_session_deleted_and_made_again_elsewhere_is_not_served_from_a_cache(two_hubs, sid):
    one, other = (hub.url for hub in two_hubs)
    post(one, sid, "set", {"n": 1}).ok()
    assert current(one, sid) == {"n": 1}
    post(other, sid, "delete").ok()
    post(other, sid, "set", {"n": 2}).ok()
    assert current(one, sid) == {"n": 2}


def test_hubs_share_the_admin_token_episodes_forks_and_uploads(two_hubs):
    one, other = two_hubs

    def on(hub, url):
        return hub.url + url[url.index("/_hub/") :]

    episode = call(f"{one.url}/_hub/episodes", {}, token=other.token).ok()
    path = f"/_hub/episodes/{episode['id']}"
    post(on(other, episode["harness_url"]), "s", "set", {"n": 1}).ok()
    [file] = upload(on(one, episode["harness_url"]), "s", b"shared").ok()["files"]
    [fork] = call(f"{other.url}{path}/fork", {"count": 1}, token=one.token).ok()["episodes"]
    assert call(f"{one.url}{path}", method="DELETE", token=one.token).status < 300
    for hub in two_hubs:
        assert go(on(hub, episode["harness_url"]), "s").status == 404
        assert current(on(hub, fork["harness_url"]), "s") == {"n": 1}
        assert call(f"{on(hub, fork['harness_url'])}/drive{file['url']}").body == b"shared"


def test_a_hub_answers_503_while_redis_is_down_and_recovers_by_itself(start_hub, redis):
    hub = start_hub("--store", redis.url, "--log-format", "json")
    episode = call(f"{hub.url}/_hub/episodes", {}, token=hub.token).ok()
    bases = [hub.url, episode["harness_url"]]
    for base in bases:
        post(base, "s", "set", {"n": 1}).ok()
        assert current(base, "s") == {"n": 1}
    redis.kill()
    for base in bases:
        for answer in (post(base, "s", "set", {"n": 2}), go(base, "s"), upload(base, "s", b"a")):
            assert answer.status == 503
            assert "Redis is unavailable" in answer.json()["error"]
    assert call(f"{hub.url}/_hub/health").status == 503
    redis.start()
    assert call(f"{hub.url}/_hub/health").status == 200
    for base in bases:
        assert current(base, "s") == {"n": 1}

    lines = [json.loads(line) for line in hub.log.read_text().splitlines() if line.startswith("{")]
    assert "Redis is unavailable" in str(lines)
    published = hub.log.read_text() + call(f"{hub.url}/_hub/metrics").body.decode()
    for secret in ("open-sesame", hub.token, episode["harness_url"].rpartition("-")[2]):
        assert secret not in published


def test_a_redis_that_comes_back_empty_gives_an_error_not_an_empty_diff(start_hub, redis):
    hub = start_hub("--store", redis.url)
    post(hub.url, "s", "set", {"n": 1}).ok()
    redis.client.flushall()
    for answer in (go(hub.url, "s"), post(hub.url, "s", "set_current", {"n": 2})):
        assert answer.status == 500
        assert "Redis lost writes" in answer.json()["error"]
    post(hub.url, "s", "delete").ok()
    post(hub.url, "s", "set", {"n": 3}).ok()
    assert current(hub.url, "s") == {"n": 3}
