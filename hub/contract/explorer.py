"""Using an app that we know nothing about, with real mouse and keyboard input."""

from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from hub.browser.playwright.tabs import TYPED_TEXT, Tab


@dataclass(frozen=True)
class Probe:
    """One input, and the keys of the controls that led to it from the first page."""

    description: str
    trail: tuple[str, ...]


async def explore(
    tab: Tab, home: str, limit: int, *, trail: Sequence[str] = (), browsing: bool = False
) -> AsyncGenerator[Probe, None]:
    """Yield straight after each input; the caller lets the page settle before the next.

    The controls of `trail` are taken first, to repeat what worked in another tab.
    """
    tried: Counter[str] = Counter()
    wanted = list(trail)
    taken: list[str] = []
    place = None
    typed = escaped = restarted = False
    for _ in range(limit):
        here = _place(tab.page.url)
        control = None
        if here[0] == urlsplit(home).netloc:
            asked = {"tried": tried, "typed": typed, "moved": here != place, "browsing": browsing}
            control = await tab.ask("next", {**asked, "wanted": wanted[0] if wanted else None})
        place = here
        del wanted[:1]
        if control is None and restarted:
            return
        if control is None or (escaped and control["score"] < 0):
            await tab.load(home)
            taken, place, typed, escaped, restarted = [], None, False, False, True
            continue
        tried.update((control["key"], control["shape"]))
        # Once the first page is used up, what is new lies behind a control that has been tried.
        escaped, restarted = control["score"] < 0 and not restarted, False
        if escaped:
            await tab.send(tab.page.keyboard.press("Escape"))
            yield Probe("pressing Escape", tuple(taken))
            continue

        taken.append(control["key"])
        name = repr(control["name"][:40])
        typed = control["kind"] != "click"
        await tab.send(tab.page.mouse.click(control["x"], control["y"]))
        if control["kind"] == "click":
            yield Probe(f"a click on {name}", tuple(taken))
            continue
        if control["kind"] == "choose":
            await tab.send(tab.page.keyboard.press("ArrowDown"))
        elif control["keys"]:
            await tab.send(tab.page.keyboard.type(control["keys"]))
        else:
            await tab.send(tab.page.keyboard.insert_text(TYPED_TEXT))
        await tab.send(tab.page.keyboard.press("Enter"))
        verb = "a choice" if control["kind"] == "choose" else "typing"
        yield Probe(f"{verb} in {name}", tuple(taken))


def _place(url: str) -> tuple[str, str, str]:
    parts = urlsplit(url)
    return parts.netloc, parts.path, parts.fragment
