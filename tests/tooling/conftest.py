from urllib.parse import urlsplit

import pytest

from hub.catalog import RESOURCES


@pytest.fixture
def plain_page(browser):
    """Opens an empty page on a plain http origin, and calls functions of the page runtime in it."""
    contexts = []

    def answer(route):
        name = urlsplit(route.request.url).path.lstrip("/")
        if name.endswith(".js"):
            route.fulfill(path=RESOURCES / "static/runtime" / name, content_type="text/javascript")
        else:
            route.fulfill(
                body="<!doctype html><button>Copy</button><input>", content_type="text/html"
            )

    def open_page(*calls, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.route("**/*", answer)
        page.goto("http://plain.test/")
        for module, function, *arguments in calls:
            page.evaluate(
                "async ([module, name, args]) => (await import(`/${module}.js`))[name](...args)",
                [module, function, arguments],
            )
        return page

    yield open_page
    for context in contexts:
        context.close()
