from pathlib import Path

import requests

URL = "__CUA_GYM_FOOD_URL__"

sid = Path("/tmp/task_web_sid").read_text().strip()
reply = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()
before, after = reply["initial_state"], reply["current_state"]
score = 0.0
# Exactly one new order, and the older ones and the account as they were.
if after["orders"] and after["orders"][1:] == before["orders"] and after["user"] == before["user"]:
    order = after["orders"][0]
    lines = [
        (line["menuItemId"], line["quantity"], line["selectedOptions"]) for line in order["items"]
    ]
    # The status moves on by itself, so any will do but this one.
    if lines == [("item_3", 1, ["Family"])] and order["status"] != "cancelled":
        at_work = order["deliveryMode"] == "delivery" and order["deliveryAddress"]["id"] == "addr_2"
        score = 0.5 + 0.25 * at_work + 0.25 * (order.get("promoCode") == "FIRST20")
print(f"REWARD: {score}")
