from contextlib import ExitStack

import pytest

from tests.apps.kit import App


@pytest.fixture
def open_app(hub, browser):
    """Open built-in apps. A page error or an outside request in any of them fails the test."""
    opened = []

    def open_app(name, seed=None, path="/", *, now=None):
        context = browser.new_context(
            viewport={"width": 1280, "height": 720}, timezone_id="UTC", locale="en-US"
        )
        contexts.callback(context.close)
        if now is not None:
            context.clock.set_system_time(now)
        app = App(context.new_page(), hub.url, name)
        opened.append(app)
        app.open(seed, path)
        return app

    with ExitStack() as contexts:
        yield open_app
    assert [error for app in opened for error in app.errors] == []
