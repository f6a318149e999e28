import json

import pytest

from tests.server.kit import Harness


def notes(count=6, name="Seeded"):
    """A seed that lacks fields, so that the app changes it as it loads."""
    items = [{"id": f"n{number}", "text": f"{name} note {number}"} for number in range(count)]
    return {"user": f"{name} user", "notes": items}


def settle(page):
    page.wait_for_selector("#place")
    page.evaluate("cuaHub.quiet()")
    return page


@pytest.fixture
def session(hub, sid):
    """A seeded session of the fixture app."""
    harness = Harness(f"{hub.url}/notes", sid)
    harness.post("set", notes())
    return harness


@pytest.fixture
def open_tab(context):
    """Opens a URL in a new tab, with these habits, and waits until the app has saved."""
    errors = []

    def open_tab(url, *, wait=True, **habits):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.add_init_script(f"globalThis.habits = {json.dumps(habits)}")
        page.goto(url)
        return settle(page) if wait else page

    yield open_tab
    assert errors == []
