"""Telling, from the input that Playwright sends to Chromium, which actions would do the same."""

from typing import Any

from hub.browser.devtools import Message
from hub.browser.keys import MODIFIERS

Fields = dict[str, Any]


class Hand:
    def __init__(self, top: int) -> None:
        """`top` is where on the screen the page begins, below a tab strip."""
        self.top = top
        self._actions: list[Fields] = []

    def take(self) -> list[Fields]:
        """The actions since the last call."""
        actions, self._actions = self._actions, []
        return actions

    def hear(self, method: str, params: Message) -> None:
        if method == "Input.dispatchMouseEvent":
            self._mouse(params)
        elif method == "Input.dispatchDragEvent":
            self._mouse(
                params | {"type": "mouseReleased" if params["type"] == "drop" else "mouseMoved"}
            )
        elif method == "Input.insertText":
            self._type(params["text"])
        elif method == "Input.dispatchKeyEvent" and params["type"] != "keyUp":
            self._key(params)

    def _last(self, *kinds: str) -> Fields | None:
        return self._actions[-1] if self._actions and self._actions[-1]["type"] in kinds else None

    def _mouse(self, event: Message) -> None:
        place = {"x": int(event["x"]), "y": int(event["y"]) + self.top}
        if held := _held(event):
            place["modifiers"] = held  # type: ignore[assignment]
        button = {} if event.get("button") in (None, "left") else {"button": event["button"]}
        if self._last("move"):
            self._actions.pop()
        match event["type"]:
            case "mouseMoved":
                self._actions.append({"type": "move", **place})
            case "mouseWheel":
                turn = {"dx": round(event["deltaX"]), "dy": round(event["deltaY"])}
                self._actions.append({"type": "scroll", **place, **turn})
            case "mousePressed":
                self._actions.append({"type": "mouse_down", **place, **button})
            case "mouseReleased":
                self._release(place | button, event.get("clickCount", 1))

    def _release(self, where: Fields, count: int) -> None:
        if (down := self._last("mouse_down")) is None:
            self._actions.append({"type": "mouse_up", **where})
        elif (down["x"], down["y"]) != (where["x"], where["y"]):
            down |= {"type": "drag", "to_x": where["x"], "to_y": where["y"]}
        else:
            self._actions.pop()
            if count > 1 and (click := self._last("click")):
                click["clicks"] = min(count, 3)
            else:
                self._actions.append({"type": "click", **where})

    def _key(self, event: Message) -> None:
        key, held = event.get("key", ""), _held(event)
        if len(key) == 1 and event.get("text"):
            self._type(key)
        elif key not in MODIFIERS:
            self._actions.append({"type": "key", "text": "+".join([*held, key])})

    def _type(self, text: str) -> None:
        if typing := self._last("type"):
            typing["text"] += text
        else:
            self._actions.append({"type": "type", "text": text})


def _held(event: Message) -> list[str]:
    return [name for name, bit in MODIFIERS.items() if event.get("modifiers", 0) & bit]
