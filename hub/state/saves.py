"""What a page's load, input and saves do to a session. Only settling lets it move a baseline."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from hub.settings import Settings
from hub.state import codec
from hub.state.changes import Change, apply_change
from hub.state.flags import Flag
from hub.state.limits import check_growth
from hub.state.report import same_state
from hub.state.session import Session

#: With fewer leaves of its own than this, a seed's fate cannot be judged.
ENOUGH_LEAVES = 5

_PAGES_REMEMBERED = 8
_LANDINGS_KEPT = 8


class Page(msgspec.Struct, frozen=True):
    """One load of a page, and the epoch and revision that it last knew."""

    id: str
    epoch: str
    rev: int


class Save(msgspec.Struct, frozen=True):
    number: int
    #: The page had had input when it made this save.
    touched: bool
    #: None if the page could keep only the save's number for the next load.
    change: Change | None
    #: A later load sends it, in case it never arrived.
    resent: bool = False
    #: No input or load led to it: a timer did.
    unprompted: bool = False


def is_behind(session: Session, page: Page) -> bool:
    """Whether someone else has written since the page last agreed with the hub."""
    return session.rev != page.rev and session.writer != page.id


def last_save(session: Session, page: Page) -> int:
    return dict(session.saves).get(page.id, 0)


def may_be_forgotten(session: Session, page: Page) -> bool:
    """Whether so many other pages have saved since that this one's numbers may be gone."""
    others = min(len(session.saves), session.rev - page.rev)
    return others > _PAGES_REMEMBERED and not last_save(session, page)


def loaded(session: Session, url: str, *, visit: bool, now: float) -> Session:
    """`visit` is false for a reload and for the app's own redirect."""
    landings, settling = session.landings, session.settling
    if settling and url not in landings:
        if visit and landings:
            settling = False
        elif len(landings) < _LANDINGS_KEPT:
            landings = (*landings, url)
    return replace(
        session,
        landings=landings if settling else (),
        settling=settling,
        loads=session.loads + 1,
        opened=session.opened or now,
    )


def flagged(session: Session, flag: Flag) -> Session:
    return session if flag in session.flags else replace(session, flags=(*session.flags, flag))


def saved(
    session: Session,
    page: Page,
    save: Save,
    *,
    default: bytes | None,
    settle: bool,
    max_depth: int = Settings.max_depth,
    max_size: int = Settings.max_body,
) -> tuple[Session, bool]:
    """The session after a save, and whether the save was taken. The revision is not counted."""
    if save.change is None or save.number <= last_save(session, page):
        return session, True
    before = session.state
    behind = is_behind(session, page)
    untouched = session.settling and not save.touched
    settles = untouched and (settle or not session.seeded) and same_state(session.baseline, before)
    # Another tab has settled the session, and what this one did on loading would only repeat it.
    if settles and behind and before:
        after = before
    else:
        start = before or codec.EMPTY
        after = check_growth(start, apply_change(start, save.change, max_depth), max_size)

    baseline, flags = session.baseline, session.flags
    if settles:
        if session.seeded and before and destroys(before, after, default):
            return flagged(session, Flag.SEED_DESTROYED), False
        baseline, flags = after, session.without(Flag.SEED_DESTROYED)
    others = [entry for entry in session.saves if entry[0] != page.id]
    changed = after != before
    return replace(
        session,
        # With nothing to compare with, the work must not pass for the starting point.
        baseline=baseline or default or codec.EMPTY,
        current=after,
        settling=settles,
        flags=flags,
        writer=("" if behind else page.id) if changed else session.writer,
        saves=(*others[-_PAGES_REMEMBERED:], (page.id, save.number)),
    ), True


def destroys(seed: bytes, state: bytes, default: bytes | None) -> bool:
    """Whether under half of the values that only the seed has are still in the state."""
    if seed == state:
        return False
    own = _leaves(seed)
    lost = own - _leaves(state)
    if lost and default:
        own -= _leaves(default)
    return len(own) >= ENOUGH_LEAVES and len(own & lost) * 2 > len(own)


def _leaves(state: bytes) -> set[Any]:
    return set(_walk(codec.loads(state)))


def _walk(value: Any) -> Iterator[Any]:
    """By value, not path, since apps sort and regroup what they load."""
    pending = [value]
    while pending:
        value = pending.pop()
        if type(value) is dict:
            pending += value.values()
        elif type(value) is list:
            pending += value
        elif value and value is not True:
            yield value
