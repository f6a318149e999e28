import json
import secrets
import uuid

import jsonpatch
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hub import HubClient
from hub.client import NotFound
from tests.episodes.kit import Runtime

# Few enough that successive states overlap, and each awkward for a pointer or for equality.
keys = st.sampled_from(["a", "b", "id", "", "0", "a/b", "~1", "a.b", "é"])
leaves = st.sampled_from([None, True, False, 0, 1, 1.5, 2**70, "", "x", "\ud83d"])
values = st.recursive(
    leaves,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=10,
)
states = st.dictionaries(keys, values, max_size=4)
ACTIONS = ["set", "set_current", "merge", "set_initial", "patch", "reset", "restore", "save"]
writes = st.lists(st.tuples(st.sampled_from(ACTIONS), states, st.integers(0, 9)), max_size=8)


def exactly(value):
    """As text, because Python takes `True` for `1`."""
    return json.dumps(value, sort_keys=True)


def replayed(session):
    state, states = {}, {}
    for revision in session.history():
        state = states[revision.rev] = jsonpatch.apply_patch(state, revision.patch)
    return states


def write(episode, web, session, action, state, rev):
    url = f"{episode.harness_url}/notes/post?sid={session.sid}"
    if action == "save":
        runtime = Runtime(web, f"{episode.page_url}/notes", session.sid)
        return runtime.save(**state)
    body = {
        "action": "set_current" if action == "merge" else action,
        "state": state,
        "merge": action == "merge",
        "patch": [{"op": "add", "path": "/a", "value": list(state.values())}],
        "rev": rev,
    }
    return web.post(url, content=json.dumps(body))


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(seed=states, writes=writes)
def test_replaying_the_patches_reproduces_every_revision(episode, web, seed, writes):
    session = episode.session("notes", uuid.uuid4().hex)
    session.set(seed)
    seen = {1: session.read()}
    for action, state, pick in writes:
        write(episode, web, session, action, state, pick % len(seen) + 1).raise_for_status()
        now = session.read()
        seen.setdefault(now.rev, now)

    assert exactly(replayed(session)) == exactly({r: s.current_state for r, s in seen.items()})
    for rev, then in seen.items():
        assert exactly(vars(session.read(rev=rev))) == exactly(vars(then))


def test_a_history_says_who_wrote_and_a_restore_adds_to_it(episode, web):
    session = episode.session("notes", "s")
    session.set({"n": 0})
    runtime = Runtime(web, f"{episode.page_url}/notes", "s")
    runtime.save(n=1)
    session.set({"n": 2})
    session.restore(2)

    assert [(each.rev, each.source, each.action) for each in session.history()] == [
        (1, "harness", "set"),
        (2, "page", "set_current"),
        (3, "harness", "set"),
        (4, "harness", "restore"),
    ]
    assert session.read().state_diff == {"n": {"old": 0, "new": 1}}
    assert runtime.save(n=9).json()["refused"] == "stale_write"


def test_a_forks_history_starts_at_the_revision_that_was_forked(episode):
    episode.session("notes", "s").set({"n": 0})
    episode.session("notes", "s").set_current({"n": 1})
    forked = episode.fork()[0].session("notes", "s")
    forked.set_current({"n": 2})
    assert replayed(forked) == {2: {"n": 1}, 3: {"n": 2}}


def test_a_capped_history_loses_its_oldest_revisions_and_still_replays(start_hub):
    hub = start_hub("--history-bytes", "16KiB")
    written = {rev: {"rev": rev, "noise": secrets.token_hex(1000)} for rev in range(1, 61)}
    with HubClient(hub.url) as client:
        session = client.session("gmail", "s")
        for state in written.values():
            session.set_current(state)
        kept = replayed(session)
        assert 1 < min(kept) < 60
        assert kept == {rev: written[rev] for rev in range(min(kept), 61)}
        with pytest.raises(NotFound, match="no revision 1"):
            session.restore(1)
