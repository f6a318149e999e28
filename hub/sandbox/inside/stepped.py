"""A script sees its pages' clock, and in stepped time a random seed, so that it can be replayed."""

from __future__ import annotations

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .events import Judge, wrap

# Every script would pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Clock:
    now = 0.0
    #: Seconds from the machine's time, for a clock that runs.
    shift: float | None = None
    travel: Any = None
    traveller: Any = None


def seed_chance(seed: str) -> None:
    """Covers `random`, `secrets` and `uuid4`. Each program that a script starts has its own."""
    seed += " ".join(os.path.basename(word) for word in sys.orig_argv[1:2])
    random.seed(seed)
    stream = random.Random(f"bytes {seed}")

    def random_bytes(original: Callable[[int], bytes], count: int) -> bytes:
        return original(count) if Judge.active else stream.randbytes(count)

    wrap(os, "urandom", random_bytes)
    wrap(random, "_urandom", random_bytes)


def stop_clock(now: float) -> None:
    """It then moves only as the script sleeps, so that a loop with a deadline still ends."""
    _Clock.now = now
    _travel()
    wrap(time, "sleep", _sleep)


def shift_clock(seconds: float) -> None:
    _Clock.shift = seconds
    _travel()


@contextmanager
def real_clock() -> Iterator[None]:
    """For a judge, whose requests may be signed with the time."""
    travel, _Clock.traveller = _Clock.traveller and _Clock.travel, None
    if travel:
        travel.stop()
    try:
        yield
    finally:
        if travel:
            _travel()


def import_time_machine() -> Any:
    # Where these are installed, time-machine imports them, which takes ten times as long.
    unwanted = [name for name in ("pytest", "dateutil") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    try:
        import time_machine
    finally:
        for name in unwanted:
            del sys.modules[name]
    return time_machine


def _travel() -> None:
    now = _Clock.now if _Clock.shift is None else time.time() + _Clock.shift
    _Clock.travel = import_time_machine().travel(now, tick=_Clock.shift is not None)
    _Clock.traveller = _Clock.travel.start()


def _sleep(original: Callable[[float], None], seconds: float) -> None:
    original(seconds)
    # The standard library sleeps as it polls, for as long as the machine happens to take.
    caller = str(sys._getframe(2).f_globals.get("__name__")).partition(".")[0]
    if _Clock.traveller and caller not in sys.stdlib_module_names:
        _Clock.now += seconds
        _Clock.traveller.move_to(_Clock.now)
