"""The settings of a run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from hub.settings import clock_start
from hub.tasks.scripts.isolation import IsolationMode
from hub.tasks.scripts.process import Limits

Time = Literal["stepped", "real"]


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How tasks are run. docs/tasks.md describes the flag of each."""

    #: A running hub. Without one, a private hub is started with `hub_flags`.
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    hub_flags: tuple[str, ...] = ()
    state_dir: Path | None = None

    isolation: IsolationMode = "auto"
    limits: Limits = field(default_factory=Limits)
    judge: Path | None = None
    pass_env: tuple[str, ...] = ()

    timezone: str = "UTC"
    clock: str | None = None
    seed: int | None = None
    #: In stepped time a page's clock stands still, but for `tick` seconds with each action.
    time: Time = "real"
    tick: float = 1.0
    #: When a rollout that is stepped from outside ends, unless its task has a limit of its own.
    max_steps: int | None = None

    #: Whether an agent that repairs code also sees the running app.
    condition: Literal["cua", "code-only"] = "cua"

    viewport: tuple[int, int] = (1280, 720)
    headless: bool = True
    image: Literal["png", "jpeg"] = "png"
    accessibility: bool = False
    #: Whether traces keep pictures.
    screenshots: bool = True
    keep_traces: str | float = "all"
    #: Seconds for a page to load or to save. Only a broken page takes that long.
    page_timeout: float = 60
    agent_timeout: float = 1800

    def __post_init__(self) -> None:
        clock_start(self.clock, self.timezone)
