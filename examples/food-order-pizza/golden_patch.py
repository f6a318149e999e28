from pathlib import Path

import requests

URL = "__CUA_GYM_FOOD_URL__"

sid = Path("/tmp/task_web_sid").read_text().strip()
state = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["current_state"]
line = {"menuItemId": "item_3", "quantity": 1, "selectedOptions": ["Family"]}
order = {
    "id": "ord_6",
    "restaurantId": "rest_1",
    "items": [line],
    "status": "placed",
    "deliveryMode": "delivery",
    "deliveryAddress": state["user"]["addresses"][1],
    "promoCode": "FIRST20",
}
state["orders"].insert(0, order)
body = {"action": "set_current", "state": state}
requests.post(f"{URL}/post?sid={sid}", json=body, timeout=30).raise_for_status()
