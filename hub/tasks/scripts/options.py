"""The settings of a run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from hub.settings import clock_start
from hub.tasks.scripts.isolation import IsolationMode
from hub.tasks.scripts.process import Limits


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

    #: Whether an agent that repairs code also sees the running app.
    condition: Literal["cua", "code-only"] = "cua"

    viewport: tuple[int, int] = (1280, 720)
    headless: bool = True
    screenshots: bool = True
    #: Seconds for a page to load or to save. Only a broken page takes that long.
    page_timeout: float = 60
    agent_timeout: float = 1800

    def __post_init__(self) -> None:
        clock_start(self.clock, self.timezone)
