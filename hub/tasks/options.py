"""The settings of a run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from hub.errors import BadInput
from hub.sandbox import Isolation
from hub.sandbox.program import Limits
from hub.settings import clock_start

Time = Literal["stepped", "real"]
Condition = Literal["cua", "code-only"]

_LONGEST_SIDE = 8192


def read_viewport(value: Any) -> tuple[int, int]:
    """From a pair, a text like 1280x720, or a `width` and a `height`."""
    sides = [value.get("width"), value.get("height")] if isinstance(value, dict) else value
    text = (
        sides
        if isinstance(sides, str) or not isinstance(sides, Sequence)
        else "x".join(str(side).removesuffix(".0") for side in sides)
    )
    match = re.fullmatch(r"\s*([0-9]{1,4})\s*[xX\xd7]\s*([0-9]{1,4})\s*", str(text))
    if not match or not all(0 < int(side) <= _LONGEST_SIDE for side in match.groups()):
        raise BadInput(
            f"the viewport is {value!r}: write it like 1280x720, with sides up to {_LONGEST_SIDE}"
        )
    return int(match[1]), int(match[2])


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How tasks are run. docs/tasks.md describes the flag of each."""

    #: A running hub. Without one, a private hub is started with `hub_flags`.
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    hub_flags: tuple[str, ...] = ()
    state_dir: Path | None = None
    catalog: tuple[Path, ...] = ()

    #: The paths that the tasks were found at, which a trace needs to be replayed.
    sources: tuple[str, ...] = ()

    isolation: Isolation = "auto"
    limits: Limits = field(default_factory=Limits)
    judge: Path | None = None
    pass_env: tuple[str, ...] = ()

    timezone: str = "UTC"
    clock: str | None = None
    seed: int | None = None
    #: In stepped time a page's clock stands still, but for `tick` seconds with each action.
    time: Time = "stepped"
    tick: float = 1.0
    #: When a rollout that is stepped from outside ends, unless its task has a limit of its own.
    max_steps: int | None = None

    #: Whether an agent that repairs code also sees the running app.
    condition: Condition = "cua"

    viewport: tuple[int, int] = (1280, 720)
    #: Whether the user chose it, so that it comes before a format's default.
    viewport_is_given: bool = False
    headless: bool = True
    #: How many Chromiums the rollouts are spread over. With None, as many as suit the machine.
    browsers: int | None = None
    #: Whether a rollout may get the renderer that an earlier one has left.
    warm: bool = True
    image: Literal["png", "jpeg"] = "png"
    accessibility: bool = False
    #: Whether an observation lists the visible controls.
    controls: bool = False
    #: Whether traces keep pictures.
    screenshots: bool = True
    #: all, failures, none, or a share from 0 to 1.
    keep_traces: str | float = "all"
    #: Seconds for a page to load or to save. Only a broken page takes that long.
    page_timeout: float = 60
    agent_timeout: float = 1800

    def __post_init__(self) -> None:
        clock_start(self.clock, self.timezone)
        choices = {
            "time": get_args(Time),
            "image": ("png", "jpeg"),
            "condition": get_args(Condition),
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise BadInput(f"{name} is {getattr(self, name)!r}: use {' or '.join(allowed)}")
        if not 0.001 <= self.tick <= 600:
            raise BadInput(f"the tick is {self.tick!r}: give from 0.001 to 600 seconds")
        for name in ("max_steps", "browsers"):
            if (count := getattr(self, name)) is not None and count < 1:
                raise BadInput(f"{name} is {count}: it must be 1 or more")
        kept = self.keep_traces
        if not (kept in ("all", "failures", "none") if isinstance(kept, str) else 0 <= kept <= 1):
            raise BadInput(
                f"keep_traces is {kept!r}: use all, failures, none, or a share such as 0.1"
            )
