"""What was typed or chosen is kept as it was, or else the screen says why not."""

import pytest
from playwright.sync_api import expect

from tests.apps import boards_data, drive_data, food_data, mail_data
from tests.apps.kit import ANY, like
from tests.apps.mail_data import command, field, fill, message, open_message
from tests.apps.test_boards_items import cell_set
from tests.apps.test_drive_actions import command as drive_command

pytestmark = pytest.mark.slow

PICTURE = '<img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" alt="Map">'
TABLE = "<table><tbody><tr><td>LW 218</td><td>14A</td></tr></tbody></table>"
SIGNATURE = "<p>Kind regards,<br>Noor Aziz</p>"


def write_in_the_middle(app, text):
    app.click_at(app.page.locator(".rich-text"))
    app.page.keyboard.type(text)


def last_body(app):
    return app.state()["messages"][-1]["body"]["content"]


def test_a_forward_carries_the_original_unchanged_also_through_a_draft(open_app):
    original = f'{TABLE}<div style="color:red">{PICTURE}<img src="https://far.example/a.png"></div>'
    app = open_app("mail", {**mail_data.SEED, "messages": [message(1, "Trip", body=original)]})
    command(app, "Trip", "Forward")
    fill(app, {"To": "ben@example.com"})
    write_in_the_middle(app, "See")
    app.button("Save draft").click()
    app.button("Drafts").click()
    open_message(app, "Fw: Trip")
    app.button("Edit draft").click()
    write_in_the_middle(app, " this")
    app.button("Send").click()
    assert last_body(app).startswith("<p>See this</p><blockquote>")
    assert last_body(app).endswith(f"{original}</blockquote>")


def test_editing_a_draft_keeps_its_table_and_picture(open_app):
    kept = f"{TABLE}<p>{PICTURE}</p>"
    draft = message(1, "Plan", isDraft=True, body=f"<p>Hi</p>{kept}<p>Bye</p>")
    app = open_app("mail", {"messages": [draft], "selectedMessageId": "m1"}, "/mail/drafts")
    app.button("Edit draft").click()
    app.click_at(field(app, "Message body").get_by_text("Hi"))
    app.page.keyboard.type("!")
    app.button("Save draft").click()
    assert last_body(app) == f"<p>Hi!</p>{kept}<p>Bye</p>"


def test_a_click_in_a_new_body_types_above_the_signature(open_app):
    app = open_app("mail", mail_data.SEED)
    app.button("New message").click()
    fill(app, {"To": "ben@example.com"})
    write_in_the_middle(app, "Hello")
    app.click_at(app.page.get_by_text("Kind regards"))
    app.page.keyboard.type(" Ben")
    app.button("Send").click()
    assert last_body(app) == f"<p>Hello Ben</p>{SIGNATURE}"


def try_to_leave(app, typed_in, text):
    """Escape, a click outside and the cross each ask, and lose nothing."""
    for leave in (
        lambda: app.page.keyboard.press("Escape"),
        lambda: app.page.mouse.click(20, 400),
        lambda: app.click_at(app.button("Close")),
    ):
        leave()
        app.click_at(app.button("Keep editing"))
        expect(typed_in).to_have_value(text)
    app.page.keyboard.press("Escape")
    app.click_at(app.button("Discard"))
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def test_escape_closes_suggestions_first_and_an_event_is_not_lost(open_app):
    app = open_app("mail", mail_data.SEED, "/calendar")
    app.button("New event").click()
    fill(app, {"Title": "Kickoff", "Attendees": "ad"})
    expect(app.page.get_by_role("listbox")).to_be_visible()
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_role("listbox")).to_be_hidden()
    expect(app.page.get_by_role("dialog", name="New event")).to_be_visible()
    try_to_leave(app, field(app, "Title"), "Kickoff")
    app.expect_changes({})


@pytest.mark.parametrize(
    ("name", "seed", "path", "opener", "label"),
    [
        ("mail", mail_data.SEED, "/people", "New contact", "First name"),
        ("food", food_data.SEED, "/account", "Add address", "Street"),
    ],
    ids=["a contact", "an address"],
)
def test_a_form_asks_only_once_it_holds_work(open_app, name, seed, path, opener, label):
    app = open_app(name, seed, path)
    app.button(opener).click()
    app.page.mouse.click(20, 400)
    app.button(opener).click()
    app.page.keyboard.type("Elm")
    try_to_leave(app, app.page.get_by_label(label), "Elm")


def test_a_file_edit_is_not_lost(open_app):
    app = open_app("drive", drive_data.SEED)
    drive_command(app, "notes.txt", "Open")
    app.button("Edit").click()
    app.page.get_by_label("Content").fill("Rewritten")
    try_to_leave(app, app.page.get_by_label("Content"), "Rewritten")


def test_an_unposted_update_waits_on_its_own_item(open_app):
    app = open_app("boards", boards_data.with_ui(itemDetailOpenId="site"))
    update = app.page.get_by_label("Write an update")
    update.fill("Half a thought")
    for tab in ("Details", "Updates"):
        app.click_at(app.page.get_by_role("tab", name=tab))
    expect(update).to_have_value("Half a thought")
    app.click_at(app.button("Logo"))
    expect(update).to_have_value("")
    app.click_at(app.button("Site"))
    expect(update).to_have_value("Half a thought")


def test_a_number_cell_refuses_words_and_reads_amounts(open_app):
    app = open_app("boards", boards_data.SEED)
    for text in ("tbd", "1,5"):
        app.click_at(app.button("Cost of Logo"))
        app.page.keyboard.type(f"{text}\n")
        expect(app.page.locator(".toast")).to_contain_text(f"“{text}” is not a number")
        app.page.mouse.click(800, 20)
    app.expect_changes({})
    app.click_at(app.button("Cost of Logo"))
    app.page.keyboard.type("$1,250.50\n")
    app.expect_changes(cell_set("logo", "numbers", 1250.5))


def type_date(app, label, keys):
    app.click_at(app.page.get_by_label(label, exact=True), across=0.1)
    app.page.keyboard.type(keys)


def test_a_typed_date_survives_a_click_outside_and_gets_its_century(open_app):
    app = open_app("boards", boards_data.SEED, clock=mail_data.NOW)
    app.click_at(app.button("Due of Site"))
    type_date(app, "Date", "041526")
    app.page.mouse.click(800, 20)
    app.click_at(app.button("Save"))
    app.expect_changes(cell_set("site", "date", "2026-04-15"))


def test_mail_completes_a_year_of_two_digits_and_refuses_one_of_three(open_app):
    app = open_app("mail", mail_data.SEED, "/tasks", clock=mail_data.NOW)
    app.page.get_by_label("New task").fill("Renew")
    type_date(app, "Due date", "0401202\n")
    expect(app.page.locator(".toast")).to_contain_text("Due date:")
    type_date(app, "Due date", "040126\n")
    app.page.get_by_role("link", name="People").click()
    app.button("New contact").click()
    app.page.keyboard.type("Al")
    type_date(app, "Birthday", "060770")
    app.click_at(app.button("Save"))
    app.page.get_by_role("link", name="Calendar").click()
    app.button("New event").click()
    app.page.keyboard.type("Fair")
    type_date(app, "Start date", "050226")
    app.click_at(app.button("Save"))
    start, end = (like(dateTime=f"2026-05-02T{hour:02}:00:00.000Z") for hour in (9, 10))
    app.expect_changes(
        {
            "tasks[id=*]": like(dueDate="2026-04-01T00:00:00.000Z"),
            "contacts[id=*]": like(birthday="1970-06-07"),
            "events[id=*]": like(start=start, end=end),
            "selectedModule": ANY,
        }
    )


def test_a_time_typed_as_people_write_it_keeps_its_pm(open_app):
    app = open_app("mail", mail_data.SEED, "/calendar", clock=mail_data.NOW)
    app.button("New event").click()
    app.page.keyboard.type("Tea")
    type_date(app, "Start time", "2:30 PM")
    expect(field(app, "Start time")).to_have_value("14:30")

    app = open_app("food", food_data.SEED, "/checkout", clock=mail_data.NOW)
    app.click_at(app.button("Change time"))
    app.page.keyboard.type("05/19/2026, 11:45 PM\n")
    app.expect_changes({"cart.scheduledTime": "2026-05-19T23:45:00.000Z"})


def test_the_chosen_payment_lasts_until_the_order_is_placed(open_app):
    app = open_app("food", food_data.SEED, "/checkout")
    app.button("Change payment").click()
    app.choose("Red card")
    app.click_at(app.page.get_by_role("link", name="Add more"))
    app.page.go_back()
    app.expect_changes({"ui.selectedPaymentId": "spare"})
    app.page.reload()
    app.button("Place order").click()
    state = app.state()
    assert state["orders"][0]["paymentMethod"] == "Red card"
    assert state["user"]["defaultPaymentId"] == "card"
    assert "selectedPaymentId" not in state["ui"]


def test_the_next_order_goes_to_a_new_default_address(open_app):
    app = open_app("food", food_data.SEED, "/account")
    app.click_at(app.button("Make Work the default"))
    app.button("Cart").click()
    app.page.get_by_role("button", name="Go to checkout").click()
    app.button("Place order").click()
    assert app.state()["orders"][0]["deliveryAddress"]["id"] == "work"


def type_in(app, label, keys):
    app.click_at(app.page.get_by_label(label, exact=True), clicks=3)
    app.page.keyboard.type(keys)


def test_no_order_is_placed_with_a_tip_that_was_not_meant(open_app):
    app = open_app("food", food_data.SEED, "/checkout")
    type_in(app, "Custom tip in dollars", "4,50")
    app.click_at(app.button("Place order"))
    expect(app.page.get_by_label("Order summary")).to_contain_text("“4,50” is not a tip")
    app.expect_changes({})
    type_in(app, "Custom tip in dollars", "10%")
    app.click_at(app.button("Place order"))
    assert app.state()["orders"][0] == like(subtotal=30, tip=3)


def test_a_promotion_is_not_dropped_without_a_word(open_app):
    app = open_app("food", food_data.SEED, "/checkout")
    type_in(app, "Promo code", "TENTH")
    app.click_at(app.button("Place order"))
    expect(app.page.get_by_role("alert")).to_contain_text("“TENTH” is not applied")
    app.expect_changes({})
    app.click_at(app.button("Apply"))
    app.click_at(app.button("Remove Pie"))
    for place in (app.page.get_by_role("alert"), app.page.locator(".toast")):
        expect(place).to_contain_text("was removed. TENTH needs a subtotal of $20.00")
    app.click_at(app.button("Place order"))
    assert app.state()["orders"][0] == like(subtotal=4, promoDiscount=0)


def test_a_name_and_its_address_are_one_person(open_app):
    twice = "Ada Pearce, ben@example.com, ADA@example.com"
    app = open_app("mail", mail_data.SEED)
    app.click_at(app.button("New message"))
    app.page.keyboard.type(twice)
    app.click_at(app.button("Send"))
    assert app.state()["messages"][-1]["toRecipients"] == [mail_data.ADA, mail_data.BEN]
    app.click_at(app.page.get_by_role("link", name="Calendar"))
    app.click_at(app.button("New event"))
    app.page.keyboard.type("Tea")
    app.click_at(field(app, "Attendees"))
    app.page.keyboard.type(twice)
    app.click_at(app.button("Save"))
    assert app.state()["events"][-1]["attendees"] == [like(**mail_data.ADA), like(**mail_data.BEN)]
