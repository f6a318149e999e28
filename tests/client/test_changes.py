"""A reward says what must have changed, and that nothing else did."""

from copy import deepcopy

import pytest

from hub import HubError
from hub.client import Changes
from hub.tasks.rubric import Rubric

SEED = {
    "issues": [
        {"id": "i1", "key": "K-1", "status": "open", "labels": ["a"], "due": {"day": 1, "hour": 9}},
        {"id": "i2", "key": "K-2", "status": "open", "labels": [], "due": None},
    ],
    "messages": {"general": [{"messageId": "m1", "text": "Hi"}], "random": []},
    "files": {"f1": {"id": "f1", "name": "a.txt"}},
    "rows": [{"cell": 1}, {"cell": 2}],
    "ui": {"open": False},
}
NEW = {"id": "x", "summary": "Fix it", "urgent": True, "owner": {"name": "Ann", "id": 7}}


def after(*edits):
    state = deepcopy(SEED)
    for edit in edits:
        edit(state)
    return Changes(SEED, state)


def files(*issues):
    return lambda state: state["issues"].extend(issues)


def test_one_new_record_is_found_whatever_its_id():
    changes = after(files(NEW))
    assert list(changes.others()) == ["issues[id=x]"]
    assert changes.added("issues", summary="Fix it", owner={"name": "Ann"}) == NEW
    assert changes.added("issues", summary=lambda text: "fix" in text.lower()) == NEW
    assert changes.others() == {}


@pytest.mark.parametrize(
    "fields",
    [{"summary": "Fix"}, {"urgent": 1}, {"missing": None}, {"urgent": lambda text: text.lower()}],
)
def test_a_record_with_other_fields_is_another_change(fields):
    changes = after(files(NEW))
    assert changes.added("issues", **fields) is None
    assert changes.others() == {"issues[id=x]": {"new": NEW}}


def test_a_new_record_does_not_allow_more_of_them_or_a_wipe():
    twice = after(files(NEW, NEW | {"id": "y"}))
    assert twice.added("issues", summary="Fix it") is None
    same_id = after(files(NEW, NEW))
    assert same_id.added("issues", summary="Fix it") is None
    wiped = after(lambda state: state.update(issues=[NEW]))
    assert wiped.added("issues", summary="Fix it")
    assert list(wiped.others()) == ["issues[id=i1]", "issues[id=i2]"]


def test_a_seeded_record_that_is_edited_is_not_new():
    changes = after(lambda state: state["issues"][0].update(summary="Fix it"))
    assert changes.added("issues", summary="Fix it") is None


@pytest.mark.parametrize(
    ("edit", "collection"),
    [
        (lambda s: s["rows"].insert(0, {"text": "new"}), "rows"),
        (lambda s: s["files"].update(f2={"text": "new"}), "files"),
        (
            lambda s: s["messages"]["general"].insert(0, {"messageId": "m", "text": "new"}),
            "messages.*",
        ),
        (lambda s: s["messages"].update(dm=[{"text": "new"}]), "messages.dm"),
        (lambda s: s["issues"][1].update(notes=[{"text": "new"}]), "issues[key=K-2].notes"),
    ],
)  # fmt: skip
def test_any_kind_of_collection_can_gain_a_record(edit, collection):
    changes = after(edit)
    assert changes.added(collection, text="new")
    assert changes.others() == {}


def test_a_new_collection_may_not_hold_more():
    changes = after(lambda state: state.update(notes=[{"text": "new"}, {"text": "junk"}]))
    assert changes.added("notes", text="new")
    assert changes.others() == {"notes[1]": {"new": {"text": "junk"}}}


@pytest.mark.parametrize("path", ["issues[id=i1]", "issues[key=K-1]", "issues[0]"])
def test_an_edit_accounts_for_that_field_alone(path):
    changes = after(lambda state: state["issues"][0].update(status="done", labels=["b", "a"]))
    assert changes.edited(f"{path}.status", to="done")
    assert not changes.edited(f"{path}.status", to="open")
    assert changes.others() == {"issues[id=i1].labels[0]": {"new": "b"}}
    assert changes.edited(f"{path}.labels", to=["b", "a"])
    assert changes.others() == {}


def test_a_value_that_was_there_already_is_no_edit():
    assert not after().edited("issues[id=i1].status", to="open")
    assert not after().edited("issues[id=nothing].status", to="open")


def test_an_edit_with_a_dict_leaves_the_other_fields_to_others():
    changes = after(lambda state: state["issues"][0]["due"].update(day=2, hour=0))
    assert changes.edited("issues[id=i1].due", to={"day": 2})
    assert list(changes.others()) == ["issues[id=i1].due.hour"]


def test_deleting_a_record_is_not_editing_it():
    changes = after(lambda state: state["issues"].pop(0))
    assert not changes.edited("issues[id=i1].status", to=lambda status: True)
    assert list(changes.others("issues[*].status")) == ["issues[id=i1]"]


def test_a_wildcard_asks_for_every_value():
    one = after(lambda state: state["issues"][0].update(status="done"))
    assert not one.edited("issues[*].status", to="done")
    both = after(lambda state: [issue.update(status="done") for issue in state["issues"]])
    assert both.edited("issues[*].status", to="done")


def test_a_removal():
    changes = after(lambda state: state["rows"].pop(0), lambda state: state["files"].clear())
    assert (changes.removed("rows[cell=1]"), changes.removed("rows[1]")) == (True, False)
    assert list(changes.others()) == ["files.f1"]
    assert changes.removed("files.f1")
    with pytest.raises(HubError, match=r"the seed has nothing at files\.f9"):
        changes.removed("files.f9")


def test_a_new_order_is_a_change():
    changes = after(lambda state: state["issues"].reverse())
    assert changes.others() == {"issues[order]": {"old": ["i1", "i2"], "new": ["i2", "i1"]}}
    assert changes.others("issues[order]") == {}


def test_a_session_gives_its_changes_without_the_volatile_ones(client, sid):
    session = client.session("robinhood", sid)
    session.set({"stocks": [{"id": "a", "currentPrice": 1}, {"id": "b", "currentPrice": 1}]})
    session.set_current({"stocks": [{"id": "b", "currentPrice": 2, "held": True}]})
    assert list(session.changes().others()) == ["stocks[id=a]", "stocks[id=b].held"]


def test_a_rubric_is_the_mean_of_its_parts_unless_a_required_check_fails():
    parts = {"a": {"id": 1}, "b": None, "c": 0.5, "d": True}
    assert Rubric(parts, required={"clean": True}).score == 0.625
    failed = Rubric(parts, required={"clean": False})
    assert (failed.score, failed.checks) == (0, {"a": 1, "b": 0, "c": 0.5, "d": 1, "clean": 0})


@pytest.mark.parametrize("parts", [{}, {"a": 2}, {"a": "yes"}, {"a": float("nan")}, {1: True}])
def test_a_rubric_refuses_what_is_no_check(parts):
    with pytest.raises(HubError, match="check"):
        Rubric(parts)
