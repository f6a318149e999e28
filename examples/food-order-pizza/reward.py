from pathlib import Path

import requests

from hub.client import Changes
from hub.tasks import Rubric

URL = "__CUA_GYM_FOOD_URL__"
PIZZA = {
    "items": [{"menuItemId": "item_3", "quantity": 1, "selectedOptions": ["Family"]}],
    # The status moves on by itself, so any will do but this one.
    "status": lambda status: status != "cancelled",
}
TO_WORK = {"deliveryMode": "delivery", "deliveryAddress": {"id": "addr_2"}}

sid = Path("/tmp/task_web_sid").read_text().strip()
reply = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()
changes = Changes(reply["initial_state"], reply["current_state"])
parts = {
    "the pizza is ordered": changes.added("orders", **PIZZA),
    "it goes to work": changes.added("orders", **PIZZA, **TO_WORK),
    "the code is used": changes.added("orders", **PIZZA, promoCode="FIRST20"),
}
others = changes.others("cart", "activeOrderId", "ui")
Rubric(parts, required={"nothing else changed": not others}).report()
