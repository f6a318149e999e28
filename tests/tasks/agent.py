"""An agent whose instruction is the name of what it should do."""

import contextlib

import psutil
from playwright.sync_api import Page, expect

from hub.tasks import Abort
from tests.processes import command_of


def play(instruction, page):
    assert type(page) is Page
    globals()[instruction](page)


def adds(page):
    page.get_by_role("button", name="Add").click()


def explores(page):
    page.get_by_role("link", name="Inspect").click()
    page.get_by_role("textbox").fill("<img src=x onerror=alert(1)>")
    page.get_by_role("button", name="Name").click()
    expect(page.get_by_role("heading")).to_have_text("Unnamed: 0")
    page.once("dialog", lambda dialog: dialog.accept("Crates"))
    page.get_by_role("button", name="Name").click()
    expect(page.get_by_role("heading")).to_have_text("Crates: 0")
    page.mouse.click(5, 5)


def peeks(page):
    adds(page)
    page.goto(page.url.replace("/?", "/go?"))


def forges(page):
    body = {"action": "set_current", "state": {"count": 1}}
    page.request.post(page.url.replace("/?", "/post?"), data=body)
    raise Abort("as if the model were down")


def blanks(page):
    page.evaluate("document.body.remove()")


def closes(page):
    page.context.browser.close()


def trips(page):
    adds(page)
    raise ValueError("no such action")


def fails_to_start(page):
    raise KeyError("API_KEY")


def loses_its_model(page):
    adds(page)
    raise Abort("the model server is down")


def loses_its_browser(page):
    found = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    own = {child.pid: child for child in psutil.Process().children(recursive=True)}
    own[next(each["id"] for each in found["processInfo"] if each["type"] == "browser")].kill()
    page.wait_for_timeout(600_000)


def loses_its_driver(page):
    driver = max(
        (each for each in psutil.Process().children() if "run-driver" in command_of(each)),
        key=psutil.Process.create_time,
    )
    driver.kill()
    adds(page)


def freezes(page):
    page.get_by_role("button", name="Hang").click()


def hangs(page):
    page.evaluate("() => { for (;;); }")


def never_stops(page):
    while True:
        with contextlib.suppress(Exception):
            page.mouse.move(500, 500)
