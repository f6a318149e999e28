"""A rollout's own clipboard, shared by its tabs and panes. page/clipboard.js is their side."""

from typing import Protocol
from weakref import WeakSet

from hub.browser.limits import PASTED_CHARACTERS, Limits


class Pages(Protocol):
    def set_variable(self, name: str, value: object, *, now: bool = False) -> None: ...


class Clipboard:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._users = WeakSet[Pages]()
        #: The variables of the pages' side.
        self._told: dict[str, object] = {"pasteRoom": PASTED_CHARACTERS}
        self._pasted = 0

    def share_with(self, pages: Pages) -> None:
        self._users.add(pages)
        for name, value in self._told.items():
            pages.set_variable(f"cuaDesk.{name}", value)

    def hold(self, content: object) -> None:
        """`content` has text by media type."""
        self._tell("clipboard", content)

    def note_paste(self, length: int) -> None:
        """A page does not make a paste that it has no room for, but tells of it all the same."""
        self._pasted += length
        self._tell("pasteRoom", PASTED_CHARACTERS - self._pasted)
        if self._pasted > PASTED_CHARACTERS:
            self._limits.note_passed(f"it pasted over {PASTED_CHARACTERS:,} characters")

    def _tell(self, name: str, value: object) -> None:
        self._told[name] = value
        for pages in self._users:
            pages.set_variable(f"cuaDesk.{name}", value, now=True)
