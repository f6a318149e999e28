"""Boards, groups, views and seeds of the boards app."""

import pytest
from playwright.sync_api import expect

from tests.apps.boards_data import SEED, item, with_ui
from tests.apps.kit import action, validate


@pytest.fixture
def app(open_app):
    return open_app("boards", SEED)


def expect_rows(app, *names):
    expect(app.page.locator(".item-name > :first-child")).to_have_text(list(names))


@action("Collapse or expand a group")
def test_a_collapsed_group_hides_its_items(app):
    app.button("Collapse Now").click()
    app.expect_changes({"groups.g1.isCollapsed": True})
    expect_rows(app)


@action("Rename a group")
def test_a_group_title_is_saved_as_it_is_typed(app):
    app.page.get_by_label("Group title").last.fill("Someday")
    app.expect_changes({"groups.g2.title": "Someday"})


@action("Rename a board")
def test_a_board_can_be_renamed_but_not_left_blank(app):
    name = app.page.get_by_label("Board name")
    name.fill("Relaunch")
    app.expect_changes({"boards.b1.name": "Relaunch"})
    name.fill("")
    name.press("Enter")
    expect(name).to_have_value("Launch")
    app.expect_changes({})


@action("Describe a board")
def test_a_description_is_saved(app):
    app.page.get_by_label("Board description").fill("All for May")
    app.expect_changes({"boards.b1.description": "All for May"})


@action("Star a board")
def test_a_starred_board_is_listed_as_a_favorite(app):
    app.button("Add to favorites").click()
    app.expect_changes({"boards.b1.isFavorite": True})
    expect(app.page.get_by_role("region", name="Favorites")).to_contain_text("Launch")


@action("Switch view")
def test_the_kanban_view_has_a_lane_for_each_label(app):
    app.page.get_by_role("tab", name="Kanban").click()
    app.expect_changes({"ui.activeViewId": "kanban"})
    expect(app.page.get_by_role("region", name="Doing")).to_contain_text("Logo")


@action("Open another board")
def test_another_board_starts_unfiltered_and_back_returns(open_app):
    seed = with_ui(
        searchQuery="o",
        sortConditions=[{"columnId": "numbers", "direction": "asc"}],
        filterConditions=[{"columnId": "status", "condition": "is", "value": "1"}],
    )
    app = open_app("boards", seed)
    expect_rows(app, "Logo")
    app.page.get_by_role("link", name="Press").click()
    emptied = {"ui.searchQuery": "", "ui.sortConditions": [], "ui.filterConditions": []}
    app.expect_changes({"ui.activeBoardId": "b2", "ui.activeViewId": "b2-table", **emptied})
    app.page.go_back()
    app.expect_changes(emptied)


@action("Collapse or expand the sidebar")
def test_the_sidebar_collapses(app):
    app.button("Collapse sidebar").click()
    app.expect_changes({"ui.sidebarCollapsed": True})


@action("Search")
def test_a_search_looks_in_cells_too(app):
    app.page.get_by_label("Search this board").fill("reyes")
    app.expect_changes({"ui.searchQuery": "reyes"})
    expect_rows(app, "Logo")


@action("Add, edit or remove a sort")
def test_a_sort_orders_numbers_by_value(app):
    app.button("Sort").click()
    app.button("Add sort").click()
    app.button("Column").click()
    app.choose("Cost")
    app.expect_changes({"ui.sortConditions": [{"columnId": "numbers", "direction": "asc"}]})
    expect_rows(app, "Site", "Logo")
    app.button("Remove sort").click()
    app.expect_changes({})


@action("Add, edit or remove a filter")
def test_a_filter_hides_what_fails_it(app):
    app.button("Filter").click()
    app.button("Add filter").click()
    app.button("Condition").click()
    app.choose("is not")
    app.button("Value").click()
    app.choose("Doing")
    condition = {"columnId": "status", "condition": "is_not", "value": "Doing"}
    app.expect_changes({"ui.filterConditions": [condition]})
    expect_rows(app, "Site")
    app.button("Remove filter").click()
    app.expect_changes({})


def test_an_export_quotes_text_and_disarms_formulas(open_app):
    items = {**SEED["items"], "site": item("site", '=A1, "b"', numbers=-5)}
    app = open_app("boards", {**SEED, "items": items})
    name, content = app.download(app.button("Export").click)
    assert name == "Launch.csv"
    assert content.decode().splitlines() == [
        "Item,Group,Status,Owner,Due,Cost",
        "Logo,Now,Doing,Ana Reyes,2026-03-10,900",
        '"\'=A1, ""b""",Now,,,,-5',
    ]


def test_a_fragment_of_a_demo_record_edits_the_demo(open_app):
    app = open_app("boards", {"items": {"item-2": {"name": "Invoices", "mood": "calm"}}})
    expect(app.button("Status of Invoices")).to_have_text("Working on it")
    items = app.state()["items"]
    assert (len(items), items["item-2"]["mood"]) == (25, "calm")


def test_a_seed_of_bare_records_is_completed(open_app):
    seed = {
        "boards": {"b": {"columnIds": ["c", "gone"]}},
        "columns": {"c": {"type": "status"}},
        "groups": {"g": {"boardId": "b"}},
        "items": {"i": {"groupId": "g", "name": "Lone", "columnValues": {"c": 2}}},
        "users": {"u": {}},
        "workspaces": {"w": {}},
    }
    app = open_app("boards", seed)
    expect(app.button("Column of Lone")).to_have_text("Stuck")
    state = app.state()
    validate("boards", state)
    assert (state["currentUserId"], list(state["items"])) == ("u", ["i"])
