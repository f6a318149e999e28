"""The page works out what changed, and the hub applies it: the two have to agree."""

import json

import pytest
from hypothesis import given, settings

from hub.catalog import RESOURCES
from hub.state.changes import apply_change
from tests.strategies import canonical, seeded, state_pairs

MODULE = RESOURCES / "static/runtime/changes.js"


@pytest.fixture(scope="module")
def applied(browser):
    """Applies the change from `old` to `new`, as the browser sees it, to a stored state."""
    with browser.new_context() as context:
        page = context.new_page()
        page.route("**/*.js", lambda route: route.fulfill(path=MODULE))
        page.route("**/", lambda route: route.fulfill(body=""))
        page.goto("http://plain.test/")

        def applied(old, new, stored):
            change = page.evaluate(
                """async (texts) => {
                    const { changeBetween } = await import("/changes.js");
                    return JSON.stringify(changeBetween(...texts.map((text) => JSON.parse(text))));
                }""",
                [json.dumps(old), json.dumps(new)],
            )
            text = json.dumps(stored).encode()
            return json.loads(text if change == "null" else apply_change(text, json.loads(change)))

        yield applied


@settings(seeded, max_examples=300)
@given(pair=state_pairs())
@pytest.mark.slow
def test_on_the_state_it_started_from_a_change_gives_exactly_the_pages(applied, pair):
    old, new = pair
    assert canonical(applied(old, new, old)) == canonical(new)


def items(names, **fields):
    return [{"id": name, **fields.get(name, {})} for name in names]


@pytest.mark.parametrize(
    ("old", "mine", "theirs", "both"),
    [
        ({"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1}, {"a": 2}),
        (items("ab"), items("abc"), items("abd"), items("abdc")),
        (items("ab"), items("cab"), items("dab"), items("cdab")),
        (items("abc"), items("ac"), items("cba"), items("ca")),
        (items("abc"), items("cab"), items("abcd"), items("cabd")),
        (items("ab"), items("acb"), items("b"), items("bc")),
        (items("a"), items("a", a={"x": 1}), items("za"), items("za", a={"x": 1})),
        (items("a"), items("a", a={"x": 1}), [], []),
        ([], items("a"), items("a"), items("a")),
        ([], [{"id": 1, "x": 1}], [{"id": 1}], [{"id": 1}, {"id": 1, "x": 1}]),
        (["a"], ["a", "mine"], ["a", "theirs"], ["a", "theirs", "mine"]),
        (["a", "b"], ["a"], ["c", "a", "b"], ["c", "a"]),
        (["a", "b"], ["a", "mine"], ["b"], ["mine"]),
        (["a", "b"], ["a", "mine"], ["theirs", "a", "b"], ["theirs", "a", "mine"]),
        ([[1, 1], [1, 1]], [[2, 1], [1, 1]], [[1, 3], [1, 1]], [[2, 3], [1, 1]]),
    ],
)
def test_on_another_tabs_state_a_change_keeps_both_tabs_work(applied, old, mine, theirs, both):
    assert applied({"v": old}, {"v": mine}, {"v": theirs}) == {"v": both}


def test_the_order_of_keys_is_kept_since_apps_list_things_in_it(applied):
    old, new = {"v": {"a": 1, "b": 2}}, {"v": {"new": 0, "b": 2, "a": 1}}
    assert list(applied(old, new, old)["v"]) == ["new", "b", "a"]
