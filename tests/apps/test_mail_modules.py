"""People, tasks, settings, and moving between the modules."""

import pytest
from playwright.sync_api import expect

from tests.apps.kit import GONE, action, like
from tests.apps.mail_data import SEED, field, fill


@pytest.fixture
def people(open_app):
    return open_app("mail", SEED, "/people")


@pytest.fixture
def tasks(open_app):
    return open_app("mail", SEED, "/tasks")


@action("Switch module")
def test_the_rail_and_the_back_button_switch_module(open_app):
    app = open_app("mail", SEED)
    for name in ("Calendar", "People", "Tasks"):
        app.page.get_by_role("link", name=name).click()
        app.expect_changes({"selectedModule": name.lower()})
        expect(app.page).to_have_url(f"{app.url}/{name.lower()}?sid={app.sid}")
    app.page.go_back()
    app.expect_changes({"selectedModule": "people"})
    app.page.get_by_role("link", name="Mail").click()
    app.expect_changes({})


@action("Add a contact")
def test_a_new_contact_needs_a_whole_address(people):
    people.button("New contact").click()
    fill(people, {"First name": "Zoë", "Last name": "Park", "Email": "zoe", "Company": "Acme"})
    expect(people.button("Save")).to_be_disabled()
    fill(people, {"Email": "zoe@example.com"})
    people.button("Save").click()
    added = like(
        displayName="Zoë Park",
        givenName="Zoë",
        surname="Park",
        initials="ZP",
        emailAddresses=[{"address": "zoe@example.com", "name": "Zoë Park"}],
        companyName="Acme",
        jobTitle=None,
    )
    people.expect_changes({"contacts[id=*]": added})


@action("Edit a contact")
def test_editing_a_contact_leaves_its_other_fields_alone(people):
    people.page.get_by_text("Ada Pearce").click()
    people.button("Edit").click()
    fill(people, {"Last name": "Quinn", "Job title": "Architect"})
    people.button("Save").click()
    people.button("Add to Favorites").click()
    edited = {
        "surname": "Quinn",
        "displayName": "Ada Quinn",
        "initials": "AQ",
        "jobTitle": "Architect",
        "isFavorite": True,
    }
    people.expect_changes({f"contacts[id=p1].{name}": value for name, value in edited.items()})


@action("Delete a contact")
def test_a_contact_is_deleted_once_confirmed(people):
    people.page.get_by_text("Ben Ito").click()
    people.button("Delete").click()
    people.agree("Delete")
    people.expect_changes({"contacts[id=p2]": GONE})


@action("Create a task")
def test_a_new_task_has_its_date_and_importance(tasks):
    tasks.page.get_by_label("Due date").fill("2026-04-01")
    tasks.page.get_by_label("Importance").select_option("High")
    tasks.page.get_by_label("New task").fill(" Renew passport ")
    tasks.page.keyboard.press("Enter")
    added = like(
        title="Renew passport",
        dueDate="2026-04-01T00:00:00.000Z",
        importance="high",
        completed=False,
    )
    tasks.expect_changes({"tasks[id=*]": added})


@action("Complete or reopen a task")
def test_a_task_is_completed_and_reopened(tasks):
    tasks.page.get_by_label("Complete Pay rent").click()
    tasks.expect_changes({"tasks[id=t1].completed": True})
    tasks.page.get_by_role("list", name="Done").get_by_label("Complete Pay rent").click()
    tasks.expect_changes({})


@action("Delete a task")
def test_a_task_is_deleted(tasks):
    tasks.button("Delete Book flights").click()
    tasks.agree("Delete")
    tasks.expect_changes({"tasks[id=t2]": GONE})


def test_renaming_a_task_keeps_the_time_that_it_is_due(tasks):
    tasks.button("Pay rent").click()
    fill(tasks, {"Title": "Pay the rent"})
    tasks.button("Save").click()
    tasks.expect_changes({"tasks[id=t1].title": "Pay the rent"})


@action("Open settings")
def test_settings_open(tasks):
    tasks.button("Settings").click()
    expect(field(tasks, "Signature text")).to_contain_text("Noor Aziz")
    tasks.expect_changes({"settingsOpen": True})


@action("Close settings")
def test_settings_close(open_app):
    app = open_app("mail", {**SEED, "settingsOpen": True})
    app.button("Done").click()
    app.expect_changes({"settingsOpen": False})


@action("Change a setting")
def test_settings_are_saved_and_applied_at_once(open_app):
    app = open_app("mail", {**SEED, "settingsOpen": True})
    field(app, "Send automatic replies").check()
    fill(app, {"Reply inside your organization": "Back on Monday", "Signature text": "Noor"})
    app.button("Appearance").click()
    field(app, "Dark").check()
    field(app, "Compact").check()
    app.expect_changes(
        {
            "settingsSection": "general",
            "settings.autoReply.enabled": True,
            "settings.autoReply.internalMessage": "Back on Monday",
            "settings.signature.html": "<p>Noor</p>",
            "settings.theme": "dark",
            "settings.density": "compact",
        }
    )
    expect(app.page.get_by_role("dialog")).to_have_css("background-color", "rgb(29, 38, 46)")
