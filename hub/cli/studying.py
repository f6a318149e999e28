"""Playing apps to learn about them, for the commands that need to."""

from typing import TYPE_CHECKING, Any

from hub.browser.chromium import require_playwright
from hub.cli.options import as_flags
from hub.tasks.options import RunOptions

if TYPE_CHECKING:
    from hub.tasks.engine.engine import Engine


def studying_engine(jobs: int = 1, **served: Any) -> "Engine":
    """On a private hub, with the flags `served`."""
    require_playwright()
    from hub.tasks.engine.engine import Engine

    options = RunOptions(hub_flags=tuple(as_flags(**served)), screenshots=False)
    return Engine([], options=options, capacity=jobs)
