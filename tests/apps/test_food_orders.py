"""The cart, checkout and orders of the food app."""

import re

import pytest
from playwright.sync_api import expect

from tests.apps.food_data import LARGE, SEED, with_cart
from tests.apps.kit import ANY, GONE, action, like

NO_RESTAURANT = {"cart.restaurantId": None, "cart.restaurantName": None}
EMPTIED = {"cart.items[id=l1]": GONE, "cart.items[id=l2]": GONE}
FROM_WOK = {"cart.restaurantId": "wok", "cart.restaurantName": "Wok"}

# An order moves on by timers of several seconds. Holding them makes each step the test's to take.
HOLD_TIMERS = """() => {
  const start = window.setTimeout;
  window.held = [];
  window.setTimeout = (run, ms, ...rest) =>
    [3000, 5000, 7000, 10000].includes(ms) ? -held.push({ run, ms }) : start(run, ms, ...rest);
}"""


def take_step(app):
    """Fire the held timer, and return the seconds that it would have waited."""
    return app.page.wait_for_function(
        "() => { const t = held.pop(); t?.run(); return t?.ms / 1000 }"
    ).json_value()


@pytest.fixture
def checkout(open_app):
    return open_app("food", SEED, "/checkout")


def press(app, start):
    app.page.get_by_role("button", name=re.compile(f"^{start}")).click()


@action("Add a dish")
def test_a_line_is_priced_with_its_options(open_app):
    app = open_app("food", with_cart(items=[]), "/store/oven")
    press(app, "Pie")
    app.page.get_by_label("Large").check()
    app.page.get_by_label("Egg").check()
    app.page.get_by_label("Special instructions").fill("Well done")
    app.button("One more portion").click()
    app.button("Add to cart · $29.00").click()
    line = like(
        menuItemId="pie",
        restaurantId="oven",
        name="Pie",
        quantity=2,
        basePrice=10,
        totalPrice=29,
        selectedOptions=[LARGE, like(optionId="egg")],
        specialInstructions="Well done",
    )
    app.expect_changes(
        {"cart.items[id=*]": line, "cart.restaurantId": "oven", "cart.restaurantName": "Oven"}
    )


@action("Add a dish from another restaurant")
def test_another_restaurant_replaces_the_cart_once_agreed(open_app):
    app = open_app("food", SEED, "/store/wok")
    press(app, "Tofu")
    press(app, "Add to cart")
    app.expect_changes({})
    app.button("Start new cart").click()
    app.expect_changes(
        {**EMPTIED, **FROM_WOK, "cart.items[id=*]": like(menuItemId="tofu", totalPrice=9)}
    )


@action("Remove a line")
def test_the_last_line_takes_the_restaurant_with_it(checkout):
    checkout.button("Remove Pie").click()
    checkout.expect_changes({"cart.items[id=l1]": GONE})
    checkout.button("Remove Soda").click()
    checkout.expect_changes({**EMPTIED, **NO_RESTAURANT})


@action("Change a quantity")
def test_a_quantity_reprices_its_line(checkout):
    checkout.button("One more Pie").click()
    checkout.expect_changes({"cart.items[id=l1].quantity": 3, "cart.items[id=l1].totalPrice": 39})


@action("Lower a quantity to zero")
def test_a_line_of_none_is_removed(checkout):
    checkout.button("One less Soda").click()
    checkout.expect_changes({"cart.items[id=l2]": GONE})


@action("Clear the cart")
def test_a_cleared_cart_has_no_restaurant(open_app):
    app = open_app("food", SEED)
    app.button("Cart").click()
    app.button("Clear cart").click()
    app.expect_changes({})
    app.agree("Remove all")
    app.expect_changes({**EMPTIED, **NO_RESTAURANT})


@action("Pick a tip percentage")
def test_a_percentage_replaces_a_typed_tip(open_app):
    app = open_app("food", with_cart(tipPercentage=0, tipAmount=5), "/checkout")
    app.button("20%").click()
    app.expect_changes({"cart.tipPercentage": 20, "cart.tipAmount": 0})


@action("Apply a promo code")
def test_only_a_code_that_fits_the_cart_applies(checkout):
    for code, reason in {"NOPE": "no offer", "WOK2": "different restaurant"}.items():
        checkout.page.get_by_label("Promo code").fill(code)
        checkout.button("Apply").click()
        expect(checkout.page.get_by_role("alert").first).to_contain_text(reason)
    checkout.page.get_by_label("Promo code").fill(" tenth")
    checkout.button("Apply").click()
    checkout.expect_changes({"cart.promoCode": "TENTH", "cart.promoDiscount": 3})
    checkout.button("Remove Pie").click()
    checkout.expect_changes({"cart.items[id=l1]": GONE})


@action("Place the order")
def test_an_order_carries_the_cart_and_its_bill(open_app):
    app = open_app("food", with_cart(promoCode="TENTH", promoDiscount=3), "/checkout")
    app.page.evaluate(HOLD_TIMERS)
    app.page.get_by_label("Delivery instructions").fill("Side door")
    app.button("Change payment").click()
    app.choose("Red card")
    app.button("Place order").click()
    order = like(
        restaurantId="oven",
        status="placed",
        deliveryAddress=like(id="home"),
        deliveryInstructions="Side door",
        paymentMethod="Red card",
        items=[
            like(name="Pie", quantity=2, unitPrice=13, selectedOptions=["Large"]),
            like(name="Soda"),
        ],
        subtotal=30,
        serviceFee=4.5,
        deliveryFee=2,
        tax=2.7,
        tip=5.4,
        promoDiscount=3,
        total=41.6,
    )
    no_code = {"cart.promoCode": None, "cart.promoDiscount": 0}
    changes = app.expect_changes(
        {**EMPTIED, **NO_RESTAURANT, **no_code, "orders[id=*]": order, "activeOrderId": ANY}
    )
    assert app.state()["orders"][0]["id"] == changes["activeOrderId"]
    assert f"/orders/{changes['activeOrderId']}?" in app.page.url


def track(open_app, status):
    app = open_app("food", {**SEED, "orders": [{**SEED["orders"][0], "status": status}]}, "/orders")
    app.page.evaluate(HOLD_TIMERS)
    app.page.get_by_role("link", name="Track order").click()
    return app


@action("Follow an order")
def test_a_tracked_order_moves_on_by_itself(open_app):
    app = track(open_app, "placed")
    for status, seconds in {"confirmed": 3, "preparing": 5, "out_for_delivery": 7}.items():
        assert take_step(app) == seconds
        app.expect_changes({"orders[id=live].status": status})


@action("See an order arrive")
def test_a_delivered_order_records_when(open_app):
    app = track(open_app, "out_for_delivery")
    assert take_step(app) == 10
    app.expect_changes({"orders[id=live].status": "delivered", "orders[id=live].deliveredAt": ANY})


@action("Rate an order")
def test_a_rating_is_kept_on_its_order(open_app):
    app = open_app("food", SEED, "/orders")
    app.button("Rate order").click()
    app.button("4 stars").click()
    app.page.get_by_label("Review").fill("Good, but late")
    app.button("Submit rating").click()
    app.expect_changes({"orders[id=past].rating": 4, "orders[id=past].review": "Good, but late"})


@action("Reorder")
def test_a_reorder_goes_to_checkout_at_todays_prices(open_app):
    app = open_app("food", with_cart(items=[]), "/orders")
    app.button("Reorder").click()
    app.expect_changes(
        {**FROM_WOK, "cart.items[id=*]": like(menuItemId="tofu", quantity=2, totalPrice=18)}
    )
    expect(app.button("Place order")).to_be_visible()


def test_a_receipt_downloads_with_its_total(open_app):
    app = open_app("food", SEED, "/orders/past")
    name, content = app.download(app.button("Download receipt").click)
    assert name == "receipt-past.txt"
    assert {"2 x Tofu: $16.00", "Total: $19.84"} <= {*content.decode().splitlines()}
