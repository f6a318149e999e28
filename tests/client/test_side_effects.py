import pytest

from hub import HubError

BEFORE = {
    "emails": [{"id": "e1", "read": False}, {"id": "a@b.c", "read": False}, {"id": "e10"}],
    "files": {"report": 1, "report.pdf": 1},
    "tags": ["x"],
    "view": {"open": False},
    "viewed": 0,
}
AFTER = {
    "emails": [{"id": "a@b.c", "read": True}, {"id": "e1", "read": True}],
    "files": {"report": 1, "report.pdf": 2},
    "tags": ["x", "y"],
    "view": {"open": True},
    "viewed": 1,
}
READ = {"emails[id=e1].read", "emails[id=a@b.c].read"}
EMAILS = {*READ, "emails[id=e10]", "emails[order]"}
CHANGES = {*EMAILS, "files.report.pdf", "tags[1]", "view.open", "viewed"}


@pytest.fixture
def changed(session):
    session.set(BEFORE)
    session.set_current(AFTER)
    return session


@pytest.mark.parametrize(
    ("path", "covered"),
    [
        ("view", {"view.open"}),
        ("emails", EMAILS),
        ("emails[id=e1]", {"emails[id=e1].read"}),
        ("emails[id=e10].read", set()),
        ("emails[*].read", READ),
        ("emails[*]", EMAILS - {"emails[order]"}),
        ("emails[order]", {"emails[order]"}),
        ("*.open", {"view.open"}),
        ("tags[1]", {"tags[1]"}),
        ("files.report", set()),
        ("files.report.pdf", {"files.report.pdf"}),
        ('files["report.pdf"]', {"files.report.pdf"}),
        ("files.*", {"files.report.pdf"}),
        ("*", CHANGES),
    ],
)
def test_a_path_covers_what_is_under_it_and_no_more(changed, path, covered):
    assert set(changed.changes_outside([path])) == CHANGES - covered


def test_side_effects_come_with_their_values(changed):
    assert changed.changes_outside(["emails", "files", "view"]) == {
        "tags[1]": {"new": "y"},
        "viewed": {"old": 0, "new": 1},
    }


def test_one_string_is_one_path(changed):
    assert set(changed.changes_outside("emails")) == CHANGES - EMAILS


def test_an_empty_path_is_refused_rather_than_allowing_everything(changed):
    with pytest.raises(HubError, match="allowed path"):
        changed.changes_outside([""])


@pytest.mark.parametrize(
    "path",
    [
        *("emails[id=e1", "emails[id=e1]read", "emails[]", "emails[e1]", "emails[id=]"),
        *("emails[id='e1']", "emails[-1]", "view.", "view..open", " view", "view*", None),
        "emails[*], view",
    ],
)
def test_a_malformed_path_is_refused_even_when_nothing_changed(session, path):
    session.set(BEFORE)
    with pytest.raises(HubError, match="allowed path"):
        session.changes_outside([path])
    with pytest.raises(HubError, match="allowed path"):
        session.changes().others(path)


def test_an_odd_key_may_be_named_as_the_diff_names_it(session):
    session.set({"files": {"a[1": 1, "b..c": 1}})
    session.set_current({"files": {"a[1": 2, "b..c": 1}})
    assert session.changes_outside(["files.a[1", "files.b..c"]) == {}


@pytest.mark.parametrize("path", ["rooms[1].name", "rooms[roomId=r2].name", "rooms[name=B].name"])
@pytest.mark.parametrize("kept", [0, 1])
def test_an_element_is_named_by_its_place_in_the_seed_or_by_a_field(session, path, kept):
    rooms = [{"roomId": "r1", "name": "A"}, {"roomId": "r2", "name": "B"}]
    session.set({"rooms": rooms})
    session.set_current({"rooms": [*rooms[:kept], {"roomId": "r2", "name": "C"}]})
    left = session.changes_outside([path])
    assert left == ({} if kept else {"rooms[roomId=r1]": {"old": rooms[0]}})


def test_elements_with_no_id_may_swap_where_their_positions_are_allowed(client, sid):
    rooms, session = [{"roomId": name} for name in "abc"], client.session("notes", sid)
    session.set({"rooms": rooms})
    session.set_current({"rooms": [rooms[1], rooms[0], rooms[2]]})
    assert session.changes_outside(["rooms[*]"]) == {}
    assert session.changes_outside(["rooms[0]", "rooms[1]"]) == {}
    assert list(session.changes_outside(["rooms[0]"])) == ["rooms[order]"]
