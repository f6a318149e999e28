"""Letting a person play a rollout, and noting their clicks and keys."""

import select
import sys
from contextlib import suppress

from playwright.sync_api import Error, Page

from hub.tasks.agents.blocking import BlockingRollout, PlaywrightWindow

_WATCH = """
if (!globalThis.cuaWatching) {
  globalThis.cuaWatching = true;
  addEventListener("click", (event) => cuaNote(`click ${event.clientX}, ${event.clientY}`), true);
  addEventListener("keydown", (event) => cuaNote(`press ${event.key}`), true);
}
"""


def wait_for_person(rollout: BlockingRollout, window: PlaywrightWindow, page: Page) -> None:
    """Returns when they press Enter in the terminal, or close the window."""
    seen: list[tuple[str, Page]] = []
    context = window.context
    context.expose_binding("cuaNote", lambda source, text: seen.append((text, source["page"])))
    context.add_init_script(_WATCH)
    for tab in context.pages:
        tab.evaluate(f"() => {{{_WATCH}}}")
    page.bring_to_front()
    print(f"\n{rollout.task.id}: {rollout.trace.instruction}", file=sys.stderr)
    print("Press Enter here, or close the window, when you are done.", file=sys.stderr, flush=True)
    listening, done = [sys.stdin], False
    while context.pages and window.browser.is_connected() and not done:
        if select.select(listening, [], [], 0)[0]:
            done = bool(sys.stdin.readline())
            # With no terminal, only the window is left to say so.
            listening.clear()
        with suppress(Error):
            context.pages[0].wait_for_timeout(100)
        while seen:
            action, tab = seen.pop(0)
            # One picture is enough for a burst of keys.
            rollout.note(action, None if seen else tab)
