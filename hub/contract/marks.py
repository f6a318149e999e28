"""Seeds made from an app's own data, with a mark that can be looked for on the page."""

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hub.browser.playwright.remote import State

# Text under such keys is shown as it is. Under others it may be an id, or a name in the code.
_TEXT_KEY = re.compile(
    r"(name|title|subject|label|text|content|body|summary|description|caption|headline|message"
    r"|address|street|value|raw)$",
    re.IGNORECASE,
)
_CODE_KEY = re.compile(r"icon|class|colou?r|font|type|status|state", re.IGNORECASE)
_NOT_PROSE = re.compile(r"^[\W\d_]*$|^(https?:|data:|[/<{\[=#])|^\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class MarkedState:
    state: State
    mark: str

    def is_in(self, value: Any) -> bool:
        """Whether the mark is in a page's text or anywhere in a state."""
        return any(self.mark in text.lower() for _, text in _strings(value))

    def is_like(self, value: State) -> bool:
        """Whether the value is a copy of the app's state, even one that has lost the seed."""
        return 2 * len(value.keys() & self.state.keys()) > len(self.state) or self.is_in(value)

    def partial(self) -> "MarkedState":
        """Only the top-level key with the most marks, as most tasks seed only what they need."""
        key = max(self.state, key=lambda key: repr(self.state[key]).count(self.mark))
        return MarkedState({key: self.state[key]}, self.mark)


def texts_of(state: State) -> set[str]:
    """The state's free text: what can change without breaking a reference."""
    keys = set(_keys(state))
    return {
        text
        for key, text in _strings(state)
        if _TEXT_KEY.search(key) and not _CODE_KEY.search(key)
        if len(text) > 1 and text not in keys and not _NOT_PROSE.search(text)
    }


def shown_in(page_text: str, texts: set[str]) -> set[str]:
    """Those of the texts that start a word on the page; a page may cut a long one short."""
    page = " ".join(page_text.lower().split())
    starts = {text: " ".join(text.lower().split())[:30] for text in texts}
    return {
        text
        for text, start in starts.items()
        if start in page and (len(start) > 3 or not start.isascii())
    }


def marked(state: State, texts: set[str]) -> MarkedState:
    """The state with a new mark before each of the texts, wherever it stands as free text."""
    mark = f"zq{secrets.token_hex(2)}"

    def visit(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: visit(name, item) for name, item in value.items()}
        if isinstance(value, list):
            return [visit(key, item) for item in value]
        if isinstance(value, str) and value in texts and _TEXT_KEY.search(key):
            return f"{mark}{value}"
        return value

    return MarkedState(visit("", state), mark)


def _strings(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _strings(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, key)


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)
