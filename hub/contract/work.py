"""Doing some work in a tab, and watching where it goes."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from hub.browser.playwright.remote import Reading, RemoteApp, State
from hub.browser.playwright.tabs import Tab
from hub.contract.explorer import Probe, TabHands, explore
from hub.contract.marks import MarkedState

MAX_STEPS = 60
#: Seconds to wait for a change that the browser has and the server lacks.
_LATE = 2.0
#: This many such changes, and none that arrived, show that the page does not save here.
_ENOUGH_UNSAVED = 3


@dataclass(frozen=True)
class Work:
    """An input that changed the app's state, and `/go` before, straight after and at rest."""

    step: Probe
    before: Reading
    at_once: Reading
    after: Reading
    #: What the server got; empty when the change stayed in the browser.
    changes: State
    #: The browser's copies of the state that the input changed, by storage key.
    copies: dict[str, State]


@dataclass(frozen=True)
class Bystander:
    """A session that work in another must leave alone."""

    sid: str
    state: State
    #: The paths that its own tab changed earlier.
    own_work: Collection[str]

    async def changes(self, target: RemoteApp) -> list[str]:
        # What its own work made may develop by itself, as a new server goes on to start.
        own = tuple(f"{path}." for path in self.own_work)
        changed = target.changes(self.state, (await target.go(self.sid)).current)
        return [path for path in changed if not path.startswith(own)]


async def do_work(
    target: RemoteApp,
    tab: Tab,
    sid: str,
    seed: MarkedState,
    *,
    home: str | None = None,
    trail: Sequence[str] = (),
    bystander: Bystander | None = None,
) -> Work | None:
    """Use the app until its state changes, in this sid or another. None if it never does."""
    before = await target.go(sid)
    stored = await tab.stored()
    unsaved: list[Work] = []
    hands = TabHands(tab, home or target.page(sid))
    async with aclosing(explore(hands, MAX_STEPS, trail=trail)) as steps:
        async for step in steps:
            at_once = await target.go(sid)
            await tab.settle()
            after = await target.go(sid)
            was_stored, stored = stored, await tab.stored()
            # A page that says it is quiet may be wrong, so its storage is a second witness.
            copies = {
                key: copy
                for key, copy in stored.items()
                if key in was_stored and copy != was_stored[key] and seed.is_like(copy)
                if target.changes(was_stored[key], copy)
            }
            if copies:
                after = await _wait_for_change(target, sid, before, after)
            changes = target.changes(before.current, after.current)
            work = Work(step, before, at_once, after, changes, copies)
            if changes or (bystander and await bystander.changes(target)):
                return work
            if copies:
                unsaved.append(work)
            if len(unsaved) == _ENOUGH_UNSAVED:
                break
    return unsaved[-1] if unsaved else None


async def _wait_for_change(target: RemoteApp, sid: str, before: Reading, last: Reading) -> Reading:
    for _ in range(4):
        if target.changes(before.current, last.current):
            break
        await asyncio.sleep(_LATE / 4)
        last = await target.go(sid)
    return last
