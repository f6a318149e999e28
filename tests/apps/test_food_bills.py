"""What an order costs, and when it comes."""

import random
from decimal import ROUND_HALF_UP, Decimal

from playwright.sync_api import expect

from tests.apps.food_data import SEED, with_cart
from tests.apps.kit import like
from tests.apps.test_food_orders import HOLD_TIMERS

NOW = "2026-03-12T15:00:00Z"
READ_BILL = """() => Object.fromEntries([...document.querySelectorAll(".bill div")].map(
  ({ children: [label, amount] }) => [label.textContent, amount.textContent.replace(/[$,]/g, "")]
))"""
# Clicks made in the page, since a basket is one of hundreds.
READ_EACH_BASKET = f"""async (steps) => {{
  const bills = [];
  for (const [dish, tip] of steps) {{
    document.querySelector(`[aria-label="One more ${{dish}}"]`).click();
    const chips = [...document.querySelectorAll(".chip")];
    chips.find((chip) => chip.textContent === `${{tip}}%`).click();
    await null;
    bills.push(({READ_BILL})());
  }}
  return bills;
}}"""


def cents(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def test_half_a_cent_goes_up_and_the_receipt_adds_up(open_app):
    cart = {"items": [{"menuItemId": "item_4"}], "tipPercentage": 15}
    app = open_app("food", {"cart": cart}, "/checkout")
    bill = {
        "Subtotal": "18.50",
        "Service fee": "2.78",
        "Delivery fee": "1.99",
        "Tax": "1.67",
        "Tip": "2.78",
        "Rounding": "-0.01",
        "Total": "27.71",
    }
    assert app.page.evaluate(READ_BILL) == bill
    app.click_at(app.button("Place order"))
    assert app.state()["orders"][0] == like(serviceFee=2.78, tax=1.67, tip=2.78, total=27.71)
    assert app.page.evaluate(READ_BILL) == bill


def test_every_basket_follows_the_published_formulas_and_its_lines_add_up(open_app):
    chance = random.Random(0)
    prices = {f"d{n}": Decimal(n) / 100 for n in (1, 5, 10, 33, 50, 149)}
    seed = {
        **with_cart(
            items=[{"menuItemId": dish} for dish in prices], promoCode="T", promoDiscount=0
        ),
        "promotions": [{"code": "T", "discountPercent": 15}],
        "menuItems": [
            {"id": dish, "name": dish, "restaurantId": "oven", "price": float(price)}
            for dish, price in prices.items()
        ],
    }
    steps = [(chance.choice(list(prices)), chance.choice([15, 18, 20, 25])) for _ in range(200)]
    bills = open_app("food", seed, "/checkout").page.evaluate(READ_EACH_BASKET, steps)
    subtotal = sum(prices.values())
    for (dish, percent), bill in zip(steps, bills, strict=True):
        subtotal += prices[dish]
        exact = {
            "Subtotal": subtotal,
            "Service fee": min(max(subtotal * 15 / 100, Decimal("0.99")), Decimal("9.99")),
            "Delivery fee": Decimal(2),
            "Tax": subtotal * 9 / 100,
            "Tip": subtotal * percent / 100,
            "Promotion": -cents(subtotal * 15 / 100),
        }
        shown = {label: Decimal(amount) for label, amount in bill.items()}
        assert shown.pop("Total") == sum(shown.values()) == cents(sum(exact.values())), bill
        shown.pop("Rounding", None)
        assert shown == {label: cents(amount) for label, amount in exact.items()}
    assert subtotal > Decimal("66.60"), "the baskets must reach the cap of the service fee"


def test_a_seeded_total_that_is_not_the_sum_gets_a_line_for_the_difference(open_app):
    order = {**SEED["orders"][1], "total": 25}
    app = open_app("food", {**SEED, "orders": [order]}, "/orders/past")
    assert app.page.evaluate(READ_BILL) == like(Adjustment="5.16", Total="25.00")


def test_a_time_that_has_passed_cannot_be_scheduled_or_ordered_for(open_app):
    seed = with_cart(scheduledTime="2026-03-11T12:00:00Z")
    app = open_app("food", seed, "/checkout", clock=NOW)
    expect(app.button("Place order")).to_be_disabled()
    app.click_at(app.button("Change time"))
    app.page.get_by_label("Date and time").fill("2026-03-12T14:00")
    expect(app.page.get_by_role("alert")).to_contain_text("That time has passed")
    expect(app.button("Schedule")).to_be_disabled()
    app.page.get_by_label("Date and time").fill("2026-03-12T18:00")
    app.click_at(app.button("Schedule"))
    app.expect_changes({"cart.scheduledTime": "2026-03-12T18:00:00.000Z"})
    expect(app.button("Place order")).to_be_enabled()


def test_an_order_for_later_waits_and_once_cancelled_is_not_paid(open_app):
    # Further off than the longest timer that a browser can set.
    app = open_app("food", with_cart(scheduledTime="2026-05-19T18:00:00Z"), "/checkout", clock=NOW)
    app.page.evaluate(HOLD_TIMERS)
    app.click_at(app.button("Place order"))
    assert app.state()["orders"][0]["status"] == "placed"
    assert app.page.evaluate("held.length") == 0
    expect(app.page.get_by_text("Scheduled for Tuesday, May 19, 2026, 6:00 PM")).to_be_visible()
    app.click_at(app.button("Cancel order"))
    app.click_at(app.button("Yes, cancel it"))
    expect(app.page.get_by_label("Receipt")).to_contain_text("you were not charged")
    expect(app.page.get_by_label("Receipt")).not_to_contain_text("Paid")
