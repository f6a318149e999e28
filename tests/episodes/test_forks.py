import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub import HubClient, HubError
from hub.client import NotFound
from tests.episodes.kit import NOTES, Runtime, key_of, star, visit
from tests.store.redis_server import RedisServer

CONTENT = b"quarterly figures\n" * 1000


def test_sixty_four_forks_keep_their_own_changes_and_outlive_their_parent(episode, web, context):
    file = episode.session("memos", "task").upload("report.txt", CONTENT)
    seeds = {"notes": NOTES, "memos": NOTES | {"attachment": file}}
    for app, seed in seeds.items():
        episode.session(app, "task").set(seed)
    forks = episode.fork(64)

    def by_client(number):
        app = ("notes", "memos")[number % 2]
        forks[number].session(app, "task").set_current({"user": f"User {number}"}, merge=True)
        return {app: {"user": {"old": "Ada", "new": f"User {number}"}}}

    def in_browser(number):
        """The tabs share a browser and a sid."""
        app, page = ("notes", "memos")[number % 2], context.new_page()
        visit(page, forks[number].session(app, "task").url)
        for _ in range(number + 1):
            star(page)
        starred = [NOTES["notes"][0] | {"stars": number + 1}]
        return {app: {"notes": {"old": NOTES["notes"], "new": starred}}}

    with ThreadPoolExecutor(16) as pool:
        from_clients = pool.map(by_client, range(4, 64))
        changes = [*map(in_browser, range(4)), *from_clients]
    for page in context.pages:
        page.evaluate("cuaHub.quiet()")
    assert [session.state_diff for session in episode.report().sessions] == [{}, {}]

    episode.delete()
    for fork, change in zip(forks, changes, strict=True):
        for app, seed in seeds.items():
            reply = web.get(f"{fork.harness_url}/{app}/go?sid=task")
            assert "X-Hub-Flags" not in reply.headers
            assert reply.json()["initial_state"] == seed
            assert reply.json()["state_diff"] == change.get(app, {})
        assert web.get(f"{fork.page_url}/memos{file}").content == CONTENT
    assert web.get(f"{episode.harness_url}/notes/go?sid=task").status_code == 404


def test_forks_share_an_uploads_bytes_but_not_later_uploads(episode, hardened, web):
    file = episode.session("notes", "s").upload("a.txt", CONTENT)
    forks = episode.fork(3)
    folders = [hardened.state_dir / "_episodes" / each.id for each in (episode, *forks)]
    copies = [path for folder in folders for path in folder.glob("notes/*.files/*")]
    assert (len(copies), len({path.stat().st_ino for path in copies})) == (4, 1)

    later = forks[0].session("notes", "s").upload("b.txt", b"later")
    assert web.get(f"{forks[1].harness_url}/notes{later}").status_code == 404
    forks[0].session("notes", "s").delete()
    assert web.get(f"{forks[1].harness_url}/notes{file}").content == CONTENT


def test_forks_in_redis_outlive_their_parent(start_hub, web, tmp_path):
    with RedisServer(tmp_path) as redis:
        hub = start_hub("--store", redis.url)
        with HubClient(hub.url, hub.token) as client:
            with client.episode() as parent:
                file = parent.session("gmail", "s").upload("a.txt", CONTENT)
                parent.session("gmail", "s").set({"n": 0})
                first, second = parent.fork(2)
            first.session("gmail", "s").set_current({"n": 1})
            first.delete()
            assert second.session("gmail", "s").read().current_state == {"n": 0}
            assert web.get(f"{second.page_url}/gmail{file}").content == CONTENT


@pytest.mark.parametrize("embedded", ["harness_url", "page_url"])
def test_a_link_in_a_seed_or_an_upload_stays_inside_the_fork(episode, web, embedded):
    link = f"{getattr(episode, embedded)}/memos/"
    file = episode.session("notes", "s").upload("link.txt", link.encode())
    episode.session("notes", "s").set({"link": link})
    [fork] = episode.fork()[0].fork()

    runtime = Runtime(web, f"{fork.page_url}/notes", "s")
    assert runtime.opening["state"] == {"link": f"{fork.page_url}/memos/"}
    assert web.get(f"{fork.page_url}/notes{file}").text == f"{fork.page_url}/memos/"

    runtime.save(**runtime.opening["state"], copy=runtime.opening["state"]["link"])
    own = link.replace(key_of(getattr(episode, embedded)), key_of(getattr(fork, embedded)))
    assert fork.session("notes", "s").read().state_diff == {"copy": {"new": own}}


def test_a_fork_keeps_options_and_work_but_not_the_seal_or_the_events(client, web):
    with client.episode(timezone="Asia/Tokyo", seed=7) as parent:
        parent.session("notes", "s").set({"n": 0})
        Runtime(web, f"{parent.page_url}/notes", "s").save(n=1)
        web.get(f"{parent.page_url}/notes/go?sid=s")
        parent.seal()
        [fork] = parent.fork()

    runtime = Runtime(web, f"{fork.page_url}/notes", "s")
    assert (runtime.opening["timezone"], runtime.opening["settling"]) == ("Asia/Tokyo", False)
    assert runtime.save(m=1).status_code == 200
    report = fork.report()
    assert (report.sealed, report.events) == (False, ())
    assert report.sessions[0].state_diff == {"n": {"old": 0, "new": 1}, "m": {"new": 1}}


def test_a_fixed_clock_starts_afresh_in_a_fork_unless_work_has_begun(client, web):
    def now(episode):
        return Runtime(web, f"{episode.page_url}/notes", "s").opening["now"]

    with client.episode(clock="2026-03-02T09:00:00Z") as parent:
        parent.session("notes", "s").set({})
        start = now(parent)
        time.sleep(0.3)
        [fork], asked = parent.fork(), time.time()
        assert now(fork) - start <= (time.time() - asked) * 1000
        Runtime(web, f"{parent.page_url}/notes", "s").save(n=1)
        assert now(parent) < now(parent.fork()[0])


@pytest.mark.parametrize("count", [0, -1, 1025, 1.5, "2", True])
def test_a_bad_count_is_refused_by_name(episode, count):
    with pytest.raises(HubError, match="count"):
        episode.fork(count)


def test_a_deleted_episode_cannot_be_forked(episode, hardened):
    episode.session("notes", "s").upload("a.txt", b"a")
    episode.delete()
    with pytest.raises(NotFound, match=episode.id):
        episode.fork()
    assert list(hardened.state_dir.rglob(f"*{episode.id}*")) == []


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("clock", "noon"),
        ("clock", "2026-03-02\ud80009:00"),
        ("timezone", "Mars/Olympus"),
        ("compat", "old"),
        ("seed", "7"),
        ("ttl", -1),
    ],
)
def test_a_bad_option_is_refused(client, option, value):
    with pytest.raises(HubError) as raised:
        client.episode(**{option: value})
    assert raised.value.status == 400
