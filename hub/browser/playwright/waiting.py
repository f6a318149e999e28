"""Playwright waits for an element in real time, in which a stepped page would never change."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from playwright.sync_api import Error, Frame, Locator, Page

WAITS = ("wait_for", "wait_for_selector")
#: By call, the state of its element that it waits for.
_STATES = (
    dict.fromkeys(("check", "clear", "click", "dblclick", "fill", "select_option", "set_checked",
                   "tap", "uncheck"), "enabled")
    | dict.fromkeys(("drag_and_drop", "drag_to", "hover", *WAITS), "visible")
    | dict.fromkeys(("dispatch_event", "focus", "press", "press_sequentially", "set_input_files",
                     "type"), "attached")
)  # fmt: skip
_DEFAULT_TIMEOUT = 30_000


def pauses(
    target: object, call: str, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Iterator[float]:
    """Seconds to let pass, one after another, until the call's element is ready or it times out.

    The page is quiet whenever it is asked, so their number does not depend on the machine's speed.
    """
    if call not in _STATES:
        return
    if isinstance(target, Page | Frame) and (
        selector := args[0] if args else kwargs.get("selector")
    ):
        target = target.locator(selector)
    if isinstance(target, Locator):
        state = "attached" if kwargs.get("force") else kwargs.get("state") or _STATES[call]
        timeout = kwargs.get("timeout") or _DEFAULT_TIMEOUT
        left = timeout.total_seconds() if isinstance(timeout, timedelta) else timeout / 1000
        while left > 0 and not _is(target.first, state):
            yield min(left, 1)
            left -= 1


def _is(element: Locator, state: str) -> bool:
    try:
        if state in ("attached", "detached"):
            return bool(element.count()) == (state == "attached")
        if state == "enabled":
            return element.is_visible() and element.is_enabled()
        return element.is_visible() == (state == "visible")
    except Error:
        # The call itself will say what is wrong.
        return True
