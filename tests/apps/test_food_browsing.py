"""Finding a restaurant in the food app, and its account and seeds."""

import pytest
from playwright.sync_api import expect

from tests.apps.food_data import SEED
from tests.apps.kit import action, like, validate


@pytest.fixture
def app(open_app):
    return open_app("food", SEED)


def expect_restaurants(app, *names):
    expect(app.page.get_by_role("heading", level=3)).to_have_text(list(names))


@action("Switch between delivery and pickup")
def test_pickup_hides_restaurants_that_only_deliver(app):
    app.button("Pickup").click()
    app.expect_changes({"cart.deliveryMode": "pickup", "ui.deliveryMode": "pickup"})
    expect_restaurants(app, "Oven")


@action("Select an address")
def test_selecting_an_address_leaves_the_default_alone(app):
    app.button("Delivery address").click()
    app.choose("Work: 9 Mill Rd")
    app.expect_changes({"ui.selectedAddressId": "work"})


@action("Toggle a favorite")
def test_a_heart_adds_or_removes_a_favorite(app):
    app.button("Add Oven to favorites").click()
    app.expect_changes({"user.favoriteRestaurantIds": ["wok", "oven"]})
    app.button("Remove Wok from favorites").click()
    app.expect_changes({"user.favoriteRestaurantIds": ["oven"]})


@action("Search")
def test_a_search_finds_dishes_and_is_remembered(app):
    app.page.get_by_role("searchbox").fill("tofu")
    app.page.keyboard.press("Enter")
    app.expect_changes(
        {"ui.searchQuery": "tofu", "ui.recentSearches": ["tofu", "a", "b", "c", "d"]}
    )
    expect_restaurants(app, "Wok")


@action("Sort")
def test_top_rated_comes_first(app):
    app.button("Sort: Recommended").click()
    app.choose("Top rated")
    app.expect_changes({"ui.activeFilters.sort": "rating"})
    expect_restaurants(app, "Wok", "Oven")


@action("Toggle a price range")
def test_a_price_range_narrows_the_list(app):
    app.button("$$").click()
    app.expect_changes({"ui.activeFilters.priceRange": ["$$"]})
    expect_restaurants(app, "Oven")


@action("Toggle a diet")
def test_a_diet_keeps_restaurants_with_such_a_dish(app):
    app.button("Gluten-free").click()
    app.expect_changes({"ui.activeFilters.dietary": ["gluten_free"]})
    expect_restaurants(app, "Wok")


@action("Toggle deals")
def test_deals_keeps_restaurants_with_an_offer(app):
    app.button("Deals").click()
    app.expect_changes({"ui.activeFilters.deals": True})
    expect_restaurants(app, "Wok")


@action("Clear the filters")
def test_clearing_resets_every_filter(open_app):
    filters = {
        "sort": "rating",
        "priceRange": ["$"],
        "dietary": ["vegan"],
        "maxDeliveryFee": 1,
        "deals": True,
    }
    app = open_app("food", {**SEED, "ui": {"activeFilters": filters}})
    app.button("Clear all").click()
    cleared = {
        "sort": "recommended",
        "priceRange": [],
        "dietary": [],
        "maxDeliveryFee": None,
        "deals": False,
    }
    app.expect_changes({f"ui.activeFilters.{key}": value for key, value in cleared.items()})
    expect_restaurants(app, "Oven", "Wok")


def test_only_the_last_digits_of_a_card_are_kept(open_app):
    app = open_app("food", SEED, "/account")
    app.button("Add card").click()
    app.page.get_by_label("Card number").fill("4000 0000 0000 1234")
    app.button("Save card").click()
    app.expect_changes({"user.paymentMethods[id=*]": like(last4="1234", isDefault=False)})
    assert "0000 1234" not in str(app.state())


def test_a_seed_of_bare_records_is_completed(open_app):
    lists = ("categories", "restaurants", "orders", "promotions", "reviews")
    seed = {
        **{key: [{"note": key}] for key in lists},
        "menuItems": [{"restaurantId": "rest_1", "customizationGroups": [{"options": [{}]}]}],
        "ui": {"deliveryMode": "pickup"},
    }
    app = open_app("food", seed)
    expect_restaurants(app, "Restaurant")
    state = app.state()
    validate("food", state)
    assert [state[key][0]["note"] for key in lists] == list(lists)
    assert state["cart"]["deliveryMode"] == "pickup"
