"""The contract, as a few visits to an app, each in a fresh browser profile."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error

from hub.browser.playwright.remote import RemoteApp, State, new_sid
from hub.browser.playwright.tabs import Profile, Tab, Traffic, first_line, fresh_profile
from hub.contract.explorer import TabHands, explore
from hub.contract.marks import MarkedState, shown_in
from hub.contract.results import CHECKS, CheckResult, failed, passed, skipped
from hub.contract.sample import Sample, take_sample
from hub.contract.verdicts import NO_WORK, judge_idle, judge_input, judge_reset, seed_lost, some
from hub.contract.work import Bystander, Work, do_work
from hub.errors import HubError

_MAX_PAGES = 12
#: Some of Playwright's calls have no time limit, and one app must not hold up a whole run.
_VISIT_SECONDS = 600
_PICTURED = ("renders", "seed_shown", "input_saved")


class AppCheck:
    """Runs every check on one app."""

    def __init__(self, browser: Browser, target: RemoteApp, *, screenshots: bool = False) -> None:
        self._browser = browser
        self._target = target
        self._screenshots = screenshots
        self._traffic = Traffic(urlsplit(target.url).netloc)
        self._outcomes: dict[str, CheckResult] = {}
        self._sids: list[str] = []
        self._sample = Sample({}, set())
        self._shows_mark_at_once = False
        #: The controls that lead to a change of state.
        self._way_to_work: tuple[str, ...] = ()

    async def run(self) -> dict[str, CheckResult]:
        await self._visit(self._unseeded, "renders")
        renders = self._outcomes["renders"].result == "pass"
        if self._sample.texts:
            await self._visit(self._partly_seeded, "clean_load", "clean_reload")
            await self._visit(self._seeded, "seed_shown", "input_saved", "reset_holds", "new_tab")
            await self._visit(self._two_sids, "sids_apart")
        if outside := self._traffic.outside:
            self._outcomes["stays_inside"] = failed(f"the page asked for {some(outside)}")
        elif renders:
            self._outcomes["stays_inside"] = passed("every request went to the app's own origin")
        if self._target.hub:
            for sid in self._sids:
                with suppress(HubError):
                    await self._target.post(sid, "delete")
        rest = "the app saves no text to make a seed from" if renders else "the app does not render"
        return {check: self._outcomes.get(check, skipped(rest)) for check in CHECKS}

    async def _visit(self, visit: Callable[[Profile], Awaitable[None]], *checks: str) -> None:
        """An error fails the check that was under way; those after it were not exercised."""
        async with fresh_profile(self._browser, self._target, self._traffic) as profile:
            try:
                async with asyncio.timeout(_VISIT_SECONDS):
                    await visit(profile)
            except (Error, HubError, TimeoutError) as error:
                cause = first_line(error) or f"not finished after {_VISIT_SECONDS} s"
                first, *rest = [c for c in checks if c not in self._outcomes] or checks[-1:]
                tab = profile.tabs[-1] if profile.tabs else None
                await self._record(first, failed(cause), tab)
                self._outcomes |= dict.fromkeys(rest, skipped(f"{first} could not be finished"))

    async def _record(self, check: str, outcome: CheckResult, tab: Tab | None) -> None:
        if tab and self._screenshots and (outcome.result != "pass" or check in _PICTURED):
            outcome = replace(outcome, screenshot=await tab.screenshot())
        self._outcomes[check] = outcome

    async def _session(self, seed: MarkedState | None) -> str:
        self._sids.append(sid := new_sid())
        if seed is not None:
            await self._target.post(sid, "set", state=seed.state)
        return sid

    async def _unseeded(self, profile: Profile) -> None:
        """Sees the app render, and learns its data and which texts of it a page shows."""
        target, sid = self._target, await self._session(None)
        tab = await profile.open(target.page(sid))
        if problem := await tab.breakage():
            return await self._record("renders", failed(problem), tab)
        await self._record("renders", passed(await tab.page.title()), tab)
        self._sample = await take_sample(target, tab, sid)

    async def _partly_seeded(self, profile: Profile) -> None:
        seed = self._sample.seed().partial()
        sid = await self._session(seed)
        tab = await profile.open(self._target.page(sid))
        for check in ("clean_load", "clean_reload"):
            if check == "clean_reload":
                await tab.load()
            if problem := await tab.breakage():
                outcome = failed(f"seeded with only {some(seed.state)}, {problem}")
            else:
                outcome = judge_idle(seed, await self._target.go(sid))
            await self._record(check, outcome, tab)

    async def _seeded(self, profile: Profile) -> None:
        target, seed = self._target, self._sample.seed()
        sid = await self._session(seed)
        tab = await profile.open(target.page(sid))
        first_page = tab.page.url
        if problem := await tab.breakage() or seed_lost(seed, await target.go(sid)):
            await self._record("seed_shown", failed(problem), tab)
        elif seed.is_in(await tab.text()):
            self._shows_mark_at_once = True
            await self._record("seed_shown", passed("on the first page"), tab)
        else:
            # Apart, since looking around may change the state that `reset` returns to.
            await self._visit(self._browsing, "seed_shown")

        work = await do_work(target, tab, sid, seed)
        await self._record("input_saved", judge_input(target, work), tab)
        if work is None:
            self._outcomes["reset_holds"] = NO_WORK
            await tab.load(target.page(sid))
        else:
            await target.post(sid, "reset")
            # Loading a deeper page may be work in itself, such as opening an unread message.
            await tab.load(None if tab.page.url == first_page else target.page(sid))
            outcome = judge_reset(target, seed, work, await target.go(sid), await tab.stored())
            await self._record("reset_holds", outcome, tab)

        if work is None or not work.changes:
            self._outcomes["new_tab"] = skipped("no input reached /go from the first tab")
            return
        self._way_to_work = work.step.trail
        if not seed.is_in((await target.go(sid)).current):
            # Losing the seed is another check's failure, and this one needs it.
            await target.post(sid, "set", state=seed.state)
        new_tab = await profile.open(f"{target.url}/")
        await self._record("new_tab", await self._new_tab(new_tab, sid, seed), new_tab)

    async def _browsing(self, profile: Profile) -> None:
        seed = self._sample.seed()
        home = self._target.page(await self._session(seed))
        tab = await profile.open(home)
        await self._record("seed_shown", await self._find_seed(tab, home, seed), tab)

    async def _find_seed(self, tab: Tab, home: str, seed: MarkedState) -> CheckResult:
        unmarked = shown_in(await tab.text(), self._sample.texts)
        async with aclosing(explore(TabHands(tab, home), _MAX_PAGES, browsing=True)) as steps:
            async for step in steps:
                await tab.settle()
                if seed.is_in(text := await tab.text()):
                    return passed(f"after {step.description}")
                unmarked |= shown_in(text, self._sample.texts)
        if unmarked:
            return failed(f"the page shows its own data, not the seed's: {some(sorted(unmarked))}")
        return skipped(f"no text of the state is on the first {_MAX_PAGES} pages")

    async def _new_tab(self, tab: Tab, sid: str, seed: MarkedState) -> CheckResult:
        if self._shows_mark_at_once and not seed.is_in(await tab.text()):
            return failed("a tab opened with no sid in its URL does not show the session")
        work = await self._repeat_work(tab, sid, seed, home=f"{self._target.url}/")
        if work is None or not work.changes:
            return failed("work in a tab opened with no sid in its URL never reached the session")
        return passed(f"{work.step.description} in the new tab reached the session")

    async def _two_sids(self, profile: Profile) -> None:
        """Opens two sessions side by side, then works in each."""
        target = self._target
        seeds = [self._sample.seed() for _ in range(2)]
        sids = [await self._session(seed) for seed in seeds]
        tabs = [await profile.open(target.page(sid)) for sid in sids]
        changed: list[State] = [{}, {}]
        for own, other in ((0, 1), (1, 0)):
            tab, problem = tabs[own], None
            untouched = (await target.go(sids[other])).current
            bystander = Bystander(sids[other], untouched, changed[other])
            if seeds[other].is_in(await tab.text()):
                problem = "one sid's tab shows the other's seed"
            elif self._way_to_work:
                work = await self._repeat_work(tab, sids[own], seeds[own], bystander=bystander)
                changed[own] = work.changes if work else {}
            if mixed := await bystander.changes(target):
                problem = f"work in one sid changed {some(mixed)} in the other"
            if seeds[other].is_in((await target.go(sids[own])).current):
                problem = "one sid's /go has the other's seed"
            if problem:
                return await self._record("sids_apart", failed(problem), tab)
        outcome = passed("work in each of two open sessions reached only its own")
        if not all(changed):
            outcome = skipped("nothing mixed, but no input reached /go from one of the two tabs")
        await self._record("sids_apart", outcome, tabs[0])

    async def _repeat_work(
        self,
        tab: Tab,
        sid: str,
        seed: MarkedState,
        home: str | None = None,
        bystander: Bystander | None = None,
    ) -> Work | None:
        return await do_work(
            self._target, tab, sid, seed, home=home, trail=self._way_to_work, bystander=bystander
        )
