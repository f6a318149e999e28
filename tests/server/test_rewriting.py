"""The rewriting of a bundle's page, styles and scripts, and how they are served."""

import gzip

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.bundles.rewriting import PRELUDE, rewrite_css, rewrite_page, rewrite_script
from tests.faults.kit import call
from tests.strategies import seeded

RUNTIME = "<script runtime></script>"


def page_of(source, *, block_outside=True):
    return rewrite_page(source, block_outside=block_outside).fill("/app", RUNTIME).decode()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<script SRC=/a.js integrity=x></script>", '<script src="/app/a.js"></script>'),
        ("<img src='./a.png' alt='a \"b\"'/>", '<img src="/app/a.png" alt="a &quot;b&quot;" />'),
        ('<img srcset="/a.png 1x, /b.png 2x">', '<img srcset="/app/a.png 1x, /app/b.png 2x">'),
        (
            '<img src="//cdn.test/a?x&amp;y">',
            '<img src="/app/_hub/outside/https/cdn.test/a?x&amp;y">',
        ),
        ("<style>a{background:url('/a')}</style>", "<style>a{background:url('/app/a')}</style>"),
        ('<script type="module">go()</script>', f'<script type="module">{PRELUDE}go()</script>'),
        ('<link rel="preconnect" href="https://cdn.test">', ""),
        ('<meta name="referrer" content="no-referrer">', ""),
        ('<a href="https://example.org/">', None),
        ("<link rel=icon href=\"data:image/svg+xml,<svg href='/a'></svg>\">", None),
        ("<script>const a = '<img src=\"/a\">'</script><!-- <img src=/a> -->", None),
    ],
)
def test_a_page_is_rewritten_after_its_runtime(source, expected):
    start = "<!doctype html>\r\n<html><head>"
    assert page_of(start + source) == start + RUNTIME + (source if expected is None else expected)


def test_outside_urls_stay_when_they_are_allowed():
    source = '<link rel="preconnect" href="https://cdn.test"><img src="https://cdn.test/a">'
    assert page_of(source, block_outside=False) == RUNTIME + source


PIECES = ["<", ">", "</", "<!--", "-->", "<![", "<?", "<script", "</script>", "<style>", "</style>"]
PIECES += ["<img", "<a", " src=", " href=", " style=", '"', "'", "/", "//[", "x", "&#", "&amp;"]
PIECES += ["url(", ")", "\n", "\r", "\x01", "\x02", " type=module", "é", "[", ":", "<head>"]


@settings(seeded, max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_gets_one_runtime_and_changes_only_for_a_reason(source):
    page = page_of(source)
    assert page.count(RUNTIME) == 1
    if not any(word in source for word in ("src=", "href=", "url(", "module", "\x01", "\x02")):
        assert page.replace(RUNTIME, "") == source


def test_css_urls_become_relative_so_that_they_suit_any_prefix():
    source = (
        b"""@import"https://fonts.test/css?a;b";"""
        b"""a{b:url(/x),url( "/y" ),url(z),url("data:url(/n)")}"""
    )
    assert rewrite_css(source, 1, block_outside=True) == (
        b"""@import".././_hub/outside/https/fonts.test/css?a;b";"""
        b"""a{b:url(.././x),url( ".././y" ),url(z),url("data:url(/n)")}"""
    )


def test_a_script_stays_strict_and_keeps_its_lines():
    rewritten = rewrite_script(b"\xef\xbb\xbf'use strict';\nrun()")
    assert rewritten == b'"use strict";' + PRELUDE.encode() + b"'use strict';\nrun()"


@pytest.mark.parametrize(
    ("accepted", "decode"),
    [("gzip, br", brotli.decompress), ("gzip, br;q=0", gzip.decompress), ("identity", bytes)],
)
def test_a_script_is_the_same_under_every_prefix(hub, admin, accepted, decode):
    episode = admin.post("/_hub/episodes").json()
    headers = {"Accept-Encoding": accepted}
    urls = [f"{base}/notes/assets/app.js" for base in (hub.url, episode["page_url"])]
    one, other = (call(url, headers=headers) for url in urls)
    assert decode(one.body).startswith(PRELUDE.encode())
    assert one.body == other.body
    assert call(urls[1], headers=headers | {"If-None-Match": one.headers["ETag"]}).status == 304
