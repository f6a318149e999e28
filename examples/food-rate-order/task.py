"""Rate one of three past orders, which only its dishes tell apart."""

from hub.tasks import Rubric, Variant

APPS = ["food"]
DISHES = {"ramen": "item_10", "gyoza": "item_12", "salmon": "item_8"}


def variants():
    def rate(order, dish, stars, review):
        return Variant(
            name=order,
            instruction=f"Give my {dish} order {stars} stars, with the review “{review}”.",
            difficulty="easy",
            data={"dish": dish, "stars": stars, "review": review},
        )

    return {
        "train": [rate("gyoza", "Pan-fried Gyoza", 4, "Crisp and still hot")],
        "test": [rate("salmon", "Seared Salmon Roll", 2, "The rice was dry")],
    }


def setup(variant, sessions):
    # The app fills in each order's names, prices and status from the demo's menu.
    orders = [
        {
            "id": order,
            "restaurantId": "rest_2",
            "items": [{"menuItemId": dish}],
            "placedAt": f"2026-10-{20 - days}T19:00:00Z",
        }
        for days, (order, dish) in enumerate(DISHES.items())
    ]
    sessions["food"].set({"orders": orders})


def solve(variant, page):
    page.get_by_role("link", name="Orders").click()
    order = page.get_by_role("article").filter(has_text=variant.data["dish"])
    order.get_by_role("button", name="Rate order").click()
    page.get_by_role("button", name=f"{variant.data['stars']} stars").click()
    page.get_by_label("Review").fill(variant.data["review"])
    page.get_by_role("button", name="Submit rating").click()


def evaluate(variant, sessions):
    changes, order = sessions["food"].changes(), f"orders[id={variant.name}]"
    parts = {
        "the stars": changes.edited(f"{order}.rating", to=variant.data["stars"]),
        "the review": changes.edited(f"{order}.review", to=variant.data["review"]),
    }
    return Rubric(parts, required={"nothing else changed": not changes.others("ui")})
