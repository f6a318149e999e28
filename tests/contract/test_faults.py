"""Each check fails on an app that has its fault, and passes once the cure is on."""

import pytest

from hub.contract.results import CHECKS, having
from hub.launch import launch_hub
from tests.contract.faulty import build, plain_server

CURES = """
[apps.wants_bare_state]
page_needs_bare_state = true
[apps.ignores_seed]
preseed_keys = ["list_{sid}"]
[apps.needs_whole_seed]
fill_defaults = true
[apps.never_posts]
mirror_key = "list_{sid}"
"""

#: By fault: the check that it fails, and the cause that the check gives.
#: A flag or a catalog field turns these cures off.
SWITCHED = {
    "wants_bare_state": ("renders", "the page is blank: Cannot read properties of undefined"),
    "ignores_seed": ("seed_shown", "the page shows its own data, not the seed's"),
    "needs_whole_seed": ("clean_load", "seeded with only items, the page is blank"),
    "tidies_on_load": ("clean_load", "with no input, the diff has sortBy"),
    "tidies_on_reload": ("clean_reload", "with no input, the diff has sortBy"),
    "never_posts": ("input_saved", "in the browser, but never /go"),
    "loads_outside": ("stays_inside", "the page asked for http://localhost:"),
}
#: The hub always cures these, so they fail only on another server.
ALWAYS_CURED = {
    "saves_late": ("input_saved", "/go straight after a click on 'Add' missed items"),
    "shares_storage": ("sids_apart", "one sid's tab shows the other's seed"),
    "posts_to_last_sid": ("sids_apart", "work in one sid changed owner.name"),
    "forgets_sid": ("new_tab", "does not show the session"),
    "prefers_its_copy": ("reset_holds", "the browser still has a click on 'Add'"),
}
FAULTS = SWITCHED | ALWAYS_CURED
#: For the default suite: one cure of a catalog's, one of a flag's, and one that is always on.
QUICK = ("never_posts", "tidies_on_load", "saves_late")
EACH_FAULT = [pytest.param(f, marks=() if f in QUICK else pytest.mark.slow) for f in FAULTS]


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    with plain_server(tmp_path_factory.mktemp("outside")) as url:
        outside = url.replace("127.0.0.1", "localhost")
        root = tmp_path_factory.mktemp("apps")
        yield build(
            root,
            *FAULTS,
            "sound",
            "has_no_controls",
            "is_an_editor",
            "starts_slowly",
            outside=outside,
        )


@pytest.fixture(scope="module")
def cured(apps):
    (apps / "cures.toml").write_text(CURES)
    with launch_hub("--apps", apps, "--catalog", apps / "cures.toml") as running:
        yield running


@pytest.fixture(scope="module")
def uncured(apps):
    with launch_hub("--apps", apps, "--baseline=injected", "--outside=allow") as running:
        yield running


def on_plain_server(check, apps, name, **habits):
    with plain_server(apps / f"{name}_mock" / "dist", **habits) as url:
        return check(url, name)


def test_every_check_has_a_fault():
    assert {name for name, _ in FAULTS.values()} == CHECKS.keys()


def test_the_app_with_no_fault_needs_no_cure(check, apps):
    outcomes = on_plain_server(check, apps, "sound")
    assert having("pass", outcomes) == list(CHECKS), outcomes


@pytest.mark.parametrize("fault", EACH_FAULT)
def test_a_fault_fails_its_check_with_the_cure_off(check, apps, uncured, fault):
    name, cause = FAULTS[fault]
    if fault in SWITCHED:
        outcome = check(uncured.url, fault, uncured.token)[name]
    else:
        outcome = on_plain_server(check, apps, fault)[name]
    assert outcome.result == "fail"
    assert cause in outcome.detail


@pytest.mark.parametrize("fault", EACH_FAULT)
def test_every_check_passes_with_the_cure_on(check, cured, fault):
    outcomes = check(cured.url, fault, cured.token)
    assert having("pass", outcomes) == list(CHECKS), outcomes


def test_a_reset_that_loses_the_seed_fails(check, apps):
    outcomes = on_plain_server(check, apps, "sound", reset_deletes=True)
    assert having("fail", outcomes) == ["reset_holds"]
    assert "the seed is gone" in outcomes["reset_holds"].detail


def test_an_editor_that_starts_empty_and_draws_its_text_is_checked_in_full(check, cured):
    outcomes = check(cured.url, "is_an_editor", cured.token)
    assert having("pass", outcomes) == list(CHECKS), outcomes


def test_an_app_that_is_still_loading_is_not_taken_for_blank(check, cured):
    assert check(cured.url, "starts_slowly", cured.token)["renders"].result == "pass"


def test_what_needs_input_is_skipped_in_an_app_with_no_controls(check, cured):
    outcomes = check(cured.url, "has_no_controls", cured.token)
    assert having("skip", outcomes) == ["input_saved", "sids_apart", "new_tab", "reset_holds"]
    assert not having("fail", outcomes)


def test_the_rest_is_skipped_in_an_app_that_does_not_render(check, uncured):
    outcomes = check(uncured.url, "wants_bare_state", uncured.token)
    assert having("skip", outcomes) == list(CHECKS)[1:]
