"""A reload or Back asks before it loses typed work, and the question never spoils a rollout."""

import pytest
from playwright.sync_api import expect

from hub.tasks import Engine
from hub.tasks.engine.blocking import BlockingEngine
from tests.apps import boards_data, food_data, mail_data
from tests.apps.mail_data import field

WORK = {
    "a message": ("mail", mail_data.SEED, "/mail/inbox", "New message"),
    "an event": ("mail", mail_data.SEED, "/calendar", "New event"),
    "a task": ("mail", mail_data.SEED, "/tasks", "New task"),
    "an update": ("boards", boards_data.with_ui(itemDetailOpenId="site"), "/", "Write an update"),
    "a cell": ("boards", boards_data.SEED, "/", "Cost of Logo"),
    "an address": ("food", food_data.SEED, "/account", "Add address"),
}


def reload_and_stay(app):
    with app.page.expect_event("dialog") as asked:
        app.page.evaluate("void setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def reload_unasked(app):
    asked = []
    app.listen("dialog", lambda dialog: asked.append(dialog.accept()))
    app.page.reload()
    assert not asked


@pytest.mark.parametrize(
    "work",
    [pytest.param(name, marks=[pytest.mark.slow] * bool(at)) for at, name in enumerate(WORK)],
)
def test_a_reload_asks(open_app, work):
    *place, opener = WORK[work]
    app = open_app(*place)
    app.click_at(app.button(opener).or_(app.page.get_by_label(opener, exact=True)))
    app.page.keyboard.type("77")
    reload_and_stay(app)
    expect(app.page.locator(":focus")).to_have_value("77")


@pytest.mark.slow
def test_a_reload_does_not_ask_once_the_work_is_saved(open_app):
    app = open_app(*WORK["an update"][:3])
    app.click_at(app.page.get_by_label("Write an update"))
    app.page.keyboard.type("Done")
    app.click_at(app.button("Post update"))
    app.click_at(app.button("Reply").first)
    app.go()
    reload_unasked(app)


@pytest.mark.slow
def test_back_asks_and_leaves_the_form_where_it_was(open_app):
    app = open_app("mail", mail_data.SEED, "/mail/inbox")
    app.click_at(app.page.get_by_role("link", name="Calendar"))
    app.click_at(app.button("New event"))
    app.page.keyboard.type("Kickoff")
    for answer in ("Keep editing", "Discard"):
        expect(field(app, "Title")).to_have_value("Kickoff")
        app.page.evaluate("history.back()")
        app.click_at(app.button(answer))
        assert "/calendar" in app.page.url
    app.expect_changes({"selectedModule": "calendar"})
    app.page.go_back()
    expect(app.button("New message")).to_be_visible()
    reload_unasked(app)


@pytest.mark.slow
def test_a_page_that_is_out_of_date_starts_again_unasked(open_app):
    """If the agent could choose to stay, the page would take no more input."""
    app = open_app("mail", mail_data.SEED, "/calendar")
    app.click_at(app.button("New event"))
    app.page.keyboard.type("Kickoff")
    app.go()
    asked = []
    app.listen("dialog", lambda dialog: asked.append(dialog.accept()))
    app.http.post(f"{app.url}/post?sid={app.sid}", json={"action": "set", "state": mail_data.SEED})
    with app.page.expect_event("load"):
        app.page.mouse.click(640, 100)
    assert not asked


def key(text):
    return {"type": "key", "text": text}


@pytest.mark.slow
def test_a_rollout_is_scored_however_it_meets_the_question(hub):
    endings = {
        "unasked": [],
        "left open": [key("F5")],
        "stays": [key("F5"), key("Escape")],
        "leaves": [key("F5"), key("Enter")],
        "goes back": [key("alt+Left"), key("Enter")],
        "closes its tab": [key("ctrl+w"), key("Enter")],
        "waits": [key("F5"), {"type": "wait", "seconds": 90}],
        "after the others": [],
    }
    engine = Engine("builtin:examples", url=hub.url, token=hub.token)

    async def play(rollout, actions):
        async with rollout:
            await rollout.observe()
            await rollout.step(key("n"))
            seen = await rollout.step({"type": "type", "text": "half a name"})
            for action in actions:
                seen = seen if seen.done else await rollout.step(action)
            outcome = await rollout.finish()
            return bool(seen.dialog), outcome.status, outcome.reason

    with BlockingEngine(engine) as blocking:
        group = blocking.run(engine.group("mail-file-invoices", len(endings)))
        found = {
            name: blocking.run(play(rollout, actions))
            for rollout, (name, actions) in zip(group, endings.items(), strict=True)
        }
    assert {name: each[1] for name, each in found.items()} == dict.fromkeys(endings, "scored"), (
        found
    )
    assert [name for name, each in found.items() if each[0]] == ["left open", "waits"]
