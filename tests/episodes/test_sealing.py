from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from hub.client import Untrustworthy
from tests.episodes.kit import NOTES, ONE_STAR, Runtime, kinds, quiet, star, visit


@pytest.fixture
def session(episode):
    session = episode.session("notes", "s")
    session.set(NOTES)
    return session


@pytest.fixture
def runtime(episode, session, web):
    return Runtime(web, f"{episode.page_url}/notes", "s")


def test_a_seal_keeps_the_click_before_it_and_refuses_the_one_after(episode, session, page):
    # On a very busy machine a save can miss the seal, which then says so.
    for fork in episode.fork(5):
        visit(page, fork.session("notes", "s").url)
        star(page)
        with suppress(Untrustworthy):
            fork.seal()
            break
    star(page)
    quiet(page)

    read = fork.session("notes", "s").read(diff="items")
    assert (read.state_diff, read.flags) == (ONE_STAR, ("sealed_write",))
    assert (kinds(fork), fork.report().offences) == (["sealed_write"], ())


def test_a_seal_stops_uploads_and_new_sessions_but_not_the_harness(episode, session, runtime, web):
    episode.seal()
    upload = {"files": {"file": ("a.txt", b"a")}, "headers": runtime.headers}
    assert web.post(f"{episode.page_url}/notes/upload?sid=s", **upload).status_code == 403
    assert Runtime(web, f"{episode.page_url}/memos", "new").save(n=1).status_code == 403

    session.set_current({"user": "Grace"}, merge=True)
    assert session.read().state_diff == {"user": {"old": "Ada", "new": "Grace"}}


def test_no_save_lands_after_the_seal_has_answered(episode, session, runtime):
    def save_until_refused():
        number = 0
        while runtime.save(n=number + 1).status_code == 200:
            number += 1
        return number

    runtime.save(n=0)
    with ThreadPoolExecutor() as pool:
        saving = pool.submit(save_until_refused)
        episode.seal()
        assert session.read().current_state["n"] == saving.result()


def test_a_page_that_stays_busy_is_sealed_and_flagged(episode, session, runtime):
    runtime.signal("input")
    with pytest.raises(Untrustworthy, match="not_quiet"):
        episode.seal()
    assert runtime.save(n=1).status_code == 403
    runtime.signal("quiet")
    with pytest.raises(Untrustworthy, match="not_quiet"):
        session.read()


def test_a_page_that_is_busy_after_the_seal_casts_no_doubt(episode, session, runtime):
    episode.seal()
    runtime.signal("input")
    assert session.read().flags == episode.report().sessions[0].flags == ()


def test_a_report_waits_for_a_busy_page_unless_it_only_looks(client, episode, runtime):
    runtime.signal("input")
    client.find_episode(episode.id)
    report = episode.report(accept_flags=["not_quiet"])
    assert [event.kind for event in report.events] == ["not_quiet"]
    assert report.sessions[0].flags == ("not_quiet",)

    runtime.save(n=1)
    runtime.signal("quiet")
    assert episode.report().sessions[0].state_diff == {"n": {"new": 1}}
