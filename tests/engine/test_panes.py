"""What Chromium itself draws on a desktop is in the screenshot, and takes input."""

import io

import pytest
from PIL import Image

from tests.engine.kit import SCORING_BUTTON, at_row, changed_area

#: Fills the rows under a control, where its picker opens.
BEHIND = '<button style="height: 400px; width: 600px" onclick="log(`behind`)">Behind</button>'
PICKER_ICON = 188
SIZES = """<select name="size"><option>Small<option disabled>Sold out<option>Medium
    <optgroup label="Big"><option>Large<option>Largest</optgroup></select>"""
READ_FILES = """document.querySelector("input").onchange = async ({target}) =>
    log(await Promise.all([...target.files].map((file) => file.text())))"""


def test_a_date_picker_is_seen_and_takes_the_click(open_desk):
    desk = open_desk(f'<input type="date" name="day" value="2031-05-14">{BEHIND}')
    closed = desk.seen
    assert changed_area(closed, desk.click(0, PICKER_ICON))[3] > 200
    desk.click_in_pane("↓")
    desk.click_in_pane("20")
    assert (desk.state["day"], desk.log) == ("2031-06-20", [])
    desk.click(3)
    assert desk.log == ["behind"]


@pytest.mark.parametrize(
    ("kind", "value", "keys", "chosen"),
    [
        ("date", "2031-05-31", ["Right", "Down"], "2031-06-08"),
        ("month", "2031-12", ["Right"], "2032-01"),
        ("week", "2031-W01", ["Left"], "2030-W52"),
        ("time", "09:30", ["Down", "Right", "Up"], "10:29"),
        ("datetime-local", "2031-05-14T09:30", ["PageDown"], "2031-06-14T09:30"),
    ],
)
def test_a_picker_takes_the_keys(open_desk, kind, value, keys, chosen):
    desk = open_desk(f'<input type="{kind}" name="field" value="{value}">')
    closed = desk.seen
    assert changed_area(closed, desk.click(0, PICKER_ICON))[3] > 100
    desk.press(*keys, "Enter")
    assert desk.state["field"] == chosen


def test_escape_takes_back_a_pickers_choice_and_the_page_does_not_hear_it(open_desk):
    desk = open_desk(
        '<input type="date" name="day" value="2031-05-14" max="2031-05-15">',
        "addEventListener('keydown', (event) => log(event.key))",
    )
    desk.click(0, PICKER_ICON)
    desk.press("Right", "Right")
    assert desk.state["day"] == "2031-05-15"
    desk.press("Escape")
    assert (desk.state["day"], desk.log) == ("2031-05-14", [])


def test_a_colour_is_picked(open_desk):
    desk = open_desk('<input type="color" name="tint">')
    closed = desk.seen
    assert changed_area(closed, desk.click(0))[3] > 100
    desk.type("#12ab34\n")
    assert desk.state["tint"] == "#12ab34"


def test_a_selects_list_takes_the_mouse_and_the_keys(open_desk):
    desk = open_desk(SIZES + BEHIND)
    closed = desk.seen
    assert changed_area(closed, desk.click(0))[3] > 100
    desk.click_in_pane("Sold out")
    desk.click_in_pane("Large")
    assert desk.state["size"] == "Large"
    desk.click(0)
    desk.press("Up", "Up", "Enter")
    assert desk.state["size"] == "Small"
    desk.click(0)
    desk.type("larges\n")
    assert desk.state["size"] == "Largest"
    desk.click(0)
    desk.click_at(500, 300)
    assert (desk.state["size"], desk.log) == ("Largest", [])


def test_a_field_shows_its_suggestions(open_desk):
    desk = open_desk(
        '<input name="city" list="all"><datalist id="all"><option>Oslo<option>Osaka<option>Rome'
    )
    empty = desk.seen
    desk.click(0)
    assert changed_area(empty, desk.type("os"))[3] > 60
    desk.press("Down", "Down", "Enter")
    assert desk.state["city"] == "Osaka"


def test_a_form_says_what_is_missing(open_desk):
    desk = open_desk("<form><input required></form>")
    focused = desk.click(0)
    shown = desk.press("Enter")
    assert changed_area(focused, shown)[3] > 50
    red, _, blue = Image.open(io.BytesIO(shown.screenshot)).convert("RGB").getpixel((12, 42))
    assert red - blue > 200, "the bubble's orange sign has not faded in"


@pytest.mark.parametrize(
    ("call", "answer", "result"),
    [
        ("confirm", lambda desk: desk.click_in_pane("OK"), True),
        ("confirm", lambda desk: desk.click_in_pane("Cancel"), False),
        ("confirm", lambda desk: desk.press("Escape"), False),
        ("prompt", lambda desk: desk.type("Crates\n"), "Crates"),
        ("prompt", lambda desk: desk.press("Return"), "Boxes"),
        ("prompt", lambda desk: desk.press("esc"), None),
        ("alert", lambda desk: desk.press("Enter"), None),
    ],
    ids=["ok", "cancel", "escape", "typed", "default", "declined", "alert"],
)
def test_a_dialog_is_seen_and_waits_for_its_answer(open_desk, call, answer, result):
    asking = f"log({call}('Really <b>that</b>?', 'Boxes') ?? null)"
    desk = open_desk(f'<button onclick="{asking}">Ask</button>{BEHIND}')
    before = desk.seen
    assert changed_area(before, desk.click(0))[3] > 100
    assert desk.click_at(20, 400).dialog == "Really <b>that</b>?"
    assert desk.log == []
    answer(desk)
    assert (desk.seen.dialog, desk.log) == ("", [result])


def test_a_rollout_is_scored_with_a_dialog_open(open_desk):
    desk = open_desk(f'{SCORING_BUTTON}<button onclick="confirm(`Undo?`) && save({{score: 0}})">')
    desk.click(0)
    assert desk.click(1).dialog == "Undo?"
    outcome = desk.finish()
    assert (outcome.status, outcome.reward) == ("scored", 1)


def test_a_save_just_before_a_dialog_counts(open_desk):
    desk = open_desk('<button onclick="save({score: 1}); alert(`Saved`)">Save</button>')
    assert desk.click(0).dialog == "Saved"
    outcome = desk.finish()
    assert (outcome.status, outcome.reward) == ("scored", 1)


def test_leaving_a_page_asks_first(open_desk):
    desk = open_desk("<input>", "log('load'); onbeforeunload = (event) => event.preventDefault()")
    desk.click(0)
    assert desk.press("F5").dialog == "Leave site?"
    desk.click_in_pane("Cancel")
    assert desk.log == ["load"]
    desk.press("F5")
    desk.click_in_pane("Leave")
    assert desk.log == ["load", "load"]


def test_a_file_chooser_lists_the_home_folder_without_the_setups_script(open_desk):
    desk = open_desk('<input type="file" multiple>', READ_FILES)
    before = desk.seen
    assert changed_area(before, desk.click(0))[3] > 200
    desk.type("setup.py\n")
    assert desk.log == []
    desk.click_in_pane("Documents/", clicks=2)
    desk.click_in_pane("plan.txt")
    desk.click_in_pane("quote.txt", modifiers=["shift"])
    desk.click_in_pane("Open")
    desk.click(0)
    desk.type("~/notes.txt\n")
    both = ["text of Documents/plan.txt", "text of Documents/quote.txt"]
    assert desk.log == [both, ["text of notes.txt"]]


def test_the_context_menu_shows_unless_the_page_has_its_own(open_desk):
    desk = open_desk('<input name="text" value="abc"><div oncontextmenu="return false">Own</div>')
    before = desk.seen
    assert changed_area(before, desk.click(1, button="right")) is None
    assert changed_area(before, desk.click(0, 150, button="right"))[3] > 100
    desk.click_in_pane("Select all")
    desk.type("x")
    assert desk.state["text"] == "x"


def test_a_tooltip_shows_while_the_pointer_rests(open_desk):
    desk = open_desk('<div title="Archive this">▣</div>')
    before = desk.seen
    assert changed_area(before, desk.step({"type": "move", **at_row(0)}))
    assert desk.step({"type": "move", **at_row(8)}).screenshot == before.screenshot


def test_find_scrolls_to_the_text(open_desk):
    desk = open_desk('<div style="height: 3000px"></div><div>A needle</div>')
    before = desk.seen
    assert "needle" not in desk.text
    desk.press("ctrl+f")
    assert changed_area(before, desk.type("needle"))
    assert "needle" in desk.text


def test_printing_saves_a_pdf(open_desk):
    desk = open_desk('<button onclick="print()">Print</button>')
    desk.click(0)
    desk.click_in_pane("Save")
    desk.finish()
    assert desk.printed[0].startswith("download Desk.pdf b'%PDF-")
