"""Reading and filing messages, and the folders that hold them."""

import pytest
from playwright.sync_api import expect

from tests.apps.kit import GONE, action, like
from tests.apps.mail_data import SEED, command, counts, fill, open_message, row, subjects

INBOX_READ = {"messages[id=m1].isRead": True, "folders[id=folder-inbox].unreadItemCount": 0}


@pytest.fixture
def app(open_app):
    return open_app("mail", SEED)


def folder_command(app, name, label):
    app.page.get_by_role("navigation", name="Folders").get_by_label(f"Options for {name}").click()
    app.choose(label)


@action("Select a folder")
def test_selecting_a_folder_ends_the_search_and_closes_the_message(open_app):
    app = open_app("mail", {**SEED, "selectedMessageId": "m2", "searchQuery": "agenda"})
    app.button("Projects").click()
    app.expect_changes(
        {"selectedFolderId": "folder-projects", "selectedMessageId": None, "searchQuery": ""}
    )
    expect(subjects(app)).to_have_text(["Site plan"])
    expect(app.page).to_have_url(f"{app.url}/mail/projects?sid={app.sid}")


@action("Open a message")
def test_opening_a_message_marks_it_read_for_good(app):
    open_message(app, "Budget")
    app.expect_changes({"selectedMessageId": "m1", **INBOX_READ})
    expect(app.page.get_by_role("article")).to_contain_text("About the budget.")
    app.button("Close message").click()
    app.expect_changes(INBOX_READ)


@action("Mark read or unread")
def test_the_read_mark_toggles(app):
    command(app, "Budget", "Mark as read")
    app.expect_changes(INBOX_READ)
    command(app, "Budget", "Mark as unread")
    app.expect_changes({})


@action("Flag or unflag")
def test_the_flag_toggles_from_the_row(app):
    row(app, "Agenda").get_by_role("button", name="Flag", exact=True).click()
    app.expect_changes({"messages[id=m2].flag.flagStatus": "flagged"})
    row(app, "Agenda").get_by_role("button", name="Unflag").click()
    app.expect_changes({})


@action("Pin or unpin")
def test_a_pinned_message_goes_to_the_top(app):
    command(app, "Agenda", "Pin")
    app.expect_changes({"messages[id=m2].isPinned": True})
    expect(subjects(app)).to_have_text(["Agenda", "Budget"])
    command(app, "Agenda", "Unpin")
    app.expect_changes({})


@action("Delete a message")
def test_delete_moves_to_the_bin_and_from_there_removes(app):
    command(app, "Agenda", "Delete")
    app.expect_changes(
        {"messages[id=m2].parentFolderId": "folder-deleteditems", **counts(inbox=2, deleteditems=2)}
    )
    app.button("Deleted Items").click()
    command(app, "Agenda", "Delete")
    app.agree("Delete permanently")
    app.expect_changes(
        {"messages[id=m2]": GONE, "selectedFolderId": "folder-deleteditems", **counts(inbox=2)}
    )


@action("Archive")
def test_the_open_message_is_archived_and_can_be_brought_back(app):
    open_message(app, "Agenda")
    app.button("Archive").first.click()
    app.expect_changes(
        {"messages[id=m2].parentFolderId": "folder-archive", **counts(inbox=2, archive=1)}
    )
    app.button("Undo").click()
    app.expect_changes({})


@action("Move, by menu or by dragging")
def test_a_message_moves_by_menu_and_by_dragging(app):
    command(app, "Agenda", "Move to", "Projects")
    moved = {"messages[id=m2].parentFolderId": "folder-projects"}
    app.expect_changes({**moved, **counts(inbox=2, projects=2)})
    app.page.get_by_role("tab", name="Other").click()
    app.drag(row(app, "Newsletter"), app.button("Junk Email"))
    moved["messages[id=m3].parentFolderId"] = "folder-junkemail"
    app.expect_changes({**moved, **counts(inbox=1, projects=2, junkemail=1)})


@action("Categorize")
def test_a_category_toggles_on_every_ticked_message(app):
    app.page.get_by_label("Select all").check()
    app.button("Categorize").click()
    app.choose("Blue category")
    app.expect_changes(
        {f"messages[id={name}].categories": ["Blue category"] for name in ("m1", "m2")}
    )
    app.button("Categorize").click()
    app.choose("Blue category")
    app.expect_changes({})


@action("Search mail")
def test_search_covers_every_folder_and_narrows_by_field(app):
    search = app.page.get_by_label("Search mail")
    search.fill("PLAN")
    app.expect_changes({"searchQuery": "PLAN"})
    expect(subjects(app)).to_have_text(["Site plan"])
    search.fill("from:ben")
    expect(subjects(app)).to_have_text(["Agenda"])
    search.fill("costs.csv")
    expect(subjects(app)).to_have_text(["Budget"])


@action("Create a folder")
def test_a_new_folder_gets_an_id_and_address_of_its_own(app):
    app.button("New folder").click()
    fill(app, {"Folder name": "Sent"})
    app.button("Create").click()
    created = {
        "folders[id=folder-sent-2]": like(displayName="Sent", isSystem=False, parentFolderId=None)
    }
    app.expect_changes(created)
    folder_command(app, "Projects", "New subfolder")
    fill(app, {"Folder name": "Q2 <b>plans"})
    app.button("Create").click()
    app.expect_changes(
        {
            **created,
            "folders[id=folder-q2-b-plans]": like(
                displayName="Q2 <b>plans", parentFolderId="folder-projects"
            ),
            "folders[id=folder-projects].childFolders": ["folder-q2-b-plans"],
        }
    )


@action("Add a folder to Favorites, or remove it")
def test_a_folder_joins_and_leaves_favorites(app):
    folder_command(app, "Projects", "Add to Favorites")
    app.expect_changes({"folders[id=folder-projects].isFavorite": True})
    expect(app.page.get_by_role("navigation", name="Favorites")).to_contain_text("Projects")
    folder_command(app, "Projects", "Remove from Favorites")
    app.expect_changes({})


@action("Hide or show the folder pane")
def test_the_folder_pane_hides_and_returns(app):
    app.button("Hide folder pane").click()
    app.expect_changes({"folderPaneCollapsed": True})
    expect(app.button("Projects")).to_have_count(0)
    app.button("Show folder pane").click()
    app.expect_changes({})


def test_a_folder_is_renamed_and_deleting_it_keeps_its_messages(app):
    folder_command(app, "Projects", "Rename")
    fill(app, {"Folder name": "Sites"})
    app.button("Save").click()
    app.expect_changes({"folders[id=folder-projects].displayName": "Sites"})
    folder_command(app, "Sites", "Delete folder")
    app.button("Delete").click()
    app.expect_changes(
        {
            "folders[id=folder-projects]": GONE,
            "messages[id=m6].parentFolderId": "folder-deleteditems",
            **counts(deleteditems=2),
        }
    )


def test_a_move_out_of_a_folder_cannot_be_undone_once_the_folder_is_deleted(open_app):
    app = open_app("mail", SEED, "/mail/projects")
    command(app, "Site plan", "Archive")
    folder_command(app, "Projects", "Delete folder")
    app.button("Delete").last.click()
    expect(app.page.locator(".toast")).to_have_text("Deleted the folder “Projects”")
    expect(app.button("Undo")).to_have_count(0)


def test_mail_is_tidied_without_being_opened(app):
    folder_command(app, "Inbox", "Mark all as read")
    command(app, "Budget", "Move to Other")
    command(app, "Agenda", "Report junk")
    app.expect_changes(
        {
            **INBOX_READ,
            "messages[id=m1].inferenceClassification": "other",
            "messages[id=m2].parentFolderId": "folder-junkemail",
            **counts(inbox=2, junkemail=1),
        }
    )


def test_sorting_and_filtering_change_only_the_list(app):
    app.button("Sort").click()
    app.choose("Oldest first")
    expect(subjects(app)).to_have_text(["Agenda", "Budget"])
    app.button("Filter").click()
    app.choose("Unread")
    expect(subjects(app)).to_have_text(["Budget"])
    app.expect_changes({})


def test_keys_walk_the_list_and_act_on_the_open_message(app):
    for key in ("ArrowDown", "ArrowDown", "s"):
        app.page.keyboard.press(key)
    app.expect_changes(
        {"selectedMessageId": "m2", "messages[id=m2].flag.flagStatus": "flagged", **INBOX_READ}
    )
