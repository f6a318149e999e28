"""Judging what `/go` answered."""

from collections.abc import Iterable

from hub.browser.playwright.remote import Reading, RemoteApp, State
from hub.contract.marks import MarkedState
from hub.contract.results import CheckResult, failed, passed, skipped
from hub.contract.work import MAX_STEPS, Work
from hub.state.comparing import same

NO_WORK = skipped(f"none of {MAX_STEPS} inputs changed the app's state")


def some(names: Iterable[str]) -> str:
    """The first few names, and how many more there are."""
    listed = [name[:100] for name in names]
    return ", ".join(listed[:3]) + (f" and {len(listed) - 3} more" if len(listed) > 3 else "")


def seed_lost(seed: MarkedState, reading: Reading) -> str | None:
    if "seed_destroyed" in reading.flags:
        return "the page tried to save other data over the seed, and the hub refused it"
    if not seed.is_in(reading.current):
        return "the seed is gone from current_state"
    return None


def judge_idle(seed: MarkedState, reading: Reading) -> CheckResult:
    """A page was loaded and nobody touched it."""
    if problem := seed_lost(seed, reading):
        return failed(problem)
    if reading.diff:
        return failed(f"with no input, the diff has {some(reading.diff)}")
    return passed(f"seeded with only {some(seed.state)}")


def judge_input(target: RemoteApp, work: Work | None) -> CheckResult:
    if work is None:
        return NO_WORK
    action = work.step.description
    if not work.changes:
        return failed(f"{action} changed {some(work.copies)} in the browser, but never /go")
    early = target.changes(work.before.current, work.at_once.current)
    if missed := [path for path in work.changes if path not in early]:
        flagged = f", and was flagged {some(work.at_once.flags)}" if work.at_once.flags else ""
        return failed(f"/go straight after {action} missed {some(missed)}{flagged}")
    if flags := work.at_once.flags:
        return failed(f"after {action}, the hub flagged the session: {some(flags)}")
    if not work.at_once.diff or not target.changes(work.at_once.initial, work.at_once.current):
        return failed(f"{action} changed {some(work.changes)}, but the diff is empty")
    return passed(f"{action} changed {some(work.changes)}")


def judge_reset(
    target: RemoteApp, seed: MarkedState, work: Work, reading: Reading, stored: dict[str, State]
) -> CheckResult:
    """`reading` and `stored` are from after the reset and the reload."""
    action = work.step.description
    now = target.changes(work.before.current, reading.current)
    if back := [path for path, change in work.changes.items() if same(now.get(path), change)]:
        return failed(f"after reset and a reload, {action} is back in /go: {some(back)}")
    if kept := [key for key, copy in work.copies.items() if same(stored.get(key), copy)]:
        return failed(f"after reset and a reload, the browser still has {action} in {some(kept)}")
    if problem := seed_lost(seed, reading):
        return failed(f"after reset and a reload, {problem}")
    return passed(f"{action} stayed undone")
