"""The tab strip of a task that starts with several tabs."""

import io

import pytest
from PIL import Image

from hub.browser.strip import STRIP_HEIGHT
from tests.engine.kit import VIEWPORT, Desk, changed_area, desk_task

TWO_TABS = """for page in ("Inbox", "Orders"):
    subprocess.Popen(["google-chrome", f"{URL}/?sid={sid}&page={page}"])
"""
PAGE = '<a href="">Again</a><select name="size"><option>Small<option>Large</select>'
NAMED = """document.title = new URLSearchParams(location.search).get("page");
onclick = ({ x, y, detail }) => log([document.title, x, y, detail])"""
SECOND_TAB, ITS_CROSS = (300, 20), (474, 20)


def two_tab_task(root):
    return desk_task(root, "tabs", html=PAGE, script=NAMED, setup=TWO_TABS)


@pytest.fixture
def desk(new_engine, tmp_path):
    engine = new_engine(two_tab_task(tmp_path))
    return Desk(engine, engine.run(engine.engine.group("tabs"))[0])


def test_the_strip_takes_clicks_and_the_page_is_below_it(desk):
    first = desk.seen
    assert Image.open(io.BytesIO(first.screenshot)).size == VIEWPORT
    assert (first.tabs, first.tab) == (("Inbox", "Orders"), 0)
    assert desk.click_at(*SECOND_TAB).tab == 1
    assert changed_area(first, desk.seen)[3] <= STRIP_HEIGHT
    assert desk.click_at(600, 20).tab == 1
    desk.click_at(600, VIEWPORT[1] - 1)
    assert desk.log == [["Orders", 600, VIEWPORT[1] - 1 - STRIP_HEIGHT, 1]]
    desk.click_at(20, STRIP_HEIGHT + 55)
    desk.click_at(20, STRIP_HEIGHT + 104)
    assert desk.state["size"] == "Large"
    assert desk.click_at(*ITS_CROSS).tabs == ("Inbox",)
    assert desk.press("ctrl+shift+t").tabs == ("Inbox", "Orders")
    assert desk.click_at(20, 20, button="middle").tabs == ("Orders",)
    assert desk.finish().status == "scored"


def test_tabs_are_in_the_order_that_the_setup_opened_them(new_engine, tmp_path):
    setup = TWO_TABS.replace('("Inbox", "Orders")', "range(60)")
    engine = new_engine(desk_task(tmp_path, setup=setup))
    (rollout,) = engine.run(engine.engine.group("desk", browser=False))
    assert [int(url.rpartition("=")[2]) for url in rollout.urls] == list(range(60))


@pytest.mark.slow
def test_each_of_twenty_tabs_can_be_reached_and_a_title_stays_text(desk):
    desk.run(desk.rollout.window.tab.evaluate("document.title = '<h1>你好 🎉 & more'"))
    before = desk.wait(0)
    link = {"type": "click", "y": STRIP_HEIGHT + 8, "button": "middle"}
    desk.step([link | {"x": 5 + 10 * (n % 2)} for n in range(18)])
    assert changed_area(before, desk.seen)
    assert [desk.click_at(23 + 31 * place, 20).tab for place in (19, 7, 0)] == [19, 7, 0]
