"""Flags say that a state may not be what the agent left, so reading a flagged one raises."""

from collections.abc import Collection, Iterable
from typing import Literal

from hub.errors import HubError

Accepted = Collection[str] | Literal["all"]

# Sealing and resetting are meant to refuse late writes. Any other flag casts doubt.
_HARMLESS = {"sealed_write", "stale_write"}
_MEANINGS = {
    "seed_destroyed": "the app tried to replace the seed as it loaded",
    "lost_write": "a page's save could not be stored",
    "not_quiet": "a page was still saving",
}


class Untrustworthy(HubError):
    """A reward computed from this state may be wrong; `flags` says why."""

    status = 409

    def __init__(self, message: str, flags: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.flags = flags


def check_flags(subject: str, flags: Iterable[str], accepted: Accepted) -> None:
    if accepted == "all":
        return
    ignored = _HARMLESS.union([accepted] if isinstance(accepted, str) else accepted)
    if doubts := tuple(flag for flag in flags if flag not in ignored):
        reasons = ", ".join(f"{flag} ({_MEANINGS.get(flag, 'see its events')})" for flag in doubts)
        raise Untrustworthy(
            f"{subject} is flagged {reasons}: discard the rollout, "
            f"or pass accept_flags={list(doubts)}",
            doubts,
        )
