"""Letting a person play a rollout, and noting their clicks and keys."""

import select
import sys
from contextlib import suppress

from playwright.sync_api import Error, Page

from hub.browser.playwright.driving import Driver

_WATCH = """
if (!globalThis.cuaWatching) {
  globalThis.cuaWatching = true;
  addEventListener("click", (event) => cuaNote(`click ${event.clientX}, ${event.clientY}`), true);
  addEventListener("keydown", (event) => cuaNote(`press ${event.key}`), true);
}
"""


def wait_for_person(driver: Driver, request: str) -> None:
    """Returns when they press Enter in the terminal, or close the window."""
    seen: list[tuple[str, Page]] = []
    context = driver.context
    context.expose_binding("cuaNote", lambda source, text: seen.append((text, source["page"])))
    context.add_init_script(_WATCH)
    for tab in context.pages:
        tab.evaluate(f"() => {{{_WATCH}}}")
    driver.page.bring_to_front()
    print(f"\n{request}", file=sys.stderr)
    print("Press Enter here, or close the window, when you are done.", file=sys.stderr, flush=True)
    listening, done = [sys.stdin], False
    while context.pages and driver.browser.is_connected() and not done:
        if select.select(listening, [], [], 0)[0]:
            done = bool(sys.stdin.readline())
            # With no terminal, only the window is left to say so.
            listening.clear()
        with suppress(Error):
            context.pages[0].wait_for_timeout(100)
        while seen:
            driver.note(*seen.pop(0))
