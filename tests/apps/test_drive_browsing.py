import pytest
from playwright.sync_api import expect

from tests.apps.drive_data import SEED
from tests.apps.kit import like
from tests.apps.test_drive_actions import command, entry, share, upload


def expect_listed(app, *names):
    expect(app.page.locator(".entry-name")).to_have_text(list(names))


def test_each_place_lists_its_own_items_and_changes_nothing(open_app):
    app = open_app("drive", SEED)
    for place, names in {
        "Shared with me": ["Rota"],
        "Recent": ["Report.pdf", "Plan", "notes.txt", "Rota"],
        "Starred": ["Report.pdf"],
        "Trash": ["Old", "junk.txt"],
        "Storage": ["Report.pdf", "notes.txt", "Plan"],
        "Work": ["Drafts", "Plan"],
    }.items():
        app.page.get_by_role("link", name=place).click()
        expect_listed(app, *names)
    app.page.reload()
    expect_listed(app, "Drafts", "Plan")
    app.page.get_by_role("searchbox").press_sequentially("the NURSERY")
    expect_listed(app, "notes.txt")
    app.button("Clear search").click()
    app.button("File type").click()
    app.choose("PDF")
    expect_listed(app, "Report.pdf")
    app.expect_changes({})


def test_what_a_deleted_folder_held_is_shown_nowhere_even_after_a_reload(open_app):
    binned = {"name": "binned.txt", "parentId": "old", "trashed": True}
    theirs = {"name": "Theirs inside", "parentId": "old", "ownerId": "ben"}
    apart = {"name": "Apart", "parentId": "never shared", "ownerId": "ben"}
    items = {**SEED["items"], "binned": binned, "theirs": theirs, "apart": apart}
    app = open_app("drive", {**SEED, "items": items}, "/trash")
    command(app, "Old", "Delete forever")
    app.click_at(app.button("Delete forever"))
    command(app, "binned.txt", "Restore")
    app.click_at(app.page.get_by_role("link", name="Shared with me"))
    expect_listed(app, "Apart", "Rota")
    app.go()
    app.page.reload()
    expect_listed(app, "Apart", "Rota")
    for place in ("My Drive", "Recent", "Storage"):
        app.page.get_by_role("link", name=place).click()
        expect(entry(app, "binned.txt")).to_be_visible()
        expect(entry(app, "inside.txt")).to_have_count(0)
        expect(entry(app, "Theirs inside")).to_have_count(0)
    app.page.get_by_role("searchbox").fill("inside")
    expect_listed(app)


def test_the_keyboard_selects_stars_and_trashes(open_app):
    app = open_app("drive", SEED)
    for key in ("ArrowDown", "ArrowDown", "s", "ArrowDown", "Delete"):
        app.page.keyboard.press(key)
    app.expect_changes({"items.notes.starred": True, "items.report.trashed": True})


def test_a_command_spares_selected_items_that_are_not_shown(open_app):
    app = open_app("drive", {**SEED, "selectedItems": ["plan", "notes"]})
    app.button("Add star").click()
    app.expect_changes({"items.notes.starred": True})


def test_a_folder_cannot_be_moved_into_itself(open_app):
    app = open_app("drive", SEED)
    entry(app, "Work").drag_to(app.page.get_by_role("link", name="Work"), steps=6)
    entry(app, "Work").click(button="right")
    app.page.get_by_role("menuitem", name="Move", exact=True).press("Enter")
    expect(app.page.get_by_role("radio")).to_have_count(1)
    app.expect_changes({})


def test_sharing_with_no_one_in_particular_is_refused(open_app):
    app = open_app("drive", SEED)
    share(app, "Work", "example")
    expect(app.page.get_by_role("alert")).to_contain_text("Pick one person")
    app.expect_changes({})


def test_a_list_of_choices_takes_a_click_by_coordinates_and_keeps_escape_to_itself(open_app):
    app = open_app("drive", SEED)
    command(app, "notes.txt", "Share")
    role = app.page.get_by_label("Role of Ben Ortiz")
    editor = role.get_by_role("option", name="Editor")
    role.click()
    expect(editor).to_be_visible()
    app.page.keyboard.press("Escape")
    expect(editor).to_be_hidden()
    role.click()
    box = editor.bounding_box()
    app.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    app.expect_changes({"items.notes.sharedWith[0].role": "editor"})


def test_a_seeded_pdf_downloads_as_one_unless_its_text_would_be_lost(open_app):
    items = {"a": {"name": "a.pdf", "content": "Café"}, "b": {"name": "b.pdf", "content": "図面"}}
    app = open_app("drive", {"items": items})
    name, content = app.download(lambda: command(app, "a.pdf", "Download"))
    assert (name, content[:5]) == ("a.pdf", b"%PDF-")
    assert b"(Caf\xe9)" in content
    assert app.download(lambda: command(app, "b.pdf", "Download")) == ("b.pdf.txt", "図面".encode())


def test_an_uploaded_text_reads_the_same_however_it_was_saved(open_app):
    app = open_app("drive", {"items": {}})
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        upload(app, f"{encoding}.txt", "één\r\ntwee".encode(encoding))
        expect(entry(app, f"{encoding}.txt")).to_be_visible()
    assert list(app.state()["items"].values()) == [like(content="één\ntwee")] * 3


def test_a_refused_upload_names_the_cause_and_adds_no_file(open_app):
    app = open_app("drive", SEED)
    app.page.route("**/upload?*", lambda route: route.fulfill(json={"files": []}))
    upload(app, "a.bin", b"a")
    expect(app.page.get_by_text("a.bin was not uploaded: the server did not store")).to_be_visible()
    app.expect_changes({"uploadQueue[*]": like(status="error")})


@pytest.mark.parametrize(
    "items",
    [
        [{"id": "a", "name": "a.txt"}],
        {"key": {"id": "a", "name": "a.txt", "parentId": "gone", "sharedWith": ["ben"]}},
        {"a": {"name": "a.txt", "type": "novel", "modifiedAt": "soon", "sharedWith": None}},
        {"a": {"name": "a.txt"}, "b": {"parentId": "c"}, "c": {"parentId": "b"}},
    ],
    ids=["a list", "loose references", "odd values", "a cycle"],
)
def test_an_untidy_seed_still_works(open_app, items):
    app = open_app("drive", {"items": items}, "/recent")
    command(app, "a.txt", "Add star")
    app.page.get_by_role("link", name="My Drive").click()
    expect(app.button("Unstar a.txt")).to_be_visible()
    assert like(name="a.txt", starred=True) in app.state()["items"].values()


def test_seeded_markup_and_outside_images_load_nothing(open_app):
    markup = '<img src="https://example.com/a.png" onerror="missing()">'
    item = {"name": markup, "content": markup, "thumbnailUrl": "https://example.com/b.png"}
    app = open_app("drive", {"items": {"a": item}, "viewMode": "grid"})
    command(app, markup, "Open")
    expect(app.page.locator(".preview")).to_have_text(markup)
    expect(app.page.locator("main img, .dialog img")).to_have_count(0)


def test_a_state_that_cannot_be_shown_names_the_cause_and_is_kept(open_app):
    app = open_app("drive", {"items": {"a": {"name": "a.txt"}}, "currentUser": {"name": {"x": 1}}})
    expect(app.page.get_by_text("Your data could not be shown")).to_be_visible()
    assert app.state()["currentUser"]["name"] == {"x": 1}
    assert app.errors
    app.errors.clear()
