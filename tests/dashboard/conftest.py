import pytest
from playwright.sync_api import expect

from hub import HubClient

# For a loaded machine. A test that passes never waits this long.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def client(hub):
    with HubClient(hub.url, hub.token) as client:
        yield client


@pytest.fixture
def dashboard(hub, page):
    """Opens a view, signed in. Any script error, or request to another host, fails the test."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def open_view(fragment, on=hub):
        origins.add(f"{on.url}/")
        page.goto(f"{on.url}/_hub/?token={on.token}#{fragment}")
        return page

    origins = {f"{hub.url}/"}
    yield open_view
    assert faults == []
    assert [url for url in requests if not url.startswith(tuple(origins))] == []
