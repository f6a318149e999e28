"""The controls on the screen, with the role, name and box of each.

[control.name for control in await visible_controls(desktop)]  # ["Inbox", "New mail", …]
"""

from contextlib import suppress

import msgspec

from hub.browser.desktop import Desktop
from hub.browser.devtools import CommandError, Message
from hub.browser.tab import Blocked, PageError
from hub.browser.window import page_script


class Control(msgspec.Struct, frozen=True):
    #: An ARIA role. It is `generic` for an element that takes clicks and declares none.
    role: str
    name: str
    #: Left, top, right and bottom, in the screenshot's pixels.
    box: tuple[int, int, int, int]


class Hit(Control, frozen=True):
    #: How many others of its kind on the screen had the same name, as each row's "Delete" has.
    namesakes: int = 0


async def visible_controls(desktop: Desktop) -> list[Control]:
    """Those that a click can reach. While a dialog or a picker is open, they are its own."""
    return msgspec.convert(await _ask(desktop, "visible()"), list[Control])


async def control_at(desktop: Desktop, x: int, y: int) -> Hit | None:
    """The one that a click at this point of the screenshot would go to."""
    zoom, top = _zoom(desktop), desktop.devices.top
    found = await _ask(desktop, f"at({x / zoom}, {(y - top) / zoom})")
    return msgspec.convert(found[0], Hit) if found else None


def _zoom(desktop: Desktop) -> float:
    return 1 if desktop.pane.shown or not desktop.window.tabs else desktop.window.tab.zoom


async def _ask(desktop: Desktop, call: str) -> list[Message]:
    found: list[Message] = []
    # A page may be between two documents, or have replaced what the script needs.
    with suppress(Blocked, CommandError, PageError):
        if desktop.window.tabs:
            tab = desktop.pane.tab if desktop.pane.shown else desktop.window.tab
            found = await tab.evaluate(f"{page_script('targets.js')}cuaDesk.targets.{call}")
    for each in found:
        left, top, right, bottom = (round(side * _zoom(desktop)) for side in each["box"])
        each["box"] = left, top + desktop.devices.top, right, bottom + desktop.devices.top
    return found
