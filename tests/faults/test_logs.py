"""Log lines keep secrets out, and text from a request cannot forge one."""

import json
import logging

import pytest

from hub.server import logs
from hub.settings import Settings
from tests.faults.kit import call

SECRETS = {
    "the admin token": "sent adm1n-t0ken",
    "the Redis password": "AUTH p@ss/word failed",
    "the Redis URL": "cannot reach redis://user:p%40ss%2Fword@127.0.0.1:1",
    "another URL's password": "cannot reach rediss://:s3cret@127.0.0.1:1",
    "a harness URL": "GET /_hub/e/h-1a2b-s3cret/drive/go",
    "an encoded page URL": "next=%2F_hub%2Fe%2Fp-1a2b-s3cret%2Fdrive",
    "a launch token": "GET /_cua_session?token=s3cret&x=1",
    "a cookie": "Cookie: cua_mock_session=s3cret; a=b",
    "a bearer token": "Authorization: Bearer s3cret-s3cret",
}


@pytest.fixture
def logged(capsys, monkeypatch):
    monkeypatch.setattr(logs, "_secrets", set())
    for name in ("hub", "uvicorn", "asyncio"):
        for field in ("handlers", "propagate", "level"):
            logger = logging.getLogger(name)
            monkeypatch.setattr(logger, field, getattr(logger, field))

    def log(text, log_format, name="hub"):
        store = "redis://user:p%40ss%2Fword@127.0.0.1:1"
        logs.configure(Settings(admin_token="adm1n-t0ken", store=store, log_format=log_format))
        extra = {"fields": {"detail": text, "status": 503}}
        logging.getLogger(name).error("saw %s", text, extra=extra, exc_info=OSError(text))
        return capsys.readouterr().err

    return log


@pytest.mark.parametrize("log_format", ["text", "json"])
@pytest.mark.parametrize("text", SECRETS.values(), ids=SECRETS)
def test_a_secret_is_hidden_in_the_message_the_fields_and_the_traceback(logged, text, log_format):
    output = logged(text, log_format, "uvicorn.error")
    assert output.count(logs.HIDDEN) == 3
    assert not any(secret in output for secret in ("t0ken", "word", "s3cret"))


def test_a_json_entry_is_one_line_with_its_fields(logged):
    [line] = logged('two\nlines "会话" \ud83d', "json").splitlines()
    entry = json.loads(line)
    assert (entry["level"], entry["status"]) == ("error", 503)
    assert entry["detail"] == 'two\nlines "会话" \ud83d'


def test_text_from_a_request_cannot_start_a_line_or_move_the_cursor(logged):
    first, *rest = logged("a\nforged \x1b[2J", "text").splitlines()
    assert first.endswith(r'error saw a\nforged \x1b[2J detail="a\nforged \u001b[2J" status=503')
    assert rest == ["  OSError: a", r"  forged \x1b[2J"]


def test_each_kind_of_event_is_counted_from_zero(start_hub):
    text = call(f"{start_hub().url}/_hub/metrics").body.decode()
    for kind in ("lost_write", "seed_destroyed", "not_quiet", "graded_read", "harness_error"):
        assert f'cua_hub_events_total{{kind="{kind}"}} 0.0' in text
