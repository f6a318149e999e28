"""`cua-hub check`, run as a user runs it."""

import json
from types import SimpleNamespace

import pytest

from hub.contract.results import CHECKS
from tests.contract.faulty import build, plain_server

MARKUP = '</script></td>"><img src=x onerror=alert(1)>'
ODD_NAME = "<i>a&b[red]"


@pytest.fixture(scope="module")
def run(cua_hub, tmp_path_factory):
    """One run over an app that passes, and one whose name and error are markup."""
    folder = tmp_path_factory.mktemp("run")
    apps = build(folder / "apps", "sound", "throws_markup")
    (apps / "throws_markup_mock").rename(apps / ODD_NAME)
    results, report = folder / "new" / "results.json", folder / "report"
    done = cua_hub("check", "--apps", apps, "--json", results, "--report", report)
    return SimpleNamespace(done=done, json=json.loads(results.read_text()), report=report)


def test_a_failure_sets_the_exit_status(run):
    assert run.done.returncode == 1
    assert "2 checked: 1 passed every check, 0 passed with skips, 1 failed" in run.done.stdout


def test_progress_goes_to_stderr_and_the_table_to_stdout(run):
    assert "sound: 9 pass, 0 fail, 0 skip" in run.done.stderr
    rows = [line.split() for line in run.done.stdout.splitlines()]
    assert ["sound", *["pass"] * 9] in rows
    assert [ODD_NAME, "fail", *["skip"] * 8] in rows


def test_a_cause_is_plain_text_in_the_terminal(run):
    assert f"fail {ODD_NAME} renders: the page is blank: {MARKUP} [2J[/b]" in run.done.stdout
    assert "\x1b" not in run.done.stdout


def test_the_json_has_a_result_and_a_detail_for_each_app_and_check(run):
    skip = {"result": "skip", "detail": "the app does not render"}
    blank = {"result": "fail", "detail": f"the page is blank: {MARKUP}\x1b[2J[/b]"}
    assert run.json.keys() == {"apps"}
    assert run.json["apps"].keys() == {"sound", ODD_NAME}
    assert run.json["apps"][ODD_NAME] == dict.fromkeys(CHECKS, skip) | {"renders": blank}
    assert list(run.json["apps"]["sound"]) == [
        *("renders", "seed_shown", "clean_load", "clean_reload", "input_saved"),
        *("sids_apart", "new_tab", "reset_holds", "stays_inside"),
    ]
    assert run.json["apps"]["sound"]["renders"] == {"result": "pass", "detail": "Chores"}


def test_the_report_shows_failures_first_and_keeps_markup_as_text(run, page):
    page.goto((run.report / "index.html").as_uri())
    assert page.locator("h2").all_inner_texts() == [ODD_NAME, "sound"]
    assert MARKUP in page.locator("section").first.inner_text()
    assert MARKUP in page.locator("a.fail").get_attribute("title")
    assert page.locator("script, i, [onerror]").count() == 0


def test_the_report_has_screenshots(run, page):
    page.goto((run.report / "index.html").as_uri())
    assert page.locator("figcaption").all_text_contents() == [
        *("fail renders", "pass renders", "pass seed_shown", "pass input_saved")
    ]
    for image in page.locator("figure img").all():
        image.scroll_into_view_if_needed()
        assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") == 1440


def test_an_app_on_its_own_server_passes_with_status_0(cua_hub, tmp_path):
    with plain_server(build(tmp_path, "sound") / "sound_mock" / "dist") as url:
        done = cua_hub("check", "--url", url)
    assert done.returncode == 0, done.stdout
    assert "1 checked: 1 passed every check" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--url", "HUB", "no_such_app"], "the hub has no app named 'no_such_app'"),
        (["--url", "HUB", "--apps", "."], "--apps is for a hub that check starts"),
        (["--url", "127.0.0.1"], "write it like http://127.0.0.1:8700"),
        (["--url", "HUB", "--json", f"{__file__}/results.json"], "cannot make the folder"),
        (["--jobs", "0"], "--jobs"),
    ],
)
def test_bad_input_is_named(hub, cua_hub, arguments, cause):
    done = cua_hub("check", *(hub.url if word == "HUB" else word for word in arguments))
    assert done.returncode != 0
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
