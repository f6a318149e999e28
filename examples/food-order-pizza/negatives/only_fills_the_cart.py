from pathlib import Path

import requests

URL = "__CUA_GYM_FOOD_URL__"

sid = Path("/tmp/task_web_sid").read_text().strip()
state = requests.get(f"{URL}/go?sid={sid}", timeout=30).json()["current_state"]
state["cart"].update(restaurantId="rest_1", items=[{"menuItemId": "item_3"}], promoCode="FIRST20")
state["ui"]["selectedAddressId"] = "addr_2"
body = {"action": "set_current", "state": state}
requests.post(f"{URL}/post?sid={sid}", json=body, timeout=30).raise_for_status()
