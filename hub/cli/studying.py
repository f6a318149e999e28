"""Playing apps to learn about them, for the commands that need to."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from hub.browser.chromium import require_playwright
from hub.tasks.options import RunOptions

if TYPE_CHECKING:
    from hub.tasks.engine.engine import Engine


def studying_engine(jobs: int = 1, **options: Any) -> "Engine":
    """`options` are those of `RunOptions` that say where the hub is."""
    require_playwright()
    from hub.tasks.engine.engine import Engine

    return Engine([], options=RunOptions(screenshots=False, **options), capacity=jobs)


def announcing(app: str) -> Callable[[str], None]:
    """For `study_of`, so that a user knows what the wait is for."""

    def tell(doing: str) -> None:
        if doing == "exploring":
            click.echo(f"Playing {app} to learn what it does. That is needed only once.", err=True)

    return tell
