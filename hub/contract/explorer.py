"""Using an app that we know nothing about, with real mouse and keyboard input.

controls.js ranks a page's controls. `check` gives the explorer a Playwright tab to use them in, and
the miner a rollout.
"""

from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import urlsplit

from hub.browser.playwright.tabs import TYPED_TEXT, Tab

#: The control that controls.js has chosen.
Choice = dict[str, Any]


@dataclass(frozen=True)
class Probe:
    """One input, and the keys of the controls that led to it from the first page."""

    description: str
    trail: tuple[str, ...]


class Hands(Protocol):
    @property
    def place(self) -> object:
        """The page that is shown. It is false outside the app."""

    async def next(self, asked: dict[str, Any]) -> Choice | None: ...

    async def use(self, choice: Choice) -> None: ...

    async def escape(self) -> None: ...

    async def restart(self) -> None:
        """Open the first page."""


async def explore(
    hands: Hands,
    limit: int,
    *,
    trail: Sequence[str] = (),
    browsing: bool = False,
    tried: Counter[str] | None = None,
) -> AsyncGenerator[Probe, None]:
    """Yield straight after each input; the caller lets the page settle before the next.

    The controls of `trail` are taken first, to repeat what worked in another tab. `tried` counts
    the uses of controls, for a caller that steers.
    """
    tried = Counter() if tried is None else tried
    wanted = list(trail)
    taken: list[str] = []
    place = None
    typed = escaped = restarted = False
    for _ in range(limit):
        control = None
        if here := hands.place:
            asked = {"tried": tried, "typed": typed, "moved": here != place, "browsing": browsing}
            control = await hands.next({**asked, "wanted": wanted[0] if wanted else None})
        place = here
        del wanted[:1]
        if control is None and restarted:
            return
        if control is None or (escaped and control["score"] < 0):
            await hands.restart()
            taken, place, typed, escaped, restarted = [], None, False, False, True
            continue
        tried.update((control["key"], control["shape"]))
        # Once the first page is used up, what is new lies behind a control that has been tried.
        escaped, restarted = control["score"] < 0 and not restarted, False
        if escaped:
            await hands.escape()
            yield Probe("pressing Escape", tuple(taken))
            continue

        taken.append(control["key"])
        typed = control["kind"] != "click"
        await hands.use(control)
        verb = {"click": "a click on", "choose": "a choice in"}.get(control["kind"], "typing in")
        yield Probe(f"{verb} {control['name'][:40]!r}", tuple(taken))


@dataclass(frozen=True)
class TabHands:
    tab: Tab
    home: str

    @property
    def place(self) -> tuple[str, str] | None:
        parts = urlsplit(self.tab.page.url)
        return (parts.path, parts.fragment) if parts.netloc == urlsplit(self.home).netloc else None

    async def next(self, asked: dict[str, Any]) -> Choice | None:
        choice: Choice | None = await self.tab.ask("next", asked)
        return choice

    async def use(self, choice: Choice) -> None:
        tab, keyboard = self.tab, self.tab.page.keyboard
        await tab.send(tab.page.mouse.click(choice["x"], choice["y"]))
        if choice["kind"] == "click":
            return
        if choice["kind"] == "choose":
            await tab.send(keyboard.press("ArrowDown"))
        elif choice["keys"]:
            await tab.send(keyboard.type(choice["keys"]))
        else:
            await tab.send(keyboard.insert_text(TYPED_TEXT))
        await tab.send(keyboard.press("Enter"))

    async def escape(self) -> None:
        await self.tab.send(self.tab.page.keyboard.press("Escape"))

    async def restart(self) -> None:
        await self.tab.load(self.home)
