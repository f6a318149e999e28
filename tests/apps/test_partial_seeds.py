"""A seed that gives a part of the state leaves the rest making sense."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.apps.kit import like, value_at
from tests.apps.test_contract import default_state


def test_a_seeded_code_and_tip_are_charged(open_app):
    cart = {
        "items": [{"menuItemId": "item_2", "quantity": 2}],
        "promoCode": "SAVE5",
        "tipAmount": 4,
    }
    app = open_app("food", {"cart": cart}, "/checkout")
    app.click_at(app.button("Place order"))
    assert app.state()["orders"][0] == like(subtotal=34, promoDiscount=5, tip=4)


@pytest.mark.parametrize(
    ("original", "seed", "shown", "ours"),
    [
        ("monday", {"activeWorkspaceId": "ws-1"}, "Sprint Planning", "Nora|Ravi|Roadmap|spokeline"),
        ("google_drive", {"viewMode": "grid"}, "Work Projects", "Noor|Tomas|fernhill"),
        ("uber_eats", {"activeOrderId": None}, "Bella Italia", "Robin|Forno|Ember|Portland"),
        ("outlook_web", {"searchQuery": ""}, "Megan Bowen", "Nora|Tomas|Harrowgate|@harrow"),
    ],
)
def test_a_stand_in_fills_a_seed_with_the_published_names(
    open_app, http, original, seed, shown, ours
):
    app = open_app(original, seed)
    expect(app.page.get_by_text(shown).first).to_be_visible()
    default = http.get(f"/{original}/go?sid=unused").text
    assert shown in default
    assert re.findall(ours, default + json.dumps(app.state())) == []


def test_seeding_only_users_hands_them_the_demos_drive(open_app):
    app = open_app("drive", {"users": {"ada": {"name": "Ada Park"}}})
    expect(app.page.get_by_role("listitem", name="Projects")).to_be_visible()
    app.page.get_by_role("link", name="Shared with me").click()
    expect(app.page.locator("main")).not_to_contain_text("user_00")
    assert list(app.state()["users"]) == ["ada"]


def test_seeding_only_users_leaves_the_demos_boards_their_people(open_app):
    state = open_app("boards", {"users": {"ada": {"name": "Ada Park"}}}).state()
    assert state["users"].keys() == {*default_state("boards")["users"], "ada"}
    assert [key for key, user in state["users"].items() if user["isCurrentUser"]] == ["ada"]
    assert state["currentUserId"] == "ada"


def test_a_seeded_draft_or_sent_message_is_from_the_user_and_not_to_them(open_app):
    messages = [{"subject": "A", "isDraft": True}, {"parentFolderId": "folder-sentitems"}]
    state = open_app("mail", {"messages": messages}).state()
    outgoing = like(toRecipients=[], **{"from": like(email=state["user"]["email"])})
    assert state["messages"] == [outgoing] * 2


@pytest.mark.parametrize(
    ("name", "seed", "path", "field", "value"),
    [
        (
            "boards",
            {"columns": {"col-status-1": {"title": "Stage"}}},
            *("columns.col-status-1", "title", "Stage"),
        ),
        ("drive", {"items": {"file_001": {"size": 7}}}, "items.file_001", "size", 7),
        ("food", {"menuItems": [{"id": "item_2", "price": 5}]}, "menuItems[id=item_2]", "price", 5),
        (
            "mail",
            {"messages": [{"id": "msg-002", "importance": "low"}]},
            *("messages[id=msg-002]", "importance", "low"),
        ),
    ],
    ids=["boards", "drive", "food", "mail"],
)
def test_a_fragment_edits_its_record_and_keeps_the_others(open_app, name, seed, path, field, value):
    state, demo = open_app(name, seed).state(), default_state(name)
    (key,) = seed
    assert len(state[key]) == len(demo[key])
    # A seeded mailbox is dated around today.
    kept = {k: v for k, v in value_at(demo, path).items() if not k.endswith("DateTime")}
    assert value_at(state, path) == like(**{**kept, field: value})
