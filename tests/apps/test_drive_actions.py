"""One test for each row of schemas/drive.actions.md."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.apps.drive_data import SEED
from tests.apps.kit import ANY, GONE, action, like

pytestmark = pytest.mark.slow

EVERY_BYTE = bytes(range(256))


@pytest.fixture
def drive(open_app):
    return lambda path="/": open_app("drive", SEED, path)


def entry(app, name):
    return app.page.get_by_role("listitem", name=name, exact=True)


def command(app, name, *labels):
    app.button(f"Actions for {name}").click()
    app.choose(*labels)


def create(app, kind, name):
    app.button("New").click()
    app.choose(kind)
    app.page.get_by_role("textbox", name="Name").fill(name)
    app.button("Create").click()


def upload(app, name, content):
    app.button("New").click()
    app.upload(lambda: app.choose("Upload files"), name, content)


def share(app, name, person):
    command(app, name, "Share")
    app.page.get_by_label("Name or email").fill(person)
    app.page.get_by_label("Role", exact=True).select_option("Editor")
    app.button("Share").click()


@action("Create a folder")
def test_a_new_folder_goes_into_the_open_one(drive):
    app = drive("/folder/work")
    create(app, "Folder", " 図面 <b> ")
    folder = like(name="図面 <b>", type="folder", parentId="work", ownerId="me", trashed=False)
    app.expect_changes({"items.*": folder})
    expect(entry(app, "図面 <b>")).to_contain_text("図面 <b>")


@action("Create a file")
def test_a_file_made_outside_any_folder_is_shown_at_the_top_level(drive):
    app = drive("/starred")
    create(app, "Spreadsheet", "Costs")
    app.expect_changes({"items.*": like(name="Costs", type="spreadsheet", parentId=None, size=0)})
    expect(entry(app, "Costs")).to_be_visible()


@action("Upload a file")
def test_an_upload_comes_back_byte_for_byte(drive):
    app = drive("/folder/work")
    upload(app, "мост.zip", EVERY_BYTE)
    app.expect_changes(
        {
            "items.*": like(name="мост.zip", type="archive", size=256, parentId="work", url=ANY),
            "uploadQueue[*]": like(name="мост.zip", progress=100, status="completed"),
        }
    )
    assert app.download(lambda: command(app, "мост.zip", "Download")) == ("мост.zip", EVERY_BYTE)


@action("Move to the trash")
def test_trashing_a_folder_marks_only_the_folder_and_can_be_undone(drive):
    app = drive()
    command(app, "Work", "Move to trash")
    app.expect_changes({"items.work.trashed": True})
    expect(entry(app, "Work")).to_have_count(0)
    app.button("Undo").click()
    app.expect_changes({})


@action("Restore")
def test_restoring_clears_the_flag(drive):
    app = drive("/trash")
    command(app, "junk.txt", "Restore")
    app.expect_changes({"items.junk.trashed": False})


@action("Delete forever")
def test_deleting_a_folder_removes_only_its_own_record(drive):
    app = drive("/trash")
    command(app, "Old", "Delete forever")
    app.button("Delete forever").click()
    app.expect_changes({"items.old": GONE})


@action("Empty the trash")
def test_emptying_the_trash_removes_each_trashed_item(drive):
    app = drive("/trash")
    app.button("Empty trash").click()
    app.page.get_by_role("dialog").get_by_role("button", name="Empty trash").click()
    app.expect_changes({"items.old": GONE, "items.junk": GONE})


@action("Star or unstar")
def test_a_star_toggles_without_selecting(drive):
    app = drive()
    app.button("Star notes.txt").click()
    app.button("Unstar Report.pdf").click()
    app.expect_changes({"items.notes.starred": True, "items.report.starred": False})


@action("Rename")
def test_typing_after_rename_replaces_the_name(drive):
    app = drive()
    entry(app, "notes.txt").click(button="right")
    app.choose("Rename")
    expect(app.page.get_by_role("textbox", name="Name")).to_be_focused()
    app.page.keyboard.type("calls.txt\n")
    app.expect_changes({"items.notes.name": "calls.txt"})


@action("Move")
def test_items_move_by_the_dialog_and_by_dragging(drive):
    app = drive()
    command(app, "notes.txt", "Move")
    app.page.get_by_role("radio", name="Drafts").check()
    app.button("Move").click()
    app.drag(entry(app, "Report.pdf"), entry(app, "Work"))
    app.expect_changes({"items.notes.parentId": "drafts", "items.report.parentId": "work"})


@action("Share")
def test_sharing_adds_the_person_with_their_role(drive):
    app = drive()
    share(app, "notes.txt", "CY@example.com")
    added = {"userId": "cy", "role": "editor", "addedAt": ANY}
    app.expect_changes({"items.notes.sharedWith[1]": added})


@action("Copy a file")
def test_a_copy_keeps_content_and_unknown_fields_but_is_private(drive):
    app = drive()
    command(app, "notes.txt", "Make a copy")
    copy = like(name="Copy of notes.txt", content="Call the nursery", addedByTask=7, sharedWith=[])
    app.expect_changes({"items.*": copy})


@action("Set a folder's color")
def test_a_folder_takes_a_color(drive):
    app = drive()
    command(app, "Work", "Folder color", "Blue")
    app.expect_changes({"items.work.color": "#4285F4"})


@action("Switch the view")
def test_the_grid_shows_folders_apart_from_files(drive):
    app = drive()
    app.button("Grid view").click()
    app.expect_changes({"viewMode": "grid"})
    expect(app.page.get_by_role("list", name="Folders").get_by_role("listitem")).to_have_count(1)


@action("Sort")
def test_sorting_keeps_folders_first(drive):
    app = drive()
    app.button("Size").click()
    app.expect_changes({"sortConfig.key": "size"})
    app.button("Sort descending").click()
    app.expect_changes({"sortConfig.key": "size", "sortConfig.direction": "desc"})
    expect(app.page.get_by_role("listitem")).to_contain_text(["Work", "Report.pdf", "notes.txt"])


@action("Select")
def test_clicks_select_one_item_a_range_or_several(drive):
    app = drive()
    entry(app, "Work").click()
    entry(app, "Report.pdf").click(modifiers=["Shift"])
    app.page.get_by_label("Select notes.txt").uncheck()
    app.expect_changes({"selectedItems[0]": "work", "selectedItems[1]": "report"})


@action("Open")
def test_a_double_click_opens_a_folder_or_a_file(drive):
    app = drive()
    entry(app, "Work").dblclick()
    entry(app, "Plan").dblclick()
    expect(app.page.get_by_role("dialog")).to_contain_text("Dig first")
    app.expect_changes({"items.work.accessedAt": ANY, "items.plan.accessedAt": ANY})


@action("Share with a new address †")
def test_sharing_with_a_new_address_adds_a_user(drive):
    app = drive()
    share(app, "Work", "dee@example.org")
    changes = app.expect_changes(
        {"users.*": like(email="dee@example.org"), "items.work.sharedWith[0]": like(role="editor")}
    )
    assert changes["items.work.sharedWith[0]"]["userId"] == changes["users.*"]["id"]


@action("Change a role †")
def test_a_role_changes_in_place(drive):
    app = drive()
    command(app, "notes.txt", "Share")
    app.page.get_by_label("Role of Ben Ortiz").select_option("Commenter")
    app.expect_changes({"items.notes.sharedWith[0].role": "commenter"})


@action("Stop sharing †")
def test_removing_a_person_ends_their_access(drive):
    app = drive()
    command(app, "notes.txt", "Share")
    app.button("Remove Ben Ortiz").click()
    app.expect_changes({"items.notes.sharedWith[0]": GONE})


@action("Edit a description †")
def test_a_description_is_saved(drive):
    app = drive()
    command(app, "Report.pdf", "Details")
    app.page.get_by_label("Description").fill("Signed")
    app.button("Save").click()
    app.expect_changes({"items.report.description": "Signed"})


@action("Edit a file †")
def test_an_edited_file_downloads_as_its_new_text(open_app):
    app = open_app("drive", {"items": {"a": {"name": "a.txt", "content": "", "url": "/files/x/a"}}})
    command(app, "a.txt", "Open")
    app.button("Edit").click()
    app.page.get_by_label("Content").fill("café")
    app.button("Save").click()
    times = {"items.a.modifiedAt": ANY, "items.a.accessedAt": ANY}
    app.expect_changes({"items.a.content": "café", "items.a.size": 5, "items.a.url": GONE, **times})
    assert app.download(app.button("Download").click) == ("a.txt", "café".encode())


@action("Close the uploads †")
def test_closing_the_uploads_empties_the_queue(open_app):
    app = open_app("drive", {**SEED, "uploadQueue": [{"id": "u", "status": "completed"}]})
    app.button("Close uploads").click()
    app.expect_changes({"uploadQueue[id=u]": GONE})


@action("Download †")
def test_a_folder_downloads_as_an_archive(drive):
    app = drive()
    name, content = app.download(lambda: command(app, "Work", "Download"))
    archive = zipfile.ZipFile(io.BytesIO(content))
    assert name == "Work.zip"
    assert {path: archive.read(path) for path in archive.namelist()} == {
        "Work/": b"",
        "Work/Drafts/": b"",
        "Work/Plan.txt": b"Dig first",
    }
    app.expect_changes({})
