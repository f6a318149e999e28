import pytest

from tests.apps.kit import App

# The runtime sends some outside requests to the hub, whose policy makes errors of the rest.
REPORT_OUTSIDE_REQUESTS = """
new PerformanceObserver((list) => {
  for (const { name } of list.getEntries()) {
    if (name.includes("/_hub/outside/")) console.error(`outside request: ${name}`);
  }
}).observe({ type: "resource" });
"""


@pytest.fixture(scope="package")
def tab(browser):
    """One tab serves every test: a new one would fetch and compile the app's script again."""
    size = {"width": 1280, "height": 720}
    with browser.new_context(viewport=size, timezone_id="UTC", locale="en-US") as context:
        context.add_init_script(REPORT_OUTSIDE_REQUESTS)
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
