"""Cells, items and cards of the boards app."""

import pytest
from playwright.sync_api import expect

from tests.apps.boards_data import SEED, with_ui
from tests.apps.kit import ANY, GONE, action, like


@pytest.fixture
def launch(open_app):
    return open_app("boards", SEED)


@pytest.fixture
def press(open_app):
    return open_app("boards", SEED, "/board/b2")


def cell_set(item, column, value, *parts):
    """The changes of setting a cell. `parts` are the keys of an object value that differ."""
    path = f"items.{item}.columnValues.{column}.value"
    return {
        **({f"{path}.{part}": value[part] for part in parts} or {path: value}),
        f"items.{item}.updatedAt": ANY,
        "activityLog[id=*]": like(
            itemId=item,
            columnId=column,
            userId="ana",
            action="column_change",
            previousValue=SEED["items"][item]["columnValues"][column],
            newValue={"value": value},
        ),
    }


def type_and_enter(app, text):
    expect(app.page.locator("input:focus")).to_be_visible()
    app.page.keyboard.insert_text(text)
    app.page.keyboard.press("Enter")


@action("Pick a status")
def test_a_status_is_stored_as_its_index(launch):
    launch.button("Status of Logo").click()
    launch.button("Done").click()
    launch.expect_changes(cell_set("logo", "status", 0))


@action("Toggle a person")
def test_a_person_joins_the_owners(launch):
    launch.button("Owner of Logo").click()
    launch.button("Ben Ito").click()
    launch.expect_changes(cell_set("logo", "people", ["ana", "ben"]))


@action("Pick a date")
def test_a_date_is_picked_from_a_month(launch):
    launch.button("Due of Logo").click()
    launch.button("Next month").click()
    launch.button("April 15, 2026").click()
    launch.expect_changes(cell_set("logo", "date", "2026-04-15"))


@action("Save a timeline")
def test_a_timeline_takes_a_picked_start_and_a_typed_end(press):
    press.button("Timeline of Story").click()
    press.button("March 9, 2026").click()
    press.page.get_by_label("End", exact=True).fill("2026-05-01")
    press.button("Save").click()
    span = {"start": "2026-03-09", "end": "2026-05-01"}
    press.expect_changes(cell_set("story", "timeline", span, "start", "end"))


@action("Enter a number")
def test_a_number_is_stored_as_a_number_and_summed(launch):
    launch.button("Cost of Logo").click()
    type_and_enter(launch, "1250.5")
    launch.expect_changes(cell_set("logo", "numbers", 1250.5))
    expect(launch.page.get_by_title("Sum").first).to_have_text("$1,330.50")


@action("Enter text")
def test_enter_saves_text_and_escape_does_not(press):
    press.button("Notes of Story").click()
    press.page.keyboard.insert_text("Dropped")
    press.page.keyboard.press("Escape")
    press.button("Notes of Story").click()
    type_and_enter(press, "Two pages")
    press.expect_changes(cell_set("story", "text", "Two pages"))


@action("Pick a dropdown option")
def test_a_dropdown_holds_one_option(press):
    press.button("Desk of Story").click()
    press.button("Arts").click()
    press.expect_changes(cell_set("story", "dropdown", "Arts"))


@action("Toggle a tag")
def test_a_tag_that_is_picked_again_is_removed(press):
    press.button("Tags of Story").click()
    press.button("Web").click()
    press.expect_changes(cell_set("story", "tags", []))


@action("Rename an item")
def test_a_double_click_renames_without_opening(launch):
    launch.button("Logo").dblclick()
    type_and_enter(launch, "Wordmark")
    launch.expect_changes({"items.logo.name": "Wordmark", "items.logo.updatedAt": ANY})


@action("Delete an item")
def test_a_deleted_item_leaves_its_group(launch):
    launch.button("Site").click(button="right")
    launch.choose("Delete")
    launch.agree("Delete")
    launch.expect_changes({"items.site": GONE, "groups.g1.itemIds": ["logo"]})


def expect_new_item(app, group, **fields):
    changes = app.expect_changes(
        {
            "items.*": like(boardId="b1", groupId=group, creatorId="ana", **fields),
            f"groups.{group}.itemIds": ANY,
        }
    )
    assert changes[f"groups.{group}.itemIds"] == [
        *SEED["groups"][group]["itemIds"],
        changes["items.*"]["id"],
    ]


@action("Duplicate an item")
def test_a_copy_has_the_same_cells(launch):
    launch.button("Logo").click(button="right")
    launch.choose("Duplicate")
    expect_new_item(
        launch, "g1", name="Logo (copy)", columnValues=SEED["items"]["logo"]["columnValues"]
    )


@action("Move an item to a group")
def test_a_moved_item_changes_both_groups(launch):
    launch.button("Logo").click(button="right")
    launch.choose("Move to Group", "Later")
    launch.expect_changes(
        {"items.logo.groupId": "g2", "groups.g1.itemIds": ["site"], "groups.g2.itemIds": ["logo"]}
    )


@action("Add an item to a group")
def test_an_added_item_is_empty_and_ready_to_be_named(launch):
    launch.button("+ Add item").last.click()
    expect_new_item(launch, "g2", name="", columnValues={})
    type_and_enter(launch, "Poster")
    expect_new_item(launch, "g2", name="Poster")


@action("Add an item from the toolbar")
def test_a_new_item_skips_collapsed_groups(open_app):
    groups = {**SEED["groups"], "g1": {**SEED["groups"]["g1"], "isCollapsed": True}}
    app = open_app("boards", {**SEED, "groups": groups})
    app.button("New Item").click()
    expect_new_item(app, "g2", name="New Item")


@action("Tick an item")
def test_a_ticked_item_is_offered_for_bulk_actions(launch):
    launch.page.get_by_label("Select Site").check()
    launch.expect_changes({"items.site.isSelected": True})
    launch.button("Delete").click()
    launch.agree("Delete")
    launch.expect_changes({"items.site": GONE, "groups.g1.itemIds": ["logo"]})


@action("Drag a card to another lane")
def test_a_dropped_card_takes_the_lanes_status(open_app):
    app = open_app("boards", with_ui(activeViewId="kanban"))
    lane = app.page.get_by_role("region", name="Done")
    box = lane.bounding_box()
    app.button("Logo").hover()
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 60, box["y"] + 200, steps=4)
    expect(lane).to_have_class("lane over")
    app.page.mouse.up()
    app.expect_changes(cell_set("logo", "status", 0))


def test_a_card_moves_by_keyboard(open_app):
    app = open_app("boards", with_ui(activeViewId="kanban"))
    app.button("Site").press("Space")
    expect(app.page.get_by_role("region", name="Done")).to_have_class("lane over")
    app.page.keyboard.press("ArrowRight")
    expect(app.page.get_by_role("region", name="Doing")).to_have_class("lane over")
    app.page.keyboard.press("Space")
    app.expect_changes(cell_set("site", "status", 1))


@action("Open an item")
def test_an_open_item_shows_its_updates_as_text(launch):
    launch.button("Logo").click()
    launch.expect_changes({"ui.itemDetailOpenId": "logo"})
    expect(launch.page.get_by_role("complementary")).to_contain_text("<b>Bolder</b>?")


@action("Close an item")
def test_closing_an_item_forgets_it(open_app):
    app = open_app("boards", with_ui(itemDetailOpenId="logo"))
    app.button("Close item").click()
    app.expect_changes({"ui.itemDetailOpenId": None})


@action("Post an update")
def test_an_update_is_posted_as_the_current_user(open_app):
    app = open_app("boards", with_ui(itemDetailOpenId="site"))
    app.page.get_by_label("Write an update").fill("Live since noon")
    app.button("Post update").click()
    update = like(
        itemId="site",
        authorId="ana",
        body="Live since noon",
        isReply=False,
        parentUpdateId=None,
        likes=[],
    )
    app.expect_changes({"updates.*": update})


def test_an_attached_file_downloads_unchanged(open_app):
    app = open_app("boards", with_ui(itemDetailOpenId="site"))
    content = bytes(range(256))
    app.page.get_by_role("tab", name="Files").click()
    app.upload(app.button("Attach files").click, "plan ü.bin", content)
    assert app.download(app.button("Download plan ü.bin").click) == ("plan ü.bin", content)
    app.expect_changes(
        {"items.site.files": [like(name="plan ü.bin", size=256)], "items.site.updatedAt": ANY}
    )
