from collections import Counter
from uuid import UUID

import pytest
from playwright.sync_api import Error, expect

DRAW = "[Math.random(), crypto.randomUUID(), ...crypto.getRandomValues(new Uint32Array(2))]"
CLIPBOARD = ("clipboard", "supplyClipboard")


def test_a_seed_always_gives_the_same_values_and_another_seed_others(plain_page):
    first, again, other = (
        plain_page(("random", "seedRandom", seed)).evaluate(DRAW) for seed in ("7 1", "7 1", "7 2")
    )
    assert first == again
    assert not set(first) & set(other)
    assert UUID(first[1]).version == 4


def test_seeded_values_are_spread_evenly_and_do_not_repeat(plain_page):
    page = plain_page(("random", "seedRandom", "1"))
    values = page.evaluate("Array.from({ length: 5000 }, () => Math.random())")
    tenths = Counter(int(value * 10) for value in values)
    assert len(set(values)) == 5000
    assert set(tenths) == set(range(10))
    assert all(420 < count < 580 for count in tenths.values())


def test_seeded_bytes_fill_only_the_view_and_floats_are_still_refused(plain_page):
    page = plain_page(("random", "seedRandom", "1"))
    whole = page.evaluate(
        "a = new Uint32Array(3), crypto.getRandomValues(a.subarray(1, 2)), [...a]"
    )
    assert [bool(word) for word in whole] == [False, True, False]
    with pytest.raises(Error, match="not an integer array"):
        page.evaluate("crypto.getRandomValues(new Float32Array(1))")


def test_plain_http_gets_a_clipboard_and_uuids(plain_page):
    kinds = "[typeof navigator.clipboard, typeof crypto.randomUUID]"
    assert plain_page().evaluate(kinds) == ["undefined", "undefined"]
    page = plain_page(CLIPBOARD)
    assert page.evaluate(kinds) == ["object", "function"]
    assert UUID(page.evaluate("crypto.randomUUID()")).version == 4


def test_text_that_an_app_copies_can_be_pasted_with_the_keyboard(plain_page):
    page = plain_page(CLIPBOARD)
    page.evaluate(
        """() => {
          const button = document.querySelector("button");
          button.onclick = () => navigator.clipboard.writeText("链接 <b>");
          document.oncopy = () => { document.title = "the app saw a copy"; };
        }"""
    )
    page.click("button")
    page.press("input", "ControlOrMeta+v")
    expect(page.locator("input")).to_have_value("链接 <b>")
    assert page.title() == ""


def test_an_app_can_read_what_was_copied_with_the_keyboard(plain_page):
    page = plain_page(CLIPBOARD)
    page.fill("input", "typed")
    page.press("input", "ControlOrMeta+a")
    page.press("input", "ControlOrMeta+c")
    assert page.evaluate("navigator.clipboard.readText()") == "typed"


def test_rich_content_comes_back_as_it_was_written(plain_page):
    assert plain_page(CLIPBOARD).evaluate(
        """async () => {
          const content = { "text/html": new Blob(["<b>a</b>"]), "text/plain": "a" };
          await navigator.clipboard.write([new ClipboardItem(content)]);
          const [item] = await navigator.clipboard.read();
          const markup = await item.getType("text/html");
          return [await markup.text(), await navigator.clipboard.readText()];
        }"""
    ) == ["<b>a</b>", "a"]
