"""Every search takes words in any order, and numbers however they are spelled."""

import pytest
from playwright.sync_api import expect

from tests.apps import boards_data, food_data, mail_data
from tests.apps.boards_data import item
from tests.apps.mail_data import message, subjects
from tests.apps.test_boards_views import expect_rows
from tests.apps.test_food_browsing import expect_restaurants


def test_boards_finds_words_in_any_order_and_amounts(open_app):
    items = {**boards_data.SEED["items"], "site": item("site", "Café web site", numbers=12000)}
    app = open_app("boards", {**boards_data.SEED, "items": items})
    for query in ("site cafe", "12000", "$12,000 web"):
        app.page.get_by_label("Search this board").fill(query)
        expect_rows(app, "Café web site")


def test_mail_finds_amounts_and_phone_numbers(open_app):
    seed = {
        "messages": [message(1, "Quote for $4,800"), message(2, "Quote")],
        "contacts": [{"displayName": "Al", "homePhones": ["(617) 555-0110"]}, {"surname": "Bo"}],
    }
    app = open_app("mail", seed)
    app.page.get_by_label("Search mail").fill("4800 quote")
    expect(subjects(app)).to_have_text(["Quote for $4,800"])
    app.page.get_by_role("link", name="People").click()
    for query in ("6175550110", "617-555-0110"):
        app.page.get_by_label("Search people").fill(query)
        expect(app.page.locator(".contact strong")).to_have_text(["Al"])


def test_a_search_takes_the_place_of_an_open_message_when_the_pane_is_off(open_app):
    settings = {"readingPanePosition": "off"}
    app = open_app("mail", {**mail_data.SEED, "settings": settings, "selectedMessageId": "m2"})
    app.page.get_by_label("Search mail").fill("plan")
    expect(subjects(app)).to_be_visible()
    expect(app.page.get_by_role("toolbar").get_by_role("button", name="Delete")).to_be_disabled()
    app.expect_changes({"searchQuery": "plan"})
    app.click_at(subjects(app))
    expect(app.page.get_by_role("article")).to_contain_text("About the site plan.")


def test_food_finds_tags_sections_and_prices(open_app):
    oven, wok = food_data.SEED["restaurants"]
    app = open_app("food", {**food_data.SEED, "restaurants": [{**oven, "tags": ["Late"]}, wok]})
    for query, found in {
        "gluten free": "Wok",
        "late": "Oven",
        "tofu wok": "Wok",
        "$4": "Oven",
    }.items():
        app.page.get_by_role("searchbox").fill(query)
        app.page.keyboard.press("Enter")
        expect_restaurants(app, found)
    app.page.get_by_role("link", name="Oven").click()
    app.page.get_by_label("Search the menu").fill("drinks")
    expect(app.page.locator(".dish strong")).to_have_text(["Soda"])


def search(app, keys):
    app.click_at(app.page.get_by_role("searchbox").first, clicks=3)
    app.page.keyboard.type(keys)


@pytest.mark.slow
def test_food_offers_only_dishes_of_the_chosen_diet(open_app):
    dishes = [
        {"id": "a", "restaurantId": "oven", "name": "Salami pizza"},
        {"id": "b", "restaurantId": "oven", "name": "Garden pizza", "dietaryTags": ["Vegan"]},
    ]
    app = open_app("food", {**food_data.SEED, "menuItems": dishes, "cart": {}})
    search(app, "pizzas\n")
    expect(app.page.locator(".restaurant .found")).to_have_text("Salami pizza, Garden pizza")
    app.click_at(app.button("Vegan"))
    expect(app.page.locator(".restaurant .found")).to_have_text("Garden pizza")
    search(app, "salami\n")
    expect(app.page.get_by_text("No restaurants match")).to_be_visible()


@pytest.mark.slow
def test_a_plural_finds_its_singular_but_not_another_person(open_app):
    william = {"name": "William Oke", "email": "wo@example.com"}
    letters = [message(1, "Delivery"), message(2, "Tax", **{"from": william}), message(3, "Taxi")]
    app = open_app("mail", {"messages": letters})
    for query, found in {"deliveries": ["Delivery"], "taxes": ["Tax"], "from:williams": []}.items():
        search(app, query)
        expect(subjects(app)).to_have_text(found)


@pytest.mark.slow
def test_boards_shows_the_matches_in_a_collapsed_group(open_app):
    app = open_app("boards", boards_data.SEED)
    app.click_at(app.button("Collapse Now"))
    app.click_at(app.page.get_by_label("Search this board"))
    app.page.keyboard.type("logo")
    expect_rows(app, "Logo")
    app.expect_changes({"groups.g1.isCollapsed": True, "ui.searchQuery": "logo"})
    app.click_at(app.button("Clear search"))
    expect(app.button("Logo")).to_have_count(0)


@pytest.mark.slow
def test_boards_reads_a_date_as_people_type_it_or_says_that_it_cannot(open_app):
    items = {**boards_data.SEED["items"], "site": item("site", "Site", date="2027-01-22")}
    by_date = boards_data.with_ui(filterConditions=[{"columnId": "date", "condition": "is"}])
    app = open_app("boards", {**by_date, "items": items})
    app.click_at(app.button("Filter"))
    for typed in (
        "01/22/2027",
        "22/22/2027",
        "1/22/27",
        "Jan 22, 2027",
        "22nd January 2027",
        "2027-01-22",
    ):
        app.click_at(app.page.get_by_label("Value"), clicks=3)
        app.page.keyboard.type(typed)
        if typed == "22/22/2027":
            expect(app.page.get_by_role("alert")).to_contain_text("is not a date")
        else:
            expect_rows(app, "Site")
    app.click_at(app.button("Clear all"))
    app.click_at(app.page.get_by_label("Search this board"))
    app.page.keyboard.type("01/22/2027")
    expect_rows(app, "Site")
