"""Making a bundle that was built for `/` work under any prefix."""

import html
import re
from collections.abc import Callable
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urljoin

#: Shadows `window` with the runtime's proxy, on the first line so that line numbers stay.
PRELUDE = "var window = globalThis.__hub?.window ?? globalThis.window;"

# HTML forbids these characters, and they are removed from the page before it is rewritten.
_BASE = "\x01"
_RUNTIME = "\x02"

_CSS_URL = re.compile(
    r"""(url\(\s*|@import\s*(?=["']))("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[^"'\s()]+)""",
    re.IGNORECASE,
)
_OUTSIDE = re.compile(r"(?:(https?):)?//(?=[^/])", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_URL_ATTRIBUTES = ("action", "data", "formaction", "href", "poster", "src", "xlink:href")
_NAVIGATING = ("a", "area", "base", "button", "form")


def rewrite_script(source: bytes) -> bytes:
    source = source.removeprefix(b"\xef\xbb\xbf")
    if source.startswith(b"#!"):
        source = b"//" + source
    # A directive only counts at the very start.
    strict = b'"use strict";' if source.lstrip()[1:11] == b"use strict" else b""
    return strict + PRELUDE.encode() + source


def rewrite_css(source: bytes, depth: int, *, block_outside: bool) -> bytes:
    """`depth` counts the folders above the file. Relative URLs suit every prefix."""
    root = "../" * depth + "."
    text = source.decode("utf-8", "surrogateescape")
    text = _css(text, lambda url: _moved(url, root, block_outside))
    return text.encode("utf-8", "surrogateescape")


class PageTemplate(NamedTuple):
    text: bytes

    def fill(self, base: str, runtime_tag: str) -> bytes:
        """`base` must hold only characters that are safe in an attribute and in CSS."""
        page = self.text.replace(_BASE.encode(), base.encode())
        return page.replace(_RUNTIME.encode(), runtime_tag.encode())


def rewrite_page(source: str, path: str = "/", *, block_outside: bool) -> PageTemplate:
    """`path` is where the page is in its bundle."""
    source = source.replace(_BASE, "").replace(_RUNTIME, "")
    return PageTemplate(_PageRewriter(source, path, block_outside).result().encode())


def _css(text: str, move: Callable[[str], str]) -> str:
    def replace(match: re.Match[str]) -> str:
        quote = match[2][0] if match[2][0] in "\"'" else ""
        return match[1] + quote + move(match[2].strip(quote)) + quote

    return _CSS_URL.sub(replace, text)


def _moved(url: str, root: str, block_outside: bool) -> str:
    if outside := _OUTSIDE.match(url):
        scheme = (outside[1] or "https").lower()
        return f"{root}/_hub/outside/{scheme}/{url[outside.end() :]}" if block_outside else url
    return root + url if url.startswith("/") else url


class _PageRewriter(HTMLParser):
    """Edits tags in place, so that everything else reaches the browser as it was."""

    def __init__(self, source: str, path: str, block_outside: bool) -> None:
        super().__init__(convert_charrefs=False)
        self._source = source
        self._path = path
        self._block_outside = block_outside
        self._lines = [0, *(match.end() for match in re.finditer("\n", source))]
        self._edits: list[tuple[int, int, str]] = []
        self._runtime_at: int | None = None
        self._in_style = False

    def result(self) -> str:
        try:
            self.feed(self._source)
            self.close()
        except AssertionError:
            pass  # The parser gives up on a malformed `<![`; the rest is served unchanged.
        at = len(self._source) if self._runtime_at is None else self._runtime_at
        parts, done = [], 0
        for start, end, text in sorted([(at, at, _RUNTIME), *self._edits], key=lambda e: e[:2]):
            parts += [self._source[done:start], text]
            done = end
        return "".join([*parts, self._source[done:]])

    def _position(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, written = self._position(), self.get_starttag_text() or ""
        end = start + len(written)
        if self._runtime_at is None and tag not in ("html", "head"):
            self._runtime_at = start
        self._in_style = tag == "style"
        values = {name: (value or "").lower() for name, value in reversed(attrs)}
        if self._is_unwanted(tag, values):
            self._edits.append((start, end, ""))
            return
        # Rewritten files no longer match their hashes.
        kept = [(n, v and self._attribute(tag, n, v)) for n, v in attrs if n != "integrity"]
        if kept != attrs:
            pairs = (f" {n}" if v is None else f' {n}="{html.escape(v)}"' for n, v in kept)
            closing = " />" if written.endswith("/>") else ">"
            self._edits.append((start, end, f"<{tag}{''.join(pairs)}{closing}"))
        if tag == "script" and values.get("type") == "module" and "src" not in values:
            self._edits.append((end, end, PRELUDE))

    def handle_endtag(self, tag: str) -> None:
        self._in_style = False

    def handle_data(self, data: str) -> None:
        start = self._position()
        if self._in_style and self._source.startswith(data, start):
            self._edits.append((start, start + len(data), _css(data, self._resource)))

    def _is_unwanted(self, tag: str, values: dict[str, str]) -> bool:
        if tag == "link":
            return self._block_outside and values.get("rel") in ("preconnect", "dns-prefetch")
        # Requests that escape the prefix are sent back by their Referer.
        return tag == "meta" and values.get("name") == "referrer"

    def _attribute(self, tag: str, name: str, value: str) -> str:
        if name == "style":
            return _css(value, self._resource)
        if name == "srcset":
            return re.sub(r"(?<![^\s,])(?:https?:)?/\S+", lambda m: self._resource(m[0]), value)
        if name not in _URL_ATTRIBUTES:
            return value
        if tag in _NAVIGATING:
            return _moved(value, _BASE, block_outside=False)
        return self._resource(value.strip())

    def _resource(self, url: str) -> str:
        # The page is also served for deep links, where a relative URL would miss.
        if url and not url.startswith(("/", "#")) and not _SCHEME.match(url):
            url = urljoin(self._path, f"./{url}")
        return _moved(url, _BASE, self._block_outside)
