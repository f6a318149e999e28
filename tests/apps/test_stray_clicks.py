"""A click does what the screen showed, once, and asks before what cannot be undone."""

import pytest
from playwright.sync_api import expect

from tests.apps import boards_data, drive_data, food_data, mail_data
from tests.apps.kit import GONE
from tests.apps.mail_data import counts, field, message, row
from tests.apps.test_drive_actions import command, entry, upload


def test_the_end_of_a_rows_date_opens_the_message(open_app):
    app = open_app("mail")
    app.page.mouse.click(649, 414)
    expect(app.page.get_by_role("article", name="Open message")).to_be_visible()
    assert not [path for path in app.go("items")["state_diff"] if "parentFolderId" in path]


SHOWN_CONTROLS = """() => [...document.querySelectorAll("button, input")]
  .filter((each) => each.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
  .length"""


@pytest.mark.parametrize(
    ("name", "seed", "rows"),
    [
        ("mail", mail_data.SEED, ".message, .folder"),
        ("drive", {**drive_data.SEED, "viewMode": "grid"}, ".entry"),
    ],
    ids=["mail", "drive"],
)
def test_no_control_appears_under_the_pointer(open_app, name, seed, rows):
    app = open_app(name, seed)
    shown = app.page.evaluate(SHOWN_CONTROLS)
    for each in (app.page.locator(rows).first, app.page.locator(rows).last):
        each.hover()
        assert app.page.evaluate(SHOWN_CONTROLS) == shown


def test_a_double_click_on_a_messages_bin_deletes_one(open_app):
    app = open_app("mail", {**mail_data.SEED, "messages": [message(n, f"No {n}") for n in (1, 2)]})
    row(app, "No 1").hover()
    app.click_at(row(app, "No 1").get_by_role("button", name="Delete"), clicks=2)
    moved = {"messages[id=m1].parentFolderId": "folder-deleteditems"}
    app.expect_changes({**moved, **counts(inbox=1, deleteditems=1)})


def test_a_double_click_on_a_task_deletes_or_completes_one(open_app):
    tasks = [{"id": name, "title": name} for name in "abc"]
    app = open_app("mail", {**mail_data.SEED, "tasks": tasks}, "/tasks")
    app.click_at(app.button("Delete a"), clicks=2)
    app.expect_changes({})
    app.agree("Delete")
    app.click_at(app.page.get_by_label("Complete b"), clicks=2)
    app.expect_changes({"tasks[id=a]": GONE, "tasks[id=b].completed": True})


def test_a_double_click_removes_one_address_or_card(open_app):
    app = open_app("food", food_data.SEED, "/account")
    for label in ("Home", "Blue card"):
        app.click_at(app.button(f"Remove {label}"), clicks=2)
        app.agree("Remove")
    user = app.state()["user"]
    assert [each["id"] for each in user["addresses"] + user["paymentMethods"]] == ["work", "spare"]


def test_a_double_click_removes_one_cart_line_but_counts_twice_on_a_stepper(open_app):
    lines = [{"id": name, "menuItemId": "soda", "name": name} for name in "ab"]
    app = open_app("food", food_data.with_cart(items=lines), "/checkout")
    app.click_at(app.button("Remove a"), clicks=2)
    app.click_at(app.button("One more b"), clicks=2)
    assert [(each["id"], each["quantity"]) for each in app.state()["cart"]["items"]] == [("b", 3)]


def test_a_double_click_adds_one_group_and_leaves_a_menu_open(open_app):
    app = open_app("boards", boards_data.SEED, "/board/b2")
    app.click_at(app.button("Add view"), clicks=2)
    expect(app.page.get_by_role("menu")).to_be_visible()
    app.click_at(app.button("Add view"))
    expect(app.page.get_by_role("menu")).to_be_hidden()
    app.click_at(app.button("New Item"), clicks=2)
    assert len(app.state()["groups"]["g3"]["itemIds"]) == 2


def test_deleting_ticked_rows_spares_those_that_a_search_hides(open_app):
    app = open_app("boards", boards_data.SEED)
    app.click_at(app.page.get_by_label("Select all in Now"))
    app.page.get_by_label("Search this board").fill("site")
    app.click_at(app.button("Delete"))
    assert list(app.state()["items"]) == ["logo", "site", "story"]
    app.agree("Delete")
    assert list(app.state()["items"]) == ["logo", "story"]


def test_deleting_search_results_asks_and_tells_the_erased_from_the_moved(open_app):
    app = open_app("mail", {**mail_data.SEED, "searchQuery": "from:ada"})
    app.click_at(app.page.get_by_label("Select all"))
    app.click_at(app.page.get_by_role("toolbar").get_by_role("button", name="Delete"))
    app.expect_changes({})
    question = "3 messages will move to Deleted Items. “Old offer”, already in Deleted Items, will"
    expect(app.page.get_by_role("dialog")).to_contain_text(question)
    app.agree("Delete permanently")
    expect(app.page.locator(".toast")).to_have_text(
        "3 messages moved to Deleted Items. “Old offer” deleted permanently."
    )
    assert "m4" not in [each["id"] for each in app.state()["messages"]]


def test_text_typed_outside_a_field_runs_no_shortcut_and_presses_no_button(open_app):
    app = open_app("mail", {**mail_data.SEED, "selectedMessageId": "m2"})
    app.click_at(app.page.get_by_role("toolbar").get_by_role("button", name="Flag"))
    app.page.keyboard.type("Here it is")
    flagged = {"messages[id=m2].flag.flagStatus": "flagged"}
    app.expect_changes(flagged)
    expect(app.page.locator(".toast")).to_contain_text("Nothing was typed")
    for key in ("Escape", "p"):
        app.page.keyboard.press(key)
    app.expect_changes({**flagged, "messages[id=m2].isPinned": True})


def test_a_question_does_not_outlive_its_page(open_app):
    app = open_app("food", food_data.SEED)
    app.page.get_by_role("link", name="Account").click()
    app.click_at(app.button("Remove Work"))
    app.page.go_back()
    expect(app.page.get_by_role("dialog")).to_be_hidden()
    app.expect_changes({})


def test_suggestions_cover_no_field(open_app):
    app = open_app("mail", mail_data.SEED)
    app.button("New message").click()
    fields = [field(app, label) for label in ("Cc", "Subject")]
    places = [each.bounding_box() for each in fields]
    app.page.keyboard.type("e")
    expect(app.page.get_by_role("listbox")).to_be_visible()
    assert app.covered_controls() == []
    assert [each.bounding_box() for each in fields] == places
    app.click_at(fields[0], across=0.1)
    expect(fields[0]).to_be_focused()


def test_a_toast_and_the_uploads_cover_no_control(open_app):
    files = {f"f{n}": {"name": f"{n}.txt"} for n in range(12)}
    app = open_app("drive", {"items": files})
    upload(app, "new.txt", b"new")
    command(app, "0.txt", "Move to trash")
    expect(entry(app, "new.txt")).to_be_attached()
    toast, page = (app.page.locator(each).bounding_box() for each in (".toast", "#app"))
    assert app.covered_controls() == []
    assert toast["y"] >= page["y"] + page["height"]
