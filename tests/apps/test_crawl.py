from importlib import import_module

import pytest

from tests.apps.crawler import Crawler
from tests.apps.kit import APPS


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", APPS)
def test_every_control_does_something(open_app, name):
    data = import_module(f"tests.apps.{name}_data")
    seed = getattr(data, "CRAWLED", data.SEED)
    crawler = Crawler(open_app(name, seed), seed)
    faults = crawler.crawl(data.ROUTES)
    print(f"{len(crawler.used)} controls, {len(data.ROUTES)} routes, {crawler.loads} loads")
    assert not faults, "\n".join(faults)
    assert len(crawler.used) > 40


FAULTY_PAGE = """
<div id="app">
  <button onclick="this.textContent = 'Liked'; this.disabled = true">Like</button>
  <button>Dead</button>
  <button onclick="this.textContent = 'Oh'; this.disabled = true; missing()">Broken</button>
  <button onclick="menu.hidden = false">More</button>
  <div id="menu" role="menu" hidden><p role="menuitem" onclick="menu.hidden = true">Idle</p></div>
</div>
<script>window.cuaHub = {quiet() {}}</script>
"""


def test_the_crawl_finds_dead_and_broken_controls(open_app, monkeypatch):
    monkeypatch.setattr("tests.apps.crawler.PATIENCE_SECONDS", 0.3)
    app = open_app("drive")
    app.page.route("**/*", lambda route: route.fulfill(body=FAULTY_PAGE, content_type="text/html"))
    assert Crawler(app, None).crawl(["/"]) == [
        '/ -> page > button "Dead": does nothing',
        '/ -> page > button "Broken": page error: missing is not defined',
        '/ -> page > button "More" -> menu > menuitem "Idle": does nothing',
    ]


def test_an_outside_request_counts_as_an_error(open_app):
    app = open_app("drive")
    with app.page.expect_console_message():
        app.page.evaluate("new Image().src = 'https://pictures.example/a.png'")
    assert "pictures.example" in app.errors.pop()
