"""Writing, answering and sending messages."""

import pytest
from playwright.sync_api import expect

from tests.apps.kit import GONE, action, like
from tests.apps.mail_data import ADA, BEN, ME, SEED, command, counts, field, fill, open_message

BLANK = {"mode": "new", "to": "", "subject": "", "body": ""}
UNSIGNED = {**SEED, "settings": {"signature": {"useForNew": False}}}


@pytest.fixture
def app(open_app):
    return open_app("mail", UNSIGNED)


@action("Start a message, reply, reply to all or forward")
def test_each_way_to_start_a_message_fills_it_in(app):
    app.button("New message").click()
    app.expect_changes({"composeState": BLANK})
    source = like(id="m1")
    for label, expected in {
        "Reply": like(mode="reply", to=ADA["email"], subject="Re: Budget", replyTo=source),
        "Reply all": like(
            mode="replyAll", to="ada@example.com, ben@example.com", cc="cam@example.com"
        ),
        "Forward": like(mode="forward", to="", subject="Fw: Budget", forwardFrom=source),
    }.items():
        app.button("Discard").click()
        command(app, "Budget", label)
        app.expect_changes({"composeState": expected})


@action("Close the compose window")
def test_closing_asks_before_it_loses_what_was_written(open_app):
    app = open_app("mail", {**SEED, "composeState": BLANK})
    fill(app, {"Subject": "Unfinished"})
    app.page.keyboard.press("Escape")
    app.button("Keep writing").click()
    expect(field(app, "Subject")).to_have_value("Unfinished")
    app.button("Discard").click()
    app.expect_changes({"composeState": None})


@action("Send")
def test_a_message_is_sent_as_it_was_typed(app):
    app.button("New message").click()
    fill(app, {"To": "pearce"})
    app.page.get_by_role("option", name="ada@example.com").click()
    fill(app, {"Cc": "Ben Ito", "Bcc": '"Lee, Di" <di@example.com>', "Subject": "Lunch"})
    field(app, "Message body").press_sequentially("1. *a* <b> x.com ")
    app.button("Send").click()
    sent = like(
        parentFolderId="folder-sentitems",
        subject="Lunch",
        bodyPreview="1. *a* <b> x.com",
        body={"contentType": "html", "content": "<p>1. *a* &lt;b&gt; x.com </p>"},
        toRecipients=[ADA],
        ccRecipients=[BEN],
        bccRecipients=[{"name": "Lee, Di", "email": "di@example.com"}],
        isDraft=False,
        **{"from": ME},
    )
    app.expect_changes({"messages[id=*]": sent, **counts(sentitems=1)})


def test_a_message_is_not_sent_without_a_good_recipient(app):
    app.button("New message").click()
    app.button("Send").click()
    expect(app.page.get_by_role("alert")).to_have_text("Add at least one recipient.")
    fill(app, {"To": "ada@example.com, nobody"})
    app.button("Send").click()
    expect(app.page.get_by_role("alert")).to_contain_text("“nobody” is not an email address")
    app.expect_changes({"composeState": BLANK})


def test_a_reply_stays_in_its_conversation_and_is_ready_for_typing(app):
    command(app, "Agenda", "Reply")
    expect(field(app, "Message body")).to_be_focused()
    for key in ("Control+b", "O", "K", "Control+Enter"):
        app.page.keyboard.press(key)
    reply = like(
        conversationId="c1", toRecipients=[BEN], body=like(content="<p><strong>OK</strong></p>")
    )
    app.expect_changes({"messages[id=*]": reply, **counts(sentitems=1)})


def test_a_draft_is_saved_in_place_and_goes_when_it_is_sent(open_app):
    app = open_app("mail", {**SEED, "selectedMessageId": "m5"}, "/mail/drafts")
    app.button("Edit draft").click()
    fill(app, {"Subject": "Finished"})
    app.button("Save draft").click()
    expect(app.page.get_by_role("heading", name="Finished")).to_be_visible()
    app.button("Edit draft").click()
    app.button("Send").click()
    app.expect_changes(
        {
            "messages[id=m5]": GONE,
            "messages[id=*]": like(
                subject="Finished", toRecipients=[BEN], bodyPreview="About the half written."
            ),
            "selectedMessageId": None,
            **counts(drafts=0, sentitems=1),
        }
    )


def test_a_forward_carries_its_files_and_an_upload_downloads_unchanged(app):
    content = bytes(range(256))
    command(app, "Budget", "Forward")
    fill(app, {"To": BEN["email"]})
    app.upload(app.button("Attach files").click, "résumé 1.bin", content)
    expect(app.button("Remove résumé 1.bin")).to_be_visible()
    app.button("Send").click()
    files = [like(name="costs.csv"), like(name="résumé 1.bin", size=256)]
    app.expect_changes(
        {"messages[id=*]": like(hasAttachments=True, attachments=files), **counts(sentitems=1)}
    )
    app.button("Sent Items").click()
    open_message(app, "Fw: Budget")
    assert app.download(app.button("Download résumé 1.bin").click) == ("résumé 1.bin", content)
    assert app.download(app.button("Download costs.csv").click) == ("costs.csv", b"rent,900\n")
