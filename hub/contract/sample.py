"""Learning from an unseeded page what the app's state looks like."""

from contextlib import aclosing, suppress
from dataclasses import dataclass

from hub.browser.playwright.remote import BadReply, RemoteApp, State
from hub.browser.playwright.tabs import Tab
from hub.contract.explorer import TabHands, explore
from hub.contract.marks import MarkedState, marked, shown_in, texts_of
from hub.errors import Unauthorized

_MAX_STEPS = 25


@dataclass(frozen=True)
class Sample:
    """A state that the app made itself, and the texts in it to mark."""

    state: State
    texts: set[str]

    def seed(self) -> MarkedState:
        return marked(self.state, self.texts)


async def take_sample(target: RemoteApp, tab: Tab, sid: str) -> Sample:
    """Also gives a hub the default that it lacks."""
    saved = await _saved(target, sid)
    if saved and target.hub and not target.has_default:
        # Without the token the hub is checked as it stands, with no default.
        with suppress(Unauthorized):
            await target.put_default(saved)
    state = saved or await _largest_stored(tab)
    if not texts_of(state):
        # An editor starts with an empty document, so something has to be written in it.
        async with aclosing(explore(TabHands(tab, target.page(sid)), _MAX_STEPS)) as steps:
            async for _ in steps:
                await tab.settle()
                if texts_of(state := await _saved(target, sid) or await _largest_stored(tab)):
                    break
    texts = texts_of(state)
    return Sample(state, shown_in(await tab.text(), texts) or texts)


async def _saved(target: RemoteApp, sid: str) -> State:
    try:
        return (await target.go(sid)).current
    except BadReply:
        return {}


async def _largest_stored(tab: Tab) -> State:
    return max((await tab.stored()).values(), key=lambda state: len(repr(state)), default={})
