"""The reasons to doubt a session's state. docs/rewards.md says what to do about each."""

from enum import StrEnum


class Flag(StrEnum):
    SEED_DESTROYED = "seed_destroyed"
    LOST_WRITE = "lost_write"
    NOT_QUIET = "not_quiet"
    STALE_WRITE = "stale_write"
    SEALED_WRITE = "sealed_write"
    #: Never stored: a listing shows it for a session that cannot be read.
    DAMAGED = "damaged"
