"""Putting a board in order: by dragging, sorting and filtering."""

import pytest
from playwright.sync_api import expect

from tests.apps.boards_data import SEED, item, with_ui
from tests.apps.test_boards_views import expect_rows


@pytest.fixture
def app(open_app):
    return open_app("boards", SEED)


def test_a_row_is_dragged_within_its_group_and_to_another(app):
    app.drag(app.button("Logo"), app.button("Site"))
    app.expect_changes({"groups.g1.itemIds": ["site", "logo"]})
    app.drag(app.button("Logo"), app.button("Site"), down=0.9)
    app.expect_changes({"groups.g1.itemIds": ["site", "logo"]})
    app.drag(app.button("Logo"), app.page.get_by_role("region", name="Later"))
    app.drag(app.button("Site"), app.button("Logo"), down=0.1)
    app.expect_changes(
        {
            "groups.g1.itemIds": [],
            "groups.g2.itemIds": ["site", "logo"],
            "items.logo.groupId": "g2",
            "items.site.groupId": "g2",
        }
    )


def test_groups_and_columns_are_dragged_by_their_titles(app):
    app.drag(app.button("Cost").first, app.button("Owner").first)
    titles = app.page.get_by_label("Group title")
    app.drag(titles.last, titles.first)
    app.expect_changes(
        {
            "boards.b1.columnIds": ["status", "numbers", "people", "date"],
            "boards.b1.groupIds": ["g2", "g1"],
            "groups.g1.position": 1,
        }
    )
    expect(app.page.get_by_role("menu")).to_be_hidden()


def test_a_card_is_dragged_within_its_lane_past_one_of_another_group(open_app):
    seed = {
        **with_ui(activeViewId="kanban"),
        "items": {**SEED["items"], "ad": {**item("ad", "Ad", status=1), "groupId": "g2"}},
    }
    app = open_app("boards", seed)
    app.drag(app.button("Ad"), app.button("Logo"))
    app.expect_changes({"boards.b1.views[id=kanban].cardOrder": ["ad", "logo", "site"]})
    expect(app.page.get_by_label("Doing").locator("strong")).to_have_text(["Ad", "Logo"])


def test_a_board_sorts_by_name_and_then_says_why_a_row_stays_put(app):
    app.click_at(app.button("Item").first)
    app.choose("Sort descending")
    expect_rows(app, "Site", "Logo")
    app.drag(app.button("Site"), app.button("Logo"))
    expect(app.page.locator(".toast")).to_contain_text("Remove the sort")
    app.expect_changes({"ui.sortConditions": [{"columnId": "name", "direction": "desc"}]})


def test_filters_match_names_and_compare_numbers_and_dates(app):
    app.button("Filter").click()
    app.button("Add filter").click()
    for column, tests in {
        "Item": [("contains", "it", ["Site"])],
        "Cost": [("is greater than", "80", ["Logo"]), ("is less than", "$900", ["Site"])],
        "Due": [("is after", "2026-03-10", []), ("is before", "2026-03-11", ["Logo"])],
    }.items():
        app.button("Column").click()
        app.choose(column)
        for condition, value, rows in tests:
            app.button("Condition").click()
            app.choose(condition)
            app.page.get_by_label("Value").fill(value)
            expect_rows(app, *rows)
    stored = {"condition": "is_not_empty", "comparison": "before", "value": "2026-03-11"}
    app.expect_changes({"ui.filterConditions": [{"columnId": "date", **stored}]})
