"""One version of a session."""

import os
import random
from typing import Literal

import msgspec

from hub.state.flags import Flag

Source = Literal["harness", "page"]

# Ids are no secret, and asking the system for each would cost every write two calls.
_chance = random.Random()
os.register_at_fork(after_in_child=_chance.seed)


class Session(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """States are kept as the JSON text that was sent, so they come back unchanged.

    A session that holds only uploads, or whose page has not saved yet, has no states.
    """

    baseline: bytes | None = None
    current: bytes | None = None

    #: If a harness wrote last, `current` nests no deeper than this. Never stored; 0 if unknown.
    depth: int = 0

    #: Unique to this version, also when only bookkeeping changed and `rev` did not.
    stamp: str = ""
    rev: int = 0
    time: float = 0
    source: Source = "harness"
    action: str = ""

    #: Each harness write starts a new one, and pages that were opened before it are refused.
    epoch: str = ""
    #: A harness `set` began the baseline, so some legacy servers keep it at the next one.
    injected: bool = False
    #: A harness supplied the states, so a page that replaces them on load is at fault.
    seeded: bool = False
    #: No input or visit yet in this epoch: while the states are equal, page saves move both.
    settling: bool = True
    #: The URLs at which a page can load without that being a visit by the agent.
    landings: tuple[str, ...] = ()
    #: The page load that holds exactly `current`, if there is one.
    writer: str = ""
    #: The number of the last save from each recent page load, so that a retry applies once.
    saves: tuple[tuple[str, int], ...] = ()

    #: Page loads so far and the time of the first, for seeded chance and a fixed clock.
    loads: int = 0
    opened: float | None = None

    #: Made by the hardened protocol: only the admin token and its cookie reach it.
    private: bool = False
    flags: tuple[Flag, ...] = ()

    @property
    def is_stored(self) -> bool:
        """False for `Session()`, which stands for a sid that nothing has been written to."""
        return bool(self.stamp)

    @property
    def state(self) -> bytes | None:
        """What a page loads: the current state, or the baseline if a legacy reset removed that."""
        return self.current or self.baseline

    @property
    def size(self) -> int:
        """The bytes that its states take in memory."""
        baseline = 0 if self.baseline is self.current else len(self.baseline or b"")
        return baseline + len(self.current or b"")

    def without(self, flag: Flag) -> tuple[Flag, ...]:
        """Its other flags."""
        return tuple(other for other in self.flags if other != flag)


def new_id() -> str:
    """A stamp, or the name of an epoch."""
    return _chance.randbytes(8).hex()
