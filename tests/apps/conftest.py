import pytest

from tests.apps.kit import App


@pytest.fixture(scope="package")
def tab(browser):
    """One tab serves every test: a new one would fetch and compile the app's script again."""
    size = {"width": 1280, "height": 720}
    with browser.new_context(viewport=size, timezone_id="UTC", locale="en-US") as context:
        yield context.new_page()


@pytest.fixture
def open_app(hub, http, admin, tab):
    """Open a built-in app in a new session. A page error or an outside request fails the test."""
    opened = []

    def open_app(name, seed=None, path="/", **episode):
        url = hub.url
        if episode:
            url = admin.post("/_hub/episodes", json=episode).json()["harness_url"]
        opened.append(App(tab, http, f"{url}/{name}"))
        opened[-1].open(seed, path)
        return opened[-1]

    yield open_app
    for app in opened:
        app.close()
    assert [error for app in opened for error in app.errors] == []
